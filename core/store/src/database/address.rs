//! Reads a server's address as libpq does, where sqlx would be more lenient, and with safer rules for TLS.

use std::{env, net::IpAddr, path::PathBuf};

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
    let mut has_root = setting(url, "sslrootcert").is_some();
    if !has_root && let Some(file) = default_root() {
        (options, has_root) = (options.ssl_root_cert(file), true);
    }
    if setting(url, "sslmode").is_none() && !is_on_this_machine(&options, url) {
        options = options.ssl_mode(PgSslMode::VerifyFull);
    }
    match options.get_ssl_mode() {
        // sqlx trusts the public authorities beside the root, and they sign for anybody's own name.
        PgSslMode::VerifyCa => options.ssl_mode(PgSslMode::VerifyFull),
        PgSslMode::Require if has_root => options.ssl_mode(PgSslMode::VerifyFull),
        // sqlx would never try TLS.
        PgSslMode::Allow => options.ssl_mode(PgSslMode::Prefer),
        _ => options,
    }
}

/// From the address, or else from the environment.
fn setting(url: &Url, name: &str) -> Option<String> {
    let given = url.query_pairs().filter(|(own, _)| own == name).last();
    given
        .map(|(_, value)| value.into())
        .or_else(|| env::var(format!("PG{}", name.to_uppercase())).ok())
}

fn is_on_this_machine(options: &PgConnectOptions, url: &Url) -> bool {
    let is_local = |host: &str| {
        host == "localhost"
            || host.starts_with('/')
            || host.trim_matches(['[', ']']).parse().is_ok_and(|ip: IpAddr| ip.is_loopback())
    };
    (options.get_socket().is_some() || is_local(options.get_host()))
        && setting(url, "hostaddr").is_none_or(|ip| is_local(&ip))
}

fn default_root() -> Option<PathBuf> {
    Some(env::home_dir()?.join(".postgresql/root.crt")).filter(|file| file.exists())
}
