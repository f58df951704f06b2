//! What ties requests into one visit to a site: its cookies, its login and its place in the browser.

pub(crate) mod cookies;
mod secrets;
mod standing;
mod veil;

use std::{
    fmt,
    sync::{Arc, Mutex},
};

pub use secrets::Secret;
pub use standing::Standing;
use url::Url;
pub use veil::Veil;

use crate::{FetchError, Target, browser::Context, threads::lock, web::is_same_site};
use cookies::Jar;

/// Nothing of it is ever written down, and its pages bypass the cache.
#[derive(Default)]
pub struct Session {
    pub(crate) jar: Jar,
    /// Those that have been filled in.
    secrets: Mutex<Vec<Secret>>,
    pub(crate) context: Mutex<Option<Arc<Context>>>,
    pub standing: Standing,
}

/// What a page hands on to those that it leads to.
#[derive(Clone, Default)]
pub struct Ticket {
    pub session: Option<Arc<Session>>,
    /// The page whose form was submitted on the way here.
    pub search: Option<Arc<Target>>,
}

impl fmt::Debug for Ticket {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Ticket")
    }
}

impl Ticket {
    pub fn is_behind_login(&self) -> bool {
        self.session.as_ref().is_some_and(|session| session.has_secrets())
    }

    /// Covers the passwords and cookies of a login.
    pub fn veil(&self) -> Veil {
        let mut veil = Veil::default();
        if let Some(session) = self.session.as_ref().filter(|it| it.has_secrets()) {
            lock(&session.secrets).iter().for_each(|secret| veil.add_secret(secret));
            session.jar.all().iter().for_each(|(_, cookie)| veil.add_cookie(cookie.value()));
        }
        veil
    }
}

impl Session {
    /// Gets the secret of `site` for a form on `page`, and from now on lets no request take it to another site.
    pub fn secret(&self, site: &Url, name: &str, page: &Url) -> Result<Secret, FetchError> {
        if !cookies::are_kin(site, page) {
            return Err(FetchError::leak(site, page));
        }
        let secret = Secret::find(site, name)?;
        let mut secrets = lock(&self.secrets);
        if !secrets.contains(&secret) {
            secrets.push(secret.clone());
        }
        Ok(secret)
    }

    pub(crate) fn has_secrets(&self) -> bool {
        !lock(&self.secrets).is_empty()
    }

    /// Refuses a request to another site with a secret in one of its `parts`.
    pub(crate) fn check(&self, address: &Url, parts: &[&[u8]]) -> Result<(), FetchError> {
        for secret in lock(&self.secrets).iter().filter(|it| !is_same_site(&it.site, address)) {
            let mut veil = Veil::default();
            veil.add_secret(secret);
            if parts.iter().any(|part| veil.finds(part)) {
                return Err(FetchError::leak(&secret.site, address));
            }
        }
        Ok(())
    }

    /// Refuses an address that is not at the site of the session's secrets.
    pub(crate) fn check_site(&self, address: &Url) -> Result<(), FetchError> {
        match lock(&self.secrets).iter().find(|it| !is_same_site(&it.site, address)) {
            Some(secret) => Err(FetchError::leak(&secret.site, address)),
            None => Ok(()),
        }
    }
}
