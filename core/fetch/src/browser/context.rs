//! A session's own part of the browser, like a private window: its cookies and storage are in memory only.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex, Weak},
    time::{Duration, Instant},
};

use serde_json::{Value, json};
use url::Url;

use super::{Browser, cookies::Cookies, pipe::Pipe};
use crate::{FetchError, Session, threads::lock};

/// How much of the site's scripts and stylesheets is kept, for its further pages.
const MAX_KEPT_BYTES: usize = 64 << 20;
const KEPT_FOR: Duration = Duration::from_secs(5 * 60);

pub(crate) struct Context {
    /// Not kept alive from here, so that it ends with its fetcher.
    browser: Weak<Browser>,
    pub(super) pipe: Arc<Pipe>,
    pub(super) id: String,
    /// As the jar and the browser last agreed on them.
    pub(super) cookies: Mutex<Cookies>,
    kept: Mutex<HashMap<Url, Kept>>,
}

struct Kept {
    answer: Arc<Value>,
    size: usize,
    time: Instant,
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
        let (browser, cookies, kept) =
            (Arc::downgrade(browser), Mutex::default(), Mutex::default());
        Ok(own.insert(Arc::new(Self { browser, pipe, id, cookies, kept })).clone())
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
