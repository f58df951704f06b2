//! Passwords and the like. Each is filed under its site, so no wrapper can ask for another site's.

use std::{
    collections::BTreeMap,
    env, fmt, fs,
    io::{self, Write},
    path::{Path, PathBuf},
    sync::Mutex,
};

use serde::{Deserialize, Serialize};
use url::Url;

use crate::{FetchError, read_file, threads::lock};

const FORMAT: u32 = 1;
const MAX_FILE_BYTES: usize = 16 << 20;
const VARIABLE_PREFIX: &str = "WRAPSMITH_SECRET";

/// By the site's origin, then by name.
type Sites = BTreeMap<String, BTreeMap<String, String>>;

/// Those that were typed into this program.
static HELD: Mutex<Sites> = Mutex::new(Sites::new());

#[derive(Serialize, Deserialize)]
struct Stored {
    format: u32,
    sites: Sites,
}

#[derive(Clone, PartialEq, Eq)]
pub struct Secret {
    pub(crate) site: Url,
    name: String,
    value: String,
}

impl fmt::Debug for Secret {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Secret({})", self.name)
    }
}

impl Secret {
    /// The name of the one secret that is no credential: sites show it, and it may be a plain word.
    pub const USER: &str = "user";

    pub fn new(site: &Url, name: &str, value: &str) -> Self {
        Self { site: site.clone(), name: name.into(), value: value.into() }
    }

    /// Looks among those that are held, then in the environment, then in the user's file.
    pub fn find(site: &Url, name: &str) -> Result<Self, FetchError> {
        let (origin, variable, file) = (origin_of(site), variable(site, name), Self::file());
        let within = |sites: &Sites| sites.get(&origin)?.get(name).cloned();
        let mut value = within(&lock(&HELD));
        value = value.or_else(|| env::var(&variable).ok().filter(|it| !it.is_empty()));
        if value.is_none() {
            value = within(&read(&file)?);
        }
        let missing = || FetchError::NoSecret {
            secret: format!("`{name}` of {origin}"),
            remedy: format!("set {variable}, or add it to {}", file.display()),
        };
        value.map(|value| Self::new(site, name, &value)).ok_or_else(missing)
    }

    pub fn expose(&self) -> &str {
        &self.value
    }

    pub(crate) fn is_credential(&self) -> bool {
        self.name != Self::USER
    }

    /// Lets [`Self::find`] have it until this program ends.
    pub fn hold(&self) {
        self.put_into(&mut lock(&HELD));
    }

    /// Adds secrets to the user's file, which only its owner can read, and returns its path.
    pub fn store(secrets: &[Self]) -> Result<PathBuf, FetchError> {
        let file = Self::file();
        let mut sites = read(&file)?;
        secrets.iter().for_each(|secret| secret.put_into(&mut sites));
        match write(&file, &Stored { format: FORMAT, sites }) {
            Ok(()) => Ok(file),
            Err(cause) => Err(FetchError::SecretsFile(file, cause.to_string())),
        }
    }

    pub fn file() -> PathBuf {
        let usual = || dirs::config_dir().unwrap_or_default().join("wrapsmith/secrets.json");
        env::var_os("WRAPSMITH_SECRETS").map_or_else(usual, PathBuf::from)
    }

    /// The names of the environment's variables that hold secrets.
    pub(crate) fn variables() -> impl Iterator<Item = String> {
        let names = env::vars_os().filter_map(|(name, _)| name.into_string().ok());
        names.filter(|name| name.starts_with(VARIABLE_PREFIX))
    }

    fn put_into(&self, sites: &mut Sites) {
        let site = sites.entry(origin_of(&self.site)).or_default();
        site.insert(self.name.clone(), self.value.clone());
    }
}

fn origin_of(site: &Url) -> String {
    site.origin().ascii_serialization()
}

/// A hyphen is spelt otherwise than a dot, or `my-bank.example` would get the secrets of `my.bank.example`.
/// Plain `http` has its port named, or a wrapper could have a secret of `https` sent unencrypted.
fn variable(site: &Url, name: &str) -> String {
    let host = site.host_str().unwrap_or_default().replace('_', "___").replace('-', "__");
    let host = host.replace(|c: char| !c.is_ascii_alphanumeric(), "_");
    let port =
        site.port_or_known_default().filter(|_| site.port().is_some() || site.scheme() == "http");
    let port = port.map(|port| format!("_{port}")).unwrap_or_default();
    format!("{VARIABLE_PREFIX}_{name}_{host}{port}").to_ascii_uppercase()
}

fn read(file: &Path) -> Result<Sites, FetchError> {
    let fault = |cause: String| FetchError::SecretsFile(file.into(), cause);
    let bytes = match read_file(file, MAX_FILE_BYTES) {
        Err(FetchError::NoSuchFile) => return Ok(Sites::new()),
        other => other.map_err(|cause| fault(cause.to_string()))?,
    };
    #[cfg(unix)]
    if std::os::unix::fs::MetadataExt::mode(&file.metadata()?) & 0o066 != 0 {
        return Err(fault(
            "other users of this machine have access to it; `chmod 600` mends that".into(),
        ));
    }
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(&bytes);
    if is_malformed {
        return Err(fault("it is not UTF-8".into()));
    }
    if text.trim().is_empty() {
        return Ok(Sites::new());
    }
    // The parser's own message can quote a value.
    let Stored { format, sites } = serde_json::from_str(&text).map_err(|error| {
        let shape = r#"{"format": 1, "sites": {"https://HOST": {"NAME": "VALUE"}}}"#;
        fault(format!("line {}: expected JSON of the form {shape}", error.line()))
    })?;
    if format != FORMAT {
        return Err(fault(format!("this version of Wrapsmith cannot read format {format}")));
    }
    let normal = |site: String| Url::parse(&site).map_or(site, |it| origin_of(&it));
    Ok(sites.into_iter().map(|(site, secrets)| (normal(site), secrets)).collect())
}

fn write(file: &Path, stored: &Stored) -> io::Result<()> {
    let file = file.canonicalize().or_else(|_| std::path::absolute(file))?;
    let folder = file.with_file_name("");
    fs::create_dir_all(&folder)?;
    let mut draft = tempfile::NamedTempFile::new_in(folder)?;
    serde_json::to_writer_pretty(&mut draft, stored)?;
    draft.write_all(b"\n")?;
    draft.as_file().sync_all()?;
    draft.persist(file).map(drop).map_err(|error| error.error)
}

#[cfg(test)]
mod tests {
    #[test]
    fn each_site_has_variables_of_its_own() {
        let of = |site: &str| super::variable(&site.parse().unwrap(), "password");
        assert_eq!(of("https://my.bank.example/in"), "WRAPSMITH_SECRET_PASSWORD_MY_BANK_EXAMPLE");
        assert_eq!(of("https://my-bank.example"), "WRAPSMITH_SECRET_PASSWORD_MY__BANK_EXAMPLE");
        assert_eq!(of("http://my.bank.example"), "WRAPSMITH_SECRET_PASSWORD_MY_BANK_EXAMPLE_80");
        assert_eq!(of("http://localhost:8080"), "WRAPSMITH_SECRET_PASSWORD_LOCALHOST_8080");
    }
}
