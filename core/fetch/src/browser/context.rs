//! A session's own part of the browser, like a private window: its cookies and storage are in memory only.

use std::{
    collections::{HashMap, HashSet},
    sync::{Arc, Mutex, Weak},
    time::{Duration, Instant},
};

use cookie_store::{Cookie, CookieDomain};
use serde::Deserialize;
use serde_json::{Value, json};
use url::Url;

use super::{Browser, pipe::Pipe};
use crate::{FetchError, Session, session::cookies::Jar, web::lock};

/// How much of the site's scripts and stylesheets is kept, for its further pages.
const MAX_KEPT_BYTES: usize = 64 << 20;
const KEPT_FOR: Duration = Duration::from_secs(5 * 60);

pub(crate) struct Context {
    /// Not kept alive from here, so that it ends with its fetcher.
    browser: Weak<Browser>,
    pub(super) pipe: Arc<Pipe>,
    pub(super) id: String,
    /// The jar's cookies that the browser knows.
    shared: Mutex<HashSet<String>>,
    kept: Mutex<HashMap<Url, Kept>>,
}

struct Kept {
    answer: Arc<Value>,
    size: usize,
    time: Instant,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct BrowserCookie {
    name: String,
    value: String,
    domain: String,
    path: String,
    secure: bool,
    http_only: bool,
    source_port: i32,
}

impl Context {
    pub(super) fn of(session: &Session, browser: &Arc<Browser>) -> Result<Arc<Self>, FetchError> {
        let mut own = lock(&session.context);
        if let Some(context) = own.as_ref().filter(|it| it.browser.as_ptr() == Arc::as_ptr(browser))
        {
            return Ok(context.clone());
        }
        let pipe = browser.pipe.clone();
        let created = pipe.call("Target.createBrowserContext", json!({}))?;
        let id = created["browserContextId"].as_str().unwrap_or_default().to_owned();
        pipe.call(
            "Browser.setDownloadBehavior",
            json!({ "behavior": "deny", "browserContextId": id }),
        )?;
        let (browser, shared, kept) = (Arc::downgrade(browser), Mutex::default(), Mutex::default());
        Ok(own.insert(Arc::new(Self { browser, pipe, id, shared, kept })).clone())
    }

    /// Gives the browser the cookies that plain requests have brought.
    pub(super) fn give_cookies(&self, jar: &Jar) -> Result<(), FetchError> {
        let mut shared = lock(&self.shared);
        for cookie in jar.all().iter().filter_map(described) {
            if shared.insert(cookie.to_string()) {
                let params = json!({ "cookies": [cookie], "browserContextId": self.id });
                // The browser may refuse a cookie that the jar took, as it would have from the site.
                if let Err(gone @ super::Failure::Gone) =
                    self.pipe.call("Storage.setCookies", params)
                {
                    return Err(gone.into());
                }
            }
        }
        Ok(())
    }

    /// Puts the browser's cookies into the jar, those that scripts have set too.
    pub(super) fn take_cookies(&self, jar: &Jar) -> Result<(), FetchError> {
        let mut shared = lock(&self.shared);
        let mut all =
            self.pipe.call("Storage.getCookies", json!({ "browserContextId": self.id }))?;
        let cookies: Vec<BrowserCookie> =
            serde_json::from_value(all["cookies"].take()).unwrap_or_default();
        let before: HashSet<_> =
            jar.all().iter().filter_map(described).map(|it| it.to_string()).collect();
        for (line, address) in cookies.iter().filter_map(BrowserCookie::as_header) {
            jar.set(&line, &address);
        }
        let after = jar.all().into_iter().filter_map(|it| described(&it)).map(|it| it.to_string());
        shared.extend(after.filter(|cookie| !before.contains(cookie)));
        Ok(())
    }

    pub(super) fn recall(&self, address: &Url) -> Option<Arc<Value>> {
        let mut kept = lock(&self.kept);
        kept.retain(|_, it| it.time.elapsed() < KEPT_FOR);
        kept.get(address).map(|it| it.answer.clone())
    }

    pub(super) fn keep(&self, address: &Url, answer: &Value, size: usize) {
        let mut kept = lock(&self.kept);
        if kept.values().map(|it| it.size).sum::<usize>() + size <= MAX_KEPT_BYTES {
            kept.insert(
                address.clone(),
                Kept { answer: answer.clone().into(), size, time: Instant::now() },
            );
        }
    }
}

impl Drop for Context {
    fn drop(&mut self) {
        self.pipe.tell(
            None,
            "Target.disposeBrowserContext",
            json!({ "browserContextId": self.id }),
        );
    }
}

/// As the DevTools protocol takes a cookie.
fn described((port, cookie): &(Option<u16>, Cookie<'static>)) -> Option<Value> {
    let is_secure = cookie.secure().unwrap_or_default();
    let mut described = json!({
        "name": cookie.name(),
        "value": cookie.value(),
        "path": &*cookie.path,
        "secure": is_secure,
        "httpOnly": cookie.http_only().unwrap_or_default(),
        // A port of -1 is any, which `http` and `https` need to share a cookie.
        "sourcePort": port.map_or(-1, i32::from),
    });
    match &cookie.domain {
        CookieDomain::Suffix(domain) => described["domain"] = format!(".{domain}").into(),
        other => described["domain"] = other.as_cow()?.into(),
    }
    Some(described)
}

impl BrowserCookie {
    fn as_header(&self) -> Option<(String, Url)> {
        let Self { name, value, domain, path, secure, http_only, source_port } = self;
        let mut address =
            Url::parse(&format!("https://{}/", domain.trim_start_matches('.'))).ok()?;
        address.set_port(u16::try_from(*source_port).ok().filter(|port| *port != 80)).ok()?;
        let flags = [
            (domain.starts_with('.'), format!("; Domain={domain}")),
            (*secure, "; Secure".into()),
            (*http_only, "; HttpOnly".into()),
        ];
        let flags: String = flags.into_iter().filter(|it| it.0).map(|it| it.1).collect();
        Some((format!("{name}={value}; Path={path}{flags}"), address))
    }
}
