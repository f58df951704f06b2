use wrapsmith_engine::{Sample, Source};
use wrapsmith_page::Url;
use wrapsmith_script::page_as_xml;

use crate::{Failure, Status, terminal, values};

#[derive(clap::Args)]
pub struct Tree {
    /// A file, an address, or - for standard input
    #[arg(value_parser = values::source())]
    page: Source,
    /// The address that a saved page came from, to make its links absolute
    #[arg(long, value_name = "URL", value_parser = values::web_address)]
    base: Option<Url>,
}

impl Tree {
    pub fn execute(self) -> Result<Status, Failure> {
        terminal::print(&page_as_xml(&Sample::page_alone(&self.page, self.base.as_ref())?))?;
        Ok(Status::Done)
    }
}
