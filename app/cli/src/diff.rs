use std::path::PathBuf;

use wrapsmith_engine::{ChangeKind, Fetcher, OldRules, Project, Source, Version, Wrapper};
use wrapsmith_page::Url;
use wrapsmith_script::shortened;

use crate::{
    Failure, Status,
    run::destination::check_not_inputs,
    terminal::{counted, describe, print, printable},
    values,
};

#[derive(clap::Args)]
pub struct Diff {
    /// A project's folder or an exported .wrap file
    wrapper: PathBuf,
    /// A file or an address of the site as it is now, or - for standard input
    #[arg(value_name = "NEW_PAGE", value_parser = values::source())]
    page: Source,
    /// A page that the wrapper reads right [default: the project's first sample]
    #[arg(long, value_name = "PAGE", value_parser = values::source())]
    old: Option<Source>,
    /// Also write a report that shows both pages side by side
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// The address that saved pages came from, to make their links absolute
    #[arg(long, value_name = "URL", value_parser = values::web_address)]
    base: Option<Url>,
}

impl Diff {
    pub fn execute(self) -> Result<Status, Failure> {
        if let Some(report) = &self.html {
            check_not_inputs([report], Wrapper::open(&self.wrapper)?.files())?;
            check_not_inputs(
                [report],
                self.old.iter().chain([&self.page]).filter_map(Source::as_file),
            )?;
        }
        let (mut project, fetcher) = (Project::open(&self.wrapper)?, Fetcher::browsing());
        let fetch = |project: &Project, source| {
            project.fetch_sample(&fetcher, source, self.base.as_ref(), &Default::default())
        };
        let old = self.old.as_ref().map(|old| fetch(&project, old)).transpose()?;
        if let Some(old) = old.clone().filter(|_| project.profile().is_none()) {
            let sample = project.add_sample(old);
            project.approve(sample);
        }
        let repair = project.repair(vec![fetch(&project, &self.page)?], OldRules::Replace)?;
        let diff = repair.compare(0, old.as_ref())?;

        let mut text = match &diff.findings[..] {
            [] => format!("The wrapper fits {}.\n\n", self.page),
            findings => {
                format!("The wrapper does not fit {}:{}\n\n", self.page, describe(findings))
            }
        };
        text += &crate::repair::report(&repair);
        if let Some(old) = &diff.old {
            let counts = ChangeKind::ALL
                .map(|kind| format!("{} {}", diff.comparison.count(kind), kind.name()));
            text += &format!(
                "Parts of the page: {}.\n\n{}",
                counts.join(", "),
                records("Old page", old)
            );
        }
        text += &records("New page, old rules", &diff.unmended);
        if !diff.rules.is_empty() {
            text += &records("New page, mended rules", &diff.new);
        }
        if let Some(report) = &self.html {
            diff.write_html(report)?;
            text += &format!("The report is in {}.\n", report.display());
        }
        print(&printable(&text))?;
        Ok(if diff.findings.is_empty() { Status::Done } else { Status::DoesNotFit })
    }
}

/// How many records there are, and the first of them.
fn records(caption: &str, Version { records, .. }: &Version) -> String {
    const LONGEST: usize = 80;
    let width =
        records.columns.iter().map(|(key, _)| key.chars().count()).max().unwrap_or_default();
    let line = |((key, _), values): (&(String, _), &Vec<String>)| {
        let first = shortened(values.first().map_or("-", String::as_str), LONGEST);
        let more = if values.len() > 1 {
            format!(" (and {} more)", values.len() - 1)
        } else {
            String::new()
        };
        format!("  {key:width$}  {first}{more}\n")
    };
    let first: String =
        records.columns.iter().zip(records.rows.iter().take(1).flatten()).map(line).collect();
    let lead = if records.rows.len() > 1 { ", the first of them" } else { "" };
    format!("{caption}: {}{lead}\n{first}\n", counted(records.rows.len(), "record"))
}
