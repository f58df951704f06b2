//! `run --repair`: if pages do not fit and the repair is sure, the run is made again with the mended wrapper.

use std::{
    io::{self, ErrorKind, Seek},
    path::Path,
    sync::OnceLock,
};

use wrapsmith_engine::{Batch, Error, OldRules, Project, Repair, Wrapper};

use super::{
    destination::Destination,
    extracting::{Ending, conclude, extract, write},
};
use crate::{Failure, Status, repair, terminal::tell};

pub fn write_or_repair(
    batch: &Batch,
    wrapper: &Path,
    destination: Destination,
    mended: &OnceLock<Wrapper>,
) -> Result<Status, Failure> {
    let write_with = |wrapper, destination| {
        write(&Batch { wrapper, journal: None, ..*batch }, destination, true)
    };
    if let Some(mended) = mended.get() {
        return write_with(mended, destination);
    }
    // Records that went out could not be taken back, so they wait until it is known which wrapper's are wanted.
    let mut held = tempfile::tempfile().map_err(Error::Output)?;
    let ending = extract(batch, &held, &destination, true)?;
    if let Some(repair) = sure_repair(batch, wrapper, &ending) {
        let folder = repair.save_beside(wrapper)?;
        tell(format_args!(
            "going on with the mended wrapper, which is in {} for review",
            folder.display()
        ));
        let wrapper = repair.wrapper()?;
        return write_with(mended.get_or_init(|| wrapper), destination);
    }
    match held.rewind().and_then(|()| io::copy(&mut held, &mut destination.writer())) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(Error::Output(error).into()),
        _ => conclude(ending.status, destination),
    }
}

fn sure_repair(batch: &Batch, wrapper: &Path, ending: &Ending) -> Option<Repair> {
    if ending.unfit.is_empty() {
        return None;
    }
    let old_rules = if ending.some_fit { OldRules::Keep } else { OldRules::Replace };
    let project = Project::open(wrapper);
    let mended = project.and_then(|it| {
        repair::mend(&it, &ending.unfit, batch.fetcher, batch.base, batch.params, old_rules)
    });
    let (repair, _) =
        mended.inspect_err(|error| tell(format_args!("no repair was made: {error}"))).ok()?;
    tell(repair::report(&repair).trim_end());
    // A page that fails the check under rules that need no change is for the author to judge.
    if repair.is_sure() && !repair.diff().is_empty() {
        return Some(repair);
    }
    tell(
        "no sure repair was found, so the wrapper is as it was; `wrapsmith repair` writes the best attempt",
    );
    None
}
