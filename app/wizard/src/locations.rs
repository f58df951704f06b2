//! Addresses and paths as people type them.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use wrapsmith_engine::Source;

/// Reads what was typed as an address bar should: `www.shop.example` and `shop.example/tea` are addresses.
pub fn source_of(typed: &OsStr) -> Result<Source, String> {
    let text = typed.to_string_lossy();
    let (host, rest) =
        text.split_once('/').map_or((&*text, None), |(host, rest)| (host, Some(rest)));
    let is_host = host.contains('.')
        && host.split('.').all(|label| !label.is_empty())
        && !Path::new(host).exists();
    let source = if is_host && (rest.is_some() || host.starts_with("www.")) {
        Source::parse(format!("https://{text}"))
    } else {
        Source::parse(from_home(Path::new(typed)))
    };
    source.map_err(|cause| format!("cannot open {text}: {cause}"))
}

/// No shell stands between a text box and us to expand `~`.
pub fn from_home(path: &Path) -> PathBuf {
    match (path.strip_prefix("~"), std::env::home_dir()) {
        (Ok(rest), Some(home)) => home.join(rest),
        _ => path.into(),
    }
}
