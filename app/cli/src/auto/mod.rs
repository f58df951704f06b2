mod report;

use std::{num::NonZeroUsize, panic::resume_unwind, path::PathBuf};

use wrapsmith_engine::{PageKind, Pages, Project, Sample, Source, Wish, read_schema};
use wrapsmith_page::Url;

use crate::{Failure, Status, fetching::Fetching, terminal, values};

#[derive(clap::Args)]
pub struct Auto {
    /// Files, folders, addresses, or - for standard input; one list page is enough
    #[arg(value_name = "PAGE", required = true, value_parser = values::source())]
    pages: Vec<Source>,
    /// A new folder for the project; those of further kinds of page go into kind-2 and so on within it
    #[arg(short, long, value_name = "DIR", value_parser = values::project_folder())]
    output: PathBuf,
    /// Map what is found onto this DTD, in place of making one
    #[arg(long, value_name = "S.dtd")]
    schema: Option<PathBuf>,
    /// Take this one of the tables that are listed, in place of the best
    #[arg(long, value_name = "N")]
    table: Option<NonZeroUsize>,
    /// Print the template that the pages were made from, as a regular expression
    #[arg(long)]
    template: bool,
    /// The address that saved pages came from, to make their links absolute
    #[arg(long, value_name = "URL", value_parser = values::web_address)]
    base: Option<Url>,
    #[command(flatten)]
    fetching: Fetching,
}

impl Auto {
    pub fn execute(self) -> Result<Status, Failure> {
        let schema = self.schema.as_deref().map(read_schema).transpose()?;
        let wish = Wish { table: self.table.map(|number| number.get() - 1), schema };
        let (sources, fetcher) = (Pages::list(self.pages)?.sources, self.fetching.fetcher()?);
        let fetch = |source| Sample::fetch_with(&fetcher, source, self.base.as_ref());
        let samples: Vec<Sample> = sources.iter().map(fetch).collect::<Result<_, _>>()?;

        let kinds = Project::infer(&samples, &wish);
        let (count, mut status) = (kinds.len(), Status::Done);
        for (number, PageKind { pages, outcome }) in (1..).zip(kinds) {
            let pages: Vec<&Source> = pages.iter().map(|at| &sources[*at]).collect();
            let mut paragraphs =
                Vec::from_iter((count > 1).then(|| report::kind(number, count, &pages)));
            match outcome {
                Err(error) if number == 1 => return Err(error.into()),
                Err(error) => paragraphs.push(format!("These are left out: {error}.")),
                Ok(inference) => {
                    let folder = match number {
                        1 => self.output.clone(),
                        _ => self.output.join(format!("kind-{number}")),
                    };
                    // Both read every page once more.
                    let (saved, report) = std::thread::scope(|scope| {
                        let saving = scope.spawn(|| inference.project.save(&folder));
                        let report = report::Report::of(&inference);
                        (saving.join().unwrap_or_else(|panic| resume_unwind(panic)), report)
                    });
                    saved?;
                    paragraphs.extend(report.paragraphs(&folder, self.template));
                    status = if report.is_sound() { status } else { Status::DoesNotFit };
                }
            }
            let gap = if number < count { "\n\n" } else { "\n" };
            terminal::print(&terminal::printable(&(paragraphs.join("\n\n") + gap)))?;
        }
        Ok(status)
    }
}
