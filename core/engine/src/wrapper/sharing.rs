//! What it takes for other programs to use a wrapper.

use std::path::{Path, PathBuf};

use wrapsmith_script::{Param, Params};

use crate::{Draft, Error, Wrapper};

impl Wrapper {
    /// The rules as a query over one page's tree. Fails on what XQuery cannot express.
    pub fn xquery(&self) -> Result<String, Error> {
        self.program.xquery().map_err(Error::in_script(self.script.source(), &self.script_file))
    }

    pub fn export_xquery(&self, file: &Path) -> Result<(), Error> {
        Draft::of(file, self.xquery()?.as_bytes())?.commit(file)
    }

    pub fn params(&self) -> &[Param] {
        self.script.params()
    }

    /// The keys of a record in JSON, in the DTD's order.
    pub fn record_keys(&self) -> Vec<String> {
        self.schema.record_fields().into_iter().map(|(key, _)| key).collect()
    }

    /// Each web address after `start` or `login`, here and in the called wrappers, with its holes.
    pub fn named_addresses(&self) -> impl Iterator<Item = &str> {
        self.members().flat_map(|Self { script, .. }| {
            let login = script.login().into_iter().flat_map(|it| it.to.iter().chain([&it.address]));
            let start = script.start_template().filter(|start| start.contains("://"));
            login.map(|address| address.as_str()).chain(start)
        })
    }

    /// The saved pages that it and the called wrappers start on, with no other parameters than these.
    pub fn named_files(&self, params: &Params) -> Vec<PathBuf> {
        let file = |member: &Self| Some(member.start(params).ok()?.as_file()?.into());
        self.members().filter_map(file).collect()
    }
}
