//! What it takes for other programs to use a wrapper.

use std::path::{Path, PathBuf};

use wrapsmith_fetch::{has_credentials, is_credential};
use wrapsmith_script::{Filling, Param, Params, Probe, Start};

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

    /// Names a password or a key in `params`, in its text or in that of a called wrapper. A `secret` is in neither.
    pub fn credential(&self, params: &Params) -> Option<String> {
        self.members().find_map(|member| member.own_credential(params))
    }

    fn own_credential(&self, given: &Params) -> Option<String> {
        let defaults = self.params().iter().filter_map(|it| Some((&it.name, it.default.as_ref()?)));
        if let Some((name, _)) = defaults.chain(given).find(|(name, it)| is_credential(name, it)) {
            return Some(format!("the parameter `{name}`"));
        }
        // What a call will give for a parameter is not known yet.
        let value = |it: &Param| {
            given.get(&it.name).or(it.default.as_ref()).map_or("1".into(), String::clone)
        };
        let values = self.params().iter().map(|it| (it.name.clone(), value(it))).collect();
        let login = self.script.login();
        if matches!(self.script.start(&values), Ok(Some(Start::Web(start))) if has_credentials(&start))
            || login.is_some_and(|login| has_credentials(&login.address))
        {
            return Some("the password or key in an address".into());
        }
        // A path takes its value from the page, as that of a token against forgery.
        let is_given = |name: &str, it: &Probe| {
            it.text.starts_with(['"', '\'', '$']) && is_credential(name, &it.text)
        };
        let forms = login.into_iter().flat_map(|login| login.steps.submits());
        let mut fields =
            forms.chain(self.script.steps(None).submits()).flat_map(|form| &form.fields);
        let (name, _) = fields.find(|(name, filling)| {
            matches!(filling, Filling::Values(values) if values.iter().any(|it| is_given(name, it)))
        })?;
        Some(format!("the value for the form's field `{name}`"))
    }
}
