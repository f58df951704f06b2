//! Reads a server's address as libpq does, where sqlx would be more lenient.

use std::{env, path::PathBuf};

use sqlx::postgres::{PgConnectOptions, PgSslMode};
use url::Url;

use crate::{Address, Error, Location, Result};

const PARAMETERS: [&str; 12] = [
    "host",
    "hostaddr",
    "port",
    "dbname",
    "user",
    "password",
    "application_name",
    "options",
    "sslmode",
    "sslrootcert",
    "sslcert",
    "sslkey",
];

impl Address {
    /// No fault quotes a part of the address that might be a password.
    pub(crate) fn options(&self) -> Result<PgConnectOptions> {
        let fault = |cause: &str| Error::failed(&Location::Postgres(self.clone()), cause);
        let is_sound = |url: &Url| {
            let is_cut = url.path().contains('@') || url.fragment().is_some();
            ["postgres", "postgresql"].contains(&url.scheme()) && url.has_authority() && !is_cut
        };
        let url = Url::parse(&self.0).ok().filter(is_sound).ok_or_else(|| {
            fault(
                "write it as postgres://USER@HOST:PORT/DATABASE, with the password in PGPASSWORD or ~/.pgpass",
            )
        })?;
        if url.query_pairs().any(|(name, _)| !PARAMETERS.contains(&&*name)) {
            return Err(fault(&format!("its parameters can be: {}", PARAMETERS.join(", "))));
        }
        if env::var("PGSSLMODE").is_ok_and(|mode| mode.parse::<PgSslMode>().is_err()) {
            return Err(fault("PGSSLMODE names no known mode"));
        }
        let options = self.0.parse().map_err(|cause: sqlx::Error| fault(&cause.to_string()))?;
        Ok(with_tls(options, &url))
    }
}

fn with_tls(mut options: PgConnectOptions, url: &Url) -> PgConnectOptions {
    let mut has_root = url.query_pairs().any(|(name, _)| name == "sslrootcert")
        || env::var_os("PGSSLROOTCERT").is_some();
    if !has_root && let Some(file) = default_root() {
        (options, has_root) = (options.ssl_root_cert(file), true);
    }
    match options.get_ssl_mode() {
        PgSslMode::Require if has_root => options.ssl_mode(PgSslMode::VerifyCa),
        // sqlx would never try TLS.
        PgSslMode::Allow => options.ssl_mode(PgSslMode::Prefer),
        _ => options,
    }
}

fn default_root() -> Option<PathBuf> {
    Some(env::home_dir()?.join(".postgresql/root.crt")).filter(|file| file.exists())
}
