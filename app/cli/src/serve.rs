use std::{
    io,
    net::{IpAddr, Ipv4Addr, TcpListener},
    num::NonZeroUsize,
    path::{Path, PathBuf},
    sync::Arc,
    time::Duration,
};

use wrapsmith_engine::{Error, Wrapper};
use wrapsmith_serve::{Offer, Server, Site, Terms};

use crate::{
    Failure, Status,
    check::note_unchecked,
    fetching::Fetching,
    terminal::{print, tell},
    values,
};

#[derive(clap::Args)]
pub struct Serve {
    /// Project folders or exported .wrap files; each is served under its name
    #[arg(required = true, value_name = "WRAPPER")]
    wrappers: Vec<PathBuf>,
    /// The port to listen on; 0 takes a free one
    #[arg(long, default_value_t = 8600)]
    port: u16,
    /// The address to listen on; 0.0.0.0 lets other machines call
    #[arg(long, value_name = "ADDRESS", default_value_t = Ipv4Addr::LOCALHOST.into())]
    listen: IpAddr,
    /// A name by which callers know this machine, besides localhost; may repeat
    #[arg(long = "name", value_name = "HOST")]
    names: Vec<String>,
    /// Attach a stylesheet to the XML of every wrapper, or of one; may repeat
    #[arg(long = "xslt", value_name = "[WRAPPER=]FILE")]
    stylesheets: Vec<String>,
    /// Fix a parameter, which callers then neither see nor set; may repeat
    #[arg(short, long = "param", value_name = "NAME=VALUE", value_parser = values::parameter)]
    params: Vec<(String, String)>,
    /// Let runs fetch from a host that their wrapper does not name, as in *.guide.example; may repeat
    #[arg(long = "allow-host", value_name = "HOST[:PORT]")]
    sites: Vec<Site>,
    /// Let parameters and links choose among saved pages
    #[arg(long)]
    allow_files: bool,
    /// The most runs of one wrapper at once
    #[arg(long, value_name = "N", default_value = "8")]
    runs: NonZeroUsize,
    /// The most runs of one wrapper that wait; further requests get status 503
    #[arg(long, value_name = "N", default_value_t = 256)]
    queue: usize,
    /// How long a request may take, its wait included
    #[arg(long, value_name = "TIME", default_value = "5m", value_parser = values::duration)]
    time_limit: Duration,
    #[command(flatten)]
    fetching: Fetching,
}

impl Serve {
    pub fn execute(self) -> Result<Status, Failure> {
        let offers = self.offers()?;
        let failure = |cause: io::Error| Failure::Serve {
            what: format!("on port {} of {}", self.port, self.listen),
            cause: cause.into(),
        };
        let listener = TcpListener::bind((self.listen, self.port)).map_err(failure)?;
        let address = listener.local_addr().map_err(failure)?;
        if !self.listen.is_loopback() {
            tell("note: whoever can reach this machine can run these wrappers, with their logins");
        }
        print(
            &offers.iter().map(|it| format!("http://{address}{}\n", it.path())).collect::<String>(),
        )?;
        let Err(cause) = Server { offers, names: self.names.clone() }.run(listener);
        Err(failure(cause))
    }

    fn offers(&self) -> Result<Vec<Arc<Offer>>, Failure> {
        let terms = Arc::new(Terms {
            fetcher: self.fetching.fetcher()?,
            fixed: self.params.iter().cloned().collect(),
            sites: self.sites.clone(),
            allows_files: self.allow_files,
            runs_at_once: self.runs,
            runs_waiting: self.queue,
            time_limit: self.time_limit,
            on_failure: |name, cause| tell(format_args!("{name}: {cause}")),
        });
        let wrappers = self.wrappers.iter().map(|path| Wrapper::open(path));
        let wrappers = wrappers.collect::<Result<Vec<_>, _>>()?;
        let names: Vec<_> = self.wrappers.iter().map(|path| name_of(path)).collect();
        if let Some((_, name)) = names.iter().enumerate().find(|(at, it)| names[..*at].contains(it))
        {
            return Err(Failure::Usage(format!("two wrappers would be served as /{name}")));
        }
        let is_known =
            |name: &String| wrappers.iter().flat_map(Wrapper::params).any(|it| it.name == *name);
        if let Some(name) = terms.fixed.keys().find(|name| !is_known(name)) {
            return Err(Failure::Usage(format!("no wrapper has a parameter `{name}`")));
        }
        let offer = |(name, wrapper): (&String, Wrapper)| {
            note_unchecked(&wrapper);
            let offer =
                Offer::new(name.clone(), wrapper, self.stylesheet(name, &names)?, terms.clone());
            offer
                .map(Arc::new)
                .map_err(|it| Failure::Serve { what: name.clone(), cause: it.into() })
        };
        names.iter().zip(wrappers).map(offer).collect()
    }

    /// The wrapper's own, or else the common one.
    fn stylesheet(&self, name: &str, names: &[String]) -> Result<Option<Vec<u8>>, Error> {
        let is_served = |owner: &str| names.iter().any(|name| name == owner);
        let files = self.stylesheets.iter().filter_map(|given| match given.split_once('=') {
            Some((owner, file)) if is_served(owner) => (owner == name).then_some((true, file)),
            _ => Some((false, given.as_str())),
        });
        let read = |(_, file): (bool, &str)| {
            std::fs::read(file)
                .map_err(|cause| Error::Read { path: file.into(), cause: cause.into() })
        };
        files.max_by_key(|(is_own, _)| *is_own).map(read).transpose()
    }
}

/// A project goes by its folder's name, and a file by its own without the extension.
pub fn name_of(wrapper: &Path) -> String {
    // `..` has a name only once it is resolved, and a link keeps its own.
    let path = match wrapper.file_name() {
        Some(_) => std::path::absolute(wrapper),
        None => wrapper.canonicalize(),
    };
    let path = path.unwrap_or(wrapper.into());
    let name = match path.parent().filter(|_| path.ends_with("wrapper.wrap")) {
        Some(project) => project.file_name(),
        None if path.is_dir() => path.file_name(),
        None => path.file_stem(),
    };
    name.map_or("wrapper".into(), |name| name.to_string_lossy().into())
}
