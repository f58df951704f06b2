use wrapsmith_engine::{Error, Notation, Sample, Source, Trial, TrialResult};
use wrapsmith_page::Url;

use crate::{
    Failure, Status,
    terminal::{counted, print, printable, tell},
    values,
};

#[derive(Clone, Copy, clap::ValueEnum)]
enum Syntax {
    Xpath,
    Css,
    Norfolk,
    W4f,
}

#[derive(clap::Args)]
pub struct Path {
    /// An XPath or a whole rule, a CSS selector, or a dotted path such as html.body..td[2]
    path: String,
    /// A file, an address, or - for standard input [default: only print the rule]
    #[arg(value_parser = values::source())]
    page: Option<Source>,
    /// The path's notation [default: by its looks]
    #[arg(long, ignore_case = true)]
    syntax: Option<Syntax>,
    /// The address that a saved page came from, to make its links absolute
    #[arg(long, value_name = "URL", value_parser = values::web_address)]
    base: Option<Url>,
}

impl Path {
    pub fn execute(mut self) -> Result<Status, Failure> {
        self.take_page_first();
        let notation = self.syntax.map(|syntax| match syntax {
            Syntax::Xpath => Notation::XPath,
            Syntax::Css => Notation::Css,
            Syntax::Norfolk => Notation::Norfolk,
            Syntax::W4f => Notation::W4f,
        });
        let trial = Trial::new(&self.path, notation)
            .map_err(Error::in_script(&self.path, "path".as_ref()))?;
        let rule = format!("value = {}\n", trial.rule);
        let Some(source) = &self.page else { return Ok(print(&rule).map(|()| Status::Done)?) };
        let TrialResult { values, faults } =
            trial.run(&Sample::page_alone(source, self.base.as_ref())?);
        let lines =
            values.iter().map(|(text, _)| format!("#   {}\n", text.replace('\n', "\n#     ")));
        print(&printable(&format!(
            "{rule}# {}\n{}",
            counted(values.len(), "value"),
            lines.collect::<String>()
        )))?;
        faults.iter().for_each(tell);
        Ok(if values.is_empty() || !faults.is_empty() { Status::DoesNotFit } else { Status::Done })
    }

    /// Lets the two arguments stand in either order.
    fn take_page_first(&mut self) {
        let is_page = |source: &Source| source.as_file().is_none_or(std::path::Path::is_file);
        if let (Ok(first), Some(second @ Source::File(path))) =
            (Source::parse(&self.path), &self.page)
            && is_page(&first)
            && !is_page(second)
        {
            (self.path, self.page) = (path.to_string_lossy().into(), Some(first));
        }
    }
}
