use std::path::PathBuf;

use wrapsmith_watch::{FailedVisit, Filled, Watch};

use super::history::Subject;
use crate::{
    Failure, Status,
    terminal::{counted, print, tell},
};

#[derive(clap::Args)]
pub struct Fill {
    #[command(flatten)]
    pub subject: Subject,
    /// .warc and .warc.gz files, or folders of them
    #[arg(value_name = "ARCHIVE", required = true)]
    archives: Vec<PathBuf>,
}

impl Fill {
    pub fn execute(&self, watch: &Watch) -> Result<Status, Failure> {
        let Filled { visits, versions, failures, damage } =
            watch.fill(&self.subject.source, &self.archives)?;
        for version in &versions {
            print(&format!(
                "version {} of {}: {}\n",
                version.number,
                watch.local(version.time),
                version.counts
            ))?;
        }
        damage.iter().for_each(tell);
        for FailedVisit { time, reasons, .. } in &failures {
            tell(format_args!(
                "the visit of {} is left out:\n  {}",
                watch.local(*time),
                reasons.join("\n  ")
            ));
        }
        print(&match visits {
            0 => "No archived visit was made during a break, or before the first version.\n".into(),
            _ => format!(
                "{} from {}.\n",
                counted(versions.len(), "new version"),
                counted(visits, "archived visit")
            ),
        })?;
        Ok(match (failures.iter().any(|it| it.is_misfit), failures.len() + damage.len()) {
            (true, _) => Status::DoesNotFit,
            (_, 1..) => Status::Unreadable,
            _ => Status::Done,
        })
    }
}
