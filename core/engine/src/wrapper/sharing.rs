//! What it takes for other programs to use a wrapper.

use std::path::Path;

use crate::{Draft, Error, Wrapper};

impl Wrapper {
    /// The rules as a query over one page's tree. Fails on what XQuery cannot express.
    pub fn xquery(&self) -> Result<String, Error> {
        self.program.xquery().map_err(Error::in_script(self.script.source(), &self.script_file))
    }

    pub fn export_xquery(&self, file: &Path) -> Result<(), Error> {
        Draft::of(file, self.xquery()?.as_bytes())?.commit(file)
    }
}
