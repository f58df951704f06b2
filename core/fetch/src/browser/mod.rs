//! Pages as Chromium draws them.
//!
//! The browser has no network of its own. Each request of a tab is paused, made by the `relay` as any other of ours,
//! and answered through the DevTools `pipe`.

mod context;
mod cookies;
mod pipe;
mod process;
mod relay;
mod tab;
mod traffic;

use std::{
    sync::{Arc, Mutex},
    time::Duration,
};

pub(crate) use context::Context;
use pipe::{Failure, Pipe};
use process::Process;
use serde_json::json;
pub use tab::Tab;

use crate::{FetchError, FetchOptions, threads::lock};

/// Defines `serialised(mark)`, which gives the document as it now stands.
pub const SNAPSHOT_SCRIPT: &str = include_str!("../../../../assets/view/snapshot.js");

/// A browser that starts on a busy machine is slow to answer.
const LEAST_PATIENCE: Duration = Duration::from_secs(60);

/// Starts the browser when it is first needed, and again if it has died.
#[derive(Default)]
pub(crate) struct Launcher(Mutex<Option<Arc<Browser>>>);

pub(crate) struct Browser {
    pipe: Arc<Pipe>,
    _process: Process,
}

impl Launcher {
    fn browser(&self, options: &FetchOptions) -> Result<Arc<Browser>, FetchError> {
        let mut running = lock(&self.0);
        if let Some(browser) = running.as_ref().filter(|it| it.pipe.is_open()) {
            return Ok(browser.clone());
        }
        let (process, commands, replies) = Process::start(&options.user_agent)?;
        let pipe = Pipe::new(commands, replies, options.timeout.max(LEAST_PATIENCE));
        if let Err(failure) = pipe.call("Browser.getVersion", json!({})) {
            let cause = process.last_words().filter(|_| matches!(failure, Failure::Gone));
            let silent = || "it does not answer as Chromium does".into();
            return Err(FetchError::BrowserStart(cause.unwrap_or_else(silent)));
        }
        Ok(running.insert(Arc::new(Browser { pipe, _process: process })).clone())
    }
}
