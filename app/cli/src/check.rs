use std::{io, num::NonZeroUsize, path::PathBuf};

use wrapsmith_engine::{Approval, Batch, Fetcher, PageReport, Pages, Source, Wrapper};
use wrapsmith_page::Url;

use wrapsmith_script::Params;

use crate::{
    Failure, Status,
    archives::{Archives, tell_notes},
    fetching::Fetching,
    run::{note_never_found, summary_line},
    terminal::{counted, describe, print, printable, tell},
    values,
};

#[derive(clap::Args)]
pub struct Check {
    /// A project's folder or an exported .wrap file
    wrapper: PathBuf,
    /// Files, folders, web archives, addresses, or - for standard input [default: the wrapper's `start`]
    #[arg(value_name = "PAGE|DIR|URL|-", value_parser = values::source())]
    pages: Vec<Source>,
    /// Say that the output for these pages is right, so that the profile learns from them
    #[arg(long)]
    approve: bool,
    /// Set one of the wrapper's parameters; may repeat
    #[arg(short, long = "param", value_name = "NAME=VALUE", value_parser = values::parameter)]
    params: Vec<(String, String)>,
    /// The address that saved pages came from
    #[arg(long, value_name = "URL", value_parser = values::web_address)]
    base: Option<Url>,
    /// The most pages that `next` reads of one list
    #[arg(long, value_name = "N", conflicts_with = "approve")]
    max_pages: Option<NonZeroUsize>,
    #[command(flatten)]
    archives: Archives,
    #[command(flatten)]
    fetching: Fetching,
}

impl Check {
    pub fn execute(mut self) -> Result<Status, Failure> {
        let (fetcher, wrapper) = (self.fetching.fetcher()?, Wrapper::open(&self.wrapper)?);
        let params = self.params.drain(..).collect();
        if self.pages.is_empty() {
            self.pages.push(wrapper.start(&params)?);
        }
        let pages = Pages::list_for(&wrapper, &params, self.pages, &self.archives.choice())?;
        if let Some(note) = Pages::skipped_note([&pages]) {
            tell(format_args!("note: {note}"));
        }
        if self.approve {
            return approve(wrapper, &fetcher, &pages, &params, self.base.as_ref());
        }
        if wrapper.profile().is_none() {
            tell(
                "note: with no profile, only the DTD is checked; give a good page to `check --approve`",
            );
        }
        note_unchecked(&wrapper);
        let status = check(&Batch {
            params: &params,
            base: self.base.as_ref(),
            max_pages: self.max_pages,
            ..Batch::new(&wrapper, &fetcher, &pages)
        })?;
        tell_notes([&pages]);
        Ok(status)
    }
}

pub fn note_unchecked(wrapper: &Wrapper) {
    let fields = wrapper.unchecked();
    if !fields.is_empty() {
        let names: Vec<_> = fields.iter().map(|field| field.name()).collect();
        let names = names.join(", ");
        tell(format_args!(
            "note: the profile is older than the rules for {names}; give a good page to `check --approve`"
        ));
    }
}

fn check(batch: &Batch) -> Result<Status, Failure> {
    let summary = batch.run(io::sink(), |page, report| match report {
        PageReport::Fits => {}
        PageReport::DoesNotFit(findings) => {
            tell(format_args!("the wrapper does not fit {page}:{}", describe(&findings)));
        }
        PageReport::Unreadable(error) => tell(error),
    })?;
    let status = match (summary.unfit, summary.unreadable) {
        (1.., _) => Status::DoesNotFit,
        (_, 1..) => Status::Unreadable,
        _ => Status::Done,
    };
    note_never_found(&summary);
    let verdict = if status == Status::Done { "; the wrapper fits" } else { "" };
    print(&format!("{}{verdict}\n", summary_line(&summary)))?;
    Ok(status)
}

fn approve(
    wrapper: Wrapper,
    fetcher: &Fetcher,
    pages: &Pages,
    params: &Params,
    base: Option<&Url>,
) -> Result<Status, Failure> {
    let mut samples = Vec::new();
    for source in &pages.sources {
        let sample = wrapper.fetch_sample(fetcher, source, base, params)?;
        let faults = wrapper.faults(&sample, params);
        if !faults.is_empty() {
            tell(format_args!(
                "nothing was approved, since the output for {source} is not valid:{}",
                describe(&faults)
            ));
            return Ok(Status::DoesNotFit);
        }
        samples.push(sample);
    }
    // Without a profile, this would teach it that finding nothing is all there is.
    let summary = wrapper.summary_of(&samples, params);
    if wrapper.profile().is_none() && summary.unfit == summary.pages {
        tell("nothing was approved, since no record was found; `wrapsmith trace` says why");
        return Ok(Status::DoesNotFit);
    }
    note_never_found(&summary);
    let Approval { pages, unread } = wrapper.approve(samples, fetcher)?;
    unread.iter().for_each(tell);
    let count = counted(pages, "page");
    print(&printable(&format!("The profile has learned from {count}.\n")))?;
    Ok(if unread.is_empty() { Status::Done } else { Status::Unreadable })
}
