//! The arguments that say what a crawl is after.

use std::path::PathBuf;

use wrapsmith_crawl::{
    Address, Error, Glob, MAX_SITEMAP_BYTES, Member, Plan, Raise, Scope, Sitemap,
};
use wrapsmith_engine::{Source, Wrapper};
use wrapsmith_script::Params;
use wrapsmith_store::Location;

use crate::{Failure, check::note_unchecked, serve::name_of, values};

#[derive(clap::Args)]
pub struct Planning {
    /// A project's folder or an exported .wrap file
    wrapper: PathBuf,
    /// Addresses of pages or sitemaps, or files that list addresses [default: each wrapper's `start`]
    #[arg(value_name = "URL|FILE", value_parser = values::source())]
    starts: Vec<Source>,
    /// One more wrapper; each page goes to the one that fits it; may repeat
    #[arg(long, value_name = "WRAPPER")]
    also: Vec<PathBuf>,
    /// Try the wrapper on these pages alone, and expect it to fit each; may repeat [default: it is found out]
    #[arg(long, value_name = "[WRAPPER=]PATTERN")]
    pages: Vec<String>,
    /// These pages are of many kinds, so one that no wrapper fits is no fault; may repeat
    #[arg(long, value_name = "PATTERN")]
    mixed: Vec<Glob>,
    /// Follow links only to here, as in shop.example/tea/ or *.shop.example; may repeat [default: the hosts of the starts]
    #[arg(long, value_name = "PATTERN")]
    within: Vec<Glob>,
    /// Never fetch these, as in /forum/ or /*sort=; may repeat
    #[arg(long, value_name = "PATTERN")]
    except: Vec<Glob>,
    /// Fetch these whether or not they pay, and multiply their importance; may repeat [default factor: 10]
    #[arg(long = "raise", value_name = "PATTERN[=FACTOR]")]
    raises: Vec<Raise>,
    /// Set a parameter of the wrappers; may repeat
    #[arg(short, long = "param", value_name = "NAME=VALUE", value_parser = values::parameter)]
    params: Vec<(String, String)>,
    /// The crawl's name in its store [default: the wrapper's]
    #[arg(long)]
    name: Option<String>,
}

impl Planning {
    pub fn name(&self) -> String {
        self.name.clone().unwrap_or_else(|| name_of(&self.wrapper))
    }

    fn files(&self) -> impl Iterator<Item = &PathBuf> {
        std::iter::once(&self.wrapper).chain(&self.also)
    }

    pub fn wrappers(&self) -> impl Iterator<Item = Result<Wrapper, wrapsmith_engine::Error>> {
        self.files().map(|file| Wrapper::open(file))
    }

    /// What no output may overwrite.
    pub fn inputs(&self, wrappers: &[Wrapper], store: &Location) -> Vec<PathBuf> {
        let wrappers = wrappers.iter().flat_map(Wrapper::files);
        let lists = self.starts.iter().filter_map(Source::as_file).map(Into::into);
        let store = if let Location::File(file) = store { Some(file.clone()) } else { None };
        wrappers.chain(lists).chain(store).collect()
    }

    pub fn plan(&self, wrappers: &[Wrapper]) -> Result<(Plan, Vec<Address>), Failure> {
        let names: Vec<_> = self.files().map(|file| name_of(file)).collect();
        if let Some(name) =
            names.iter().find(|name| names.iter().filter(|other| other == name).count() > 1)
        {
            return Err(Failure::Usage(format!("two wrappers are named {name}; rename one")));
        }
        let declares =
            |wrapper: &Wrapper, name: &str| wrapper.params().iter().any(|it| it.name == name);
        let (mut members, mut sources) = (Vec::new(), self.starts.clone());
        for (name, wrapper) in names.iter().zip(wrappers) {
            note_unchecked(wrapper);
            // One that no wrapper has goes to each, and is refused there.
            let is_own = |name: &str| {
                declares(wrapper, name) || !wrappers.iter().any(|it| declares(it, name))
            };
            let params: Params =
                self.params.iter().filter(|(name, _)| is_own(name)).cloned().collect();
            if self.starts.is_empty() {
                sources.extend(
                    wrapper.start(&params).into_iter().filter(|start| start.as_file().is_none()),
                );
            }
            members.push(Member::new(name.clone(), wrapper, params, self.pages_of(name, &names)?)?);
        }
        let starts = sources.iter().map(addresses).collect::<Result<Vec<_>, _>>()?.concat();
        if starts.is_empty() {
            return Err(Failure::Usage(
                "name an address to start from; no wrapper has one as its `start`".into(),
            ));
        }
        let scope = Scope {
            within: self.within.clone(),
            except: self.except.clone(),
            mixed: self.mixed.clone(),
            raises: self.raises.clone(),
        };
        Ok((Plan::new(self.name(), members, &starts, scope), starts))
    }

    /// A pattern without a wrapper's name is for the first.
    fn pages_of(&self, name: &str, names: &[String]) -> Result<Vec<Glob>, Failure> {
        let own = self.pages.iter().filter_map(|text| {
            let named =
                text.split_once('=').filter(|(before, _)| names.iter().any(|it| it == before));
            let (wrapper, pattern) = named.unwrap_or((&names[0], text));
            (wrapper == name).then(|| {
                pattern.parse().map_err(|cause| Failure::Usage(format!("--pages {text}: {cause}")))
            })
        });
        own.collect()
    }
}

fn addresses(start: &Source) -> Result<Vec<Address>, Error> {
    let refusal =
        |cause: &dyn std::fmt::Display| Error::Start(start.to_string(), cause.to_string());
    let file = match start {
        Source::Address(address) => return Ok(vec![address.as_str().parse()?]),
        other => other.as_file().ok_or_else(|| refusal(&"it is no address and no file"))?,
    };
    let bytes = wrapsmith_fetch::read_file(file, MAX_SITEMAP_BYTES).map_err(|cause| {
        refusal(&format!("{cause}; an address starts with http:// or https://"))
    })?;
    let list = Sitemap::read(&bytes).map_err(|cause| refusal(&cause))?;
    let list =
        list.ok_or_else(|| refusal(&"it is no sitemap, and no line of it starts with an address"))?;
    list.entries.iter().map(|entry| entry.address.parse()).collect()
}
