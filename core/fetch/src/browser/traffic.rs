//! What a tab is still waiting for, and what it did not get.

use std::{
    collections::{HashMap, HashSet},
    time::{Duration, Instant},
};

use serde_json::Value;

use crate::{FetchError, hosts::Reach};

/// The page announces a request before it reaches the relay, and takes the answer after it has left. Some
/// requests never do either, so each is waited for only this long.
const TIME_TO_ARRIVE: Duration = Duration::from_secs(5);
const TIME_TO_BE_TAKEN: Duration = Duration::from_secs(1);

pub(super) struct Traffic {
    /// How far the present document's requests may lead.
    pub reach: Reach,
    /// Why the page cannot be trusted to be whole.
    pub failure: Option<FetchError>,
    /// Why data was not had. Pages get over that, unless it was the rest of their list.
    pub mishap: Option<FetchError>,
    /// Whether that was asked of the page's own site.
    pub is_mishap_own: bool,
    /// The first data that the present document's own site did not let it have.
    pub withheld: Option<FetchError>,
    /// Whether secrets have been typed in. From then on nothing is posted to another site.
    pub has_secrets: bool,
    pub last_change: Instant,
    in_relay: usize,
    is_loading: bool,
    announced: HashMap<String, Instant>,
    /// The requests since the last step. One that comes again is a poll, which is not waited for.
    seen: HashSet<String>,
}

impl Traffic {
    pub fn new(reach: Reach) -> Self {
        Self {
            reach,
            failure: None,
            mishap: None,
            withheld: None,
            has_secrets: false,
            is_mishap_own: false,
            last_change: Instant::now(),
            in_relay: 0,
            is_loading: false,
            announced: HashMap::new(),
            seen: HashSet::new(),
        }
    }

    pub fn is_relaying(&self) -> bool {
        self.in_relay > 0
    }

    pub fn is_busy(&self) -> bool {
        let now = Instant::now();
        self.is_relaying() || self.announced.values().any(|until| *until > now)
    }

    pub fn is_loading(&self) -> bool {
        self.is_loading
    }

    pub fn begin_step(&mut self) {
        (self.mishap, self.last_change) = (None, Instant::now());
        self.seen.clear();
    }

    pub fn hear(&mut self, method: &str, event: &Value, main_frame: &str) {
        let id = event["requestId"].as_str().unwrap_or_default();
        let is_main = event["frameId"] == main_frame;
        let is_on_the_web =
            || event["request"]["url"].as_str().is_some_and(|it| it.starts_with("http"));
        match method {
            "Network.requestWillBeSent" if is_on_the_web() => {
                self.announced.insert(id.into(), Instant::now() + TIME_TO_ARRIVE);
            }
            "Network.loadingFinished" | "Network.loadingFailed" => {
                if self.announced.remove(id).is_none() {
                    return;
                }
            }
            "Page.frameStartedLoading" if is_main => self.is_loading = true,
            "Page.frameStoppedLoading" if is_main => self.is_loading = false,
            "Page.frameNavigated" if event["frame"]["id"] == main_frame => {
                self.seen.clear();
                self.withheld = None;
            }
            "Inspector.targetCrashed" => {
                self.failure = Some(FetchError::Browser("the page has crashed it".into()))
            }
            _ => return,
        }
        self.last_change = Instant::now();
    }

    /// A request has reached the relay. Returns whether it is waited for.
    pub fn enter(&mut self, network_id: &str, likeness: Option<String>) -> bool {
        let is_awaited = likeness.is_none_or(|likeness| self.seen.insert(likeness));
        self.in_relay += usize::from(is_awaited);
        if !is_awaited {
            self.announced.remove(network_id);
        }
        is_awaited
    }

    /// A request that was waited for is about to be answered.
    pub fn leave(&mut self, network_id: &str) {
        (self.in_relay, self.last_change) = (self.in_relay - 1, Instant::now());
        if let Some(until) = self.announced.get_mut(network_id) {
            *until = self.last_change + TIME_TO_BE_TAKEN;
        }
    }
}
