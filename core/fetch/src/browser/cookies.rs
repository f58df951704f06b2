//! Keeps a session's jar and its part of the browser in step. Each side tells the other only what it has changed.

use std::collections::HashMap;

use cookie_store::{Cookie, CookieDomain};
use serde::{Deserialize, Serialize};
use serde_json::json;
use url::Url;

use super::{Context, Failure};
use crate::{FetchError, session::cookies::Jar, threads::lock};

/// The port that lets `http` and `https` share a cookie.
const ANY_PORT: i32 = -1;

/// By port, domain, path and name.
pub(super) type Cookies = HashMap<(Option<u16>, String, String, String), BrowserCookie>;

/// As the DevTools protocol has a cookie.
#[derive(Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct BrowserCookie {
    name: String,
    value: String,
    domain: String,
    path: String,
    secure: bool,
    http_only: bool,
    source_port: i32,
}

impl Context {
    /// Tells the browser what plain requests have done to the cookies.
    pub(super) fn give_cookies(&self, jar: &Jar) -> Result<(), FetchError> {
        let mut agreed = lock(&self.cookies);
        let present = by_key(jar.all().iter().filter_map(BrowserCookie::of));
        for (_, gone) in agreed.extract_if(|key, _| !present.contains_key(key)) {
            let mut expired = json!(gone);
            expired["expires"] = 1.into();
            self.set_cookie(expired)?;
        }
        for (key, cookie) in present {
            if !cookie.is_as(agreed.get(&key)) && self.set_cookie(json!(cookie))? {
                agreed.insert(key, cookie);
            }
        }
        Ok(())
    }

    /// Tells the jar what pages and their scripts have done to the cookies.
    pub(super) fn take_cookies(&self, jar: &Jar) -> Result<(), FetchError> {
        let mut agreed = lock(&self.cookies);
        let mut all =
            self.pipe.call("Storage.getCookies", json!({ "browserContextId": self.id }))?;
        let present: Vec<BrowserCookie> = serde_json::from_value(all["cookies"].take())
            .map_err(|cause| FetchError::Browser(cause.to_string()))?;
        // The jar holds no cookie without a name, and would have the browser drop it.
        let present = by_key(present.into_iter().filter(|it| !it.name.is_empty()));
        for (_, gone) in agreed.iter().filter(|(key, _)| !present.contains_key(key)) {
            gone.put_into(jar, "; Max-Age=0");
        }
        for (_, changed) in present.iter().filter(|(key, it)| !it.is_as(agreed.get(key))) {
            changed.put_into(jar, "");
        }
        *agreed = present;
        Ok(())
    }

    /// The browser may refuse a cookie that the jar took, as it would have from the site.
    fn set_cookie(&self, cookie: serde_json::Value) -> Result<bool, Failure> {
        let params = json!({ "cookies": [cookie], "browserContextId": self.id });
        match self.pipe.call("Storage.setCookies", params) {
            Err(Failure::Refused(_)) => Ok(false),
            other => other.map(|_| true),
        }
    }
}

fn by_key(cookies: impl Iterator<Item = BrowserCookie>) -> Cookies {
    cookies
        .map(|it| ((it.port(), it.domain.clone(), it.path.clone(), it.name.clone()), it))
        .collect()
}

impl BrowserCookie {
    fn of((port, cookie): &(Option<u16>, Cookie<'static>)) -> Option<Self> {
        let domain = match &cookie.domain {
            CookieDomain::Suffix(domain) => format!(".{domain}"),
            other => other.as_cow()?.into(),
        };
        Some(Self {
            name: cookie.name().into(),
            value: cookie.value().into(),
            domain,
            path: (*cookie.path).into(),
            secure: cookie.secure().unwrap_or_default(),
            http_only: cookie.http_only().unwrap_or_default(),
            source_port: port.map_or(ANY_PORT, i32::from),
        })
    }

    /// None for those of `http` and `https`.
    fn port(&self) -> Option<u16> {
        u16::try_from(self.source_port).ok().filter(|port| !matches!(port, 80 | 443))
    }

    fn is_as(&self, other: Option<&Self>) -> bool {
        other.is_some_and(|other| other.value == self.value)
    }

    fn put_into(&self, jar: &Jar, attributes: &str) {
        let Self { name, value, domain, path, secure, http_only, .. } = self;
        let flags = [
            (domain.starts_with('.'), format!("; Domain={domain}")),
            (*secure, "; Secure".into()),
            (*http_only, "; HttpOnly".into()),
        ];
        let flags: String = flags.into_iter().filter(|it| it.0).map(|it| it.1).collect();
        let (host, port) = (domain.trim_start_matches('.'), self.port().unwrap_or(443));
        if let Ok(address) = Url::parse(&format!("https://{host}:{port}/")) {
            jar.set(&format!("{name}={value}; Path={path}{flags}{attributes}"), &address);
        }
    }
}
