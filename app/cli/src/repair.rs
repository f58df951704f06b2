use std::{cmp::Reverse, path::PathBuf};

use wrapsmith_engine::{
    Capture, Error, Fetcher, FieldRepair, FieldState, OldRules, Pages, Project, Source, Wrapper,
};
use wrapsmith_page::Url;

use wrapsmith_script::Params;

use crate::{
    Failure, Status,
    archives::Archives,
    fetching::Fetching,
    terminal::{describe, print, printable, tell},
    values,
};

#[derive(clap::Args)]
pub struct Repair {
    /// A project's folder or an exported .wrap file
    wrapper: PathBuf,
    /// Files, folders, web archives or addresses of the site as it is now, or - for standard input [default: the wrapper's `start`]
    #[arg(value_name = "NEW_PAGE", value_parser = values::source())]
    pages: Vec<Source>,
    /// The folder for the mended project, or a new .wrap file; it is written even if the repair is unsure (status 3)
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    /// Take this field as the repair has it; one that is gone becomes optional; may repeat
    #[arg(long, value_name = "FIELD")]
    accept: Vec<String>,
    /// Keep the old rules as alternatives, for a site that serves both layouts
    #[arg(long)]
    keep_old: bool,
    /// The address that saved pages came from, to make their links absolute
    #[arg(long, value_name = "URL", value_parser = values::web_address)]
    base: Option<Url>,
    #[command(flatten)]
    archives: Archives,
    #[command(flatten)]
    fetching: Fetching,
}

/// A repair learns no more from further pages of an archive, which may have thousands.
const MOST_CAPTURES: usize = 8;

impl Repair {
    fn sources(&self) -> Result<Vec<Source>, Error> {
        let (wrapper, choice) = (Wrapper::open(&self.wrapper)?, self.archives.choice());
        let mut pages = self.pages.clone();
        if pages.is_empty() {
            pages.push(wrapper.start(&Params::new())?);
        }
        let sources = Pages::list_for(&wrapper, &Params::new(), pages, &choice)?.sources;
        let (mut captures, others): (Vec<_>, Vec<_>) =
            sources.into_iter().partition(|it| it.as_capture().is_some());
        if captures.len() > MOST_CAPTURES {
            tell(format_args!(
                "note: the repair reads the latest {MOST_CAPTURES} of {} archived pages; --only chooses others",
                captures.len()
            ));
            captures.sort_by_key(|it| Reverse(it.as_capture().map(Capture::time)));
            captures.truncate(MOST_CAPTURES);
        }
        Ok([others, captures].concat())
    }

    pub fn execute(self) -> Result<Status, Failure> {
        let project = Project::open(&self.wrapper)?;
        let is_export =
            self.output.extension().is_some_and(|it| it == "wrap") && !self.output.is_dir();
        if is_export && self.output.exists() {
            return Err(Failure::Usage(format!(
                "{} exists; name a new file",
                self.output.display()
            )));
        }
        let fetcher = self.fetching.fetcher()?;
        let sources = self.sources()?;
        let old_rules = if self.keep_old { OldRules::Keep } else { OldRules::Replace };
        let (mut repair, unread) =
            mend(&project, &sources, &fetcher, self.base.as_ref(), &Params::new(), old_rules)?;
        let fields: Vec<_> = repair.fields().iter().map(|it| it.field.clone()).collect();
        for name in &self.accept {
            repair.accept(&values::field(name, &fields)?)?;
        }
        match is_export {
            true => repair.project().export(&self.output)?,
            false => repair.project().save(&self.output)?,
        }

        if !repair.is_sure()
            && let Some(wall) = repair.wall()
        {
            tell(format_args!(
                "the repair is unsure, since {wall}; try again with a page that has the records"
            ));
            return Ok(Status::DoesNotFit);
        }
        print(&printable(&report(&repair)))?;
        for (page, findings) in
            repair.pages().iter().zip(repair.findings()).filter(|(_, it)| !it.is_empty())
        {
            tell(format_args!(
                "the mended wrapper does not fit {}:{}",
                page.name(),
                describe(findings)
            ));
        }
        let folder = self.output.display();
        unread.iter().for_each(tell);
        if repair.is_sure() {
            print(&printable(&format!("The mended wrapper is in {folder}.\n")))?;
            return Ok(if unread.is_empty() { Status::Done } else { Status::Unreadable });
        }
        tell(format_args!("the repair is unsure; the best attempt is in {folder}"));
        for FieldRepair { field, state, .. } in repair.open_fields() {
            let name = field.name();
            match state {
                FieldState::Gone => {
                    tell(format_args!("  {name} is gone: `--accept {name}` makes it optional"))
                }
                _ => tell(format_args!(
                    "  look at {name}: if it is right, `--accept {name}` says so"
                )),
            }
        }
        Ok(Status::DoesNotFit)
    }
}

/// Also gives the errors of the followed pages that could not be read.
pub fn mend(
    project: &Project,
    sources: &[Source],
    fetcher: &Fetcher,
    base: Option<&Url>,
    params: &Params,
    old_rules: OldRules,
) -> Result<(wrapsmith_engine::Repair, Vec<Error>), Error> {
    let pages = sources.iter().map(|source| project.fetch_sample(fetcher, source, base, params));
    let mut repair = project.repair(pages.collect::<Result<_, _>>()?, old_rules)?;
    let unread = repair.follow_links(fetcher)?;
    Ok((repair, unread))
}

/// The script's diff, then a line for each field.
pub fn report(repair: &wrapsmith_engine::Repair) -> String {
    let widths = repair.fields().iter().map(|it| it.field.name().chars().count());
    let width = widths.max().unwrap_or_default();
    let line = |FieldRepair { field, state, confidence, reason, .. }: &FieldRepair| {
        let confidence =
            if *state == FieldState::Unsure { String::new() } else { confidence.to_string() };
        format!("  {:width$}  {state:6}  {confidence:6}  {reason}\n", field.name())
    };
    let diff = Some(repair.diff()).filter(|diff| !diff.is_empty());
    let lines: String = repair.fields().iter().map(line).collect();
    format!("{}\n{lines}\n", diff.unwrap_or("No rule has changed.\n".into()))
}
