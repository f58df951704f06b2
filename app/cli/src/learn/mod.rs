mod report;

use std::path::PathBuf;

use clap::ArgMatches;
use wrapsmith_engine::{Examples, Project, Sample, Source, read_schema};
use wrapsmith_page::Url;

use crate::{Failure, Status, terminal, values};

#[derive(clap::Args)]
pub struct Learn {
    /// The DTD that the output is to follow
    #[arg(long, value_name = "S.dtd")]
    schema: PathBuf,
    /// A file, an address, or - for standard input; may repeat, each with its --examples
    #[arg(long = "page", value_name = "P.html", required = true, value_parser = values::source())]
    pages: Vec<Source>,
    /// A JSON array with a few of that page's records
    #[arg(long, value_name = "E.json", required = true)]
    examples: Vec<PathBuf>,
    /// A JSON array of records that the --page before it must not give
    #[arg(long = "reject", value_name = "R.json")]
    rejects: Vec<PathBuf>,
    /// The address that saved pages came from, to make their links absolute
    #[arg(long, value_name = "URL", value_parser = values::web_address)]
    base: Option<Url>,
    /// The project's folder; in one that exists, rules edited by hand stay
    #[arg(short, long, value_name = "DIR", value_parser = values::project_folder())]
    output: PathBuf,
}

impl Learn {
    pub fn execute(self, matches: &ArgMatches) -> Result<Status, Failure> {
        if self.pages.len() != self.examples.len() {
            let (pages, examples) = (self.pages.len(), self.examples.len());
            return Err(Failure::Usage(format!(
                "--page and --examples go in pairs, but there are {pages} and {examples}"
            )));
        }
        let rejects = self.rejects_by_page(matches)?;
        let schema = read_schema(&self.schema)?;
        let mut examples = Vec::new();
        for ((page, records), rejects) in self.pages.iter().zip(self.examples).zip(rejects) {
            examples.push(Examples {
                sample: Sample::fetch_with_base(page, self.base.as_ref())?,
                records,
                rejects,
            });
        }
        let mut project = Project::from_examples(&self.output, schema, examples)?;
        let lesson = project.relearn()?;
        project.check_script()?;
        project.save(&self.output)?;
        terminal::print(&terminal::printable(&report::report(&project, &lesson, &self.output)))?;
        Ok(Status::Done)
    }

    fn rejects_by_page(&self, matches: &ArgMatches) -> Result<Vec<Option<PathBuf>>, Failure> {
        let positions = |id| matches.indices_of(id).into_iter().flatten();
        let mut by_page = vec![None; self.pages.len()];
        for (file, position) in self.rejects.iter().zip(positions("rejects")) {
            let page = positions("pages").filter(|&page| page < position).count().saturating_sub(1);
            if by_page[page].replace(file.clone()).is_some() {
                return Err(Failure::Usage(
                    "each --page takes one --reject, which stands after it".into(),
                ));
            }
        }
        Ok(by_page)
    }
}
