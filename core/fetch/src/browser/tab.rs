//! One page in the browser, and what can be done on it.

use std::{
    sync::Arc,
    thread,
    time::{Duration, Instant},
};

use serde::Deserialize;
use serde_json::{Value, json};
use url::Url;
use wrapsmith_page::{Node, Origin, Page};

use super::{Browser, Context, Failure, SNAPSHOT_SCRIPT, relay::Relay, traffic::Traffic};
use crate::{
    Document, FetchError, Fetcher, Form, Landing, Source, Target, Ticket, source::copy_credentials,
};

const PULSE_SCRIPT: &str = include_str!("../../../../assets/view/pulse.js");
const HANDS_SCRIPT: &str = include_str!("../../../../assets/view/hands.js");
/// The attribute that numbers the elements of a snapshot.
const MARK: &str = "data-wrapsmith";

const POLL: Duration = Duration::from_millis(25);
/// A page is still when neither its tree nor its requests have changed for this long.
const QUIET: Duration = Duration::from_millis(100);
/// Clocks and carousels are never still, so timers and changes are waited for only this long after the last request.
const RESTLESS: Duration = Duration::from_secs(3);
/// A page that is never without a request under way is given up after so many timeouts.
const TIMEOUTS_TO_LOAD: u32 = 15;

pub struct Tab {
    relay: Arc<Relay>,
    ticket: Ticket,
    _browser: Arc<Browser>,
}

#[derive(Deserialize)]
struct Pulse {
    timers: usize,
    /// In milliseconds.
    quiet: f64,
}

impl Fetcher {
    /// Opens a page in the browser, and waits until it is still.
    pub fn open(&self, target: &Target) -> Result<Tab, FetchError> {
        let Source::Address(address) = target.source() else { return Err(FetchError::NoBase) };
        let mut page = address.clone();
        // The relay adds them for the right site, so scripts never see them.
        copy_credentials(None, &mut page);
        let browser = self.launcher.browser(self.options())?;
        let session = target.ticket.session.clone().unwrap_or_default();
        let context = Context::of(&session, &browser)?;
        context.give_cookies(&session.jar)?;
        let blank =
            json!({ "url": "about:blank", "browserContextId": context.id, "newWindow": true });
        let created = browser.pipe.call("Target.createTarget", blank)?;
        let attach = json!({ "targetId": created["targetId"], "flatten": true });
        let attached = browser.pipe.call("Target.attachToTarget", attach)?;
        let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
        let ticket = Ticket { session: Some(session.clone()), ..target.ticket.clone() };
        let relay = Arc::new(Relay {
            web: self.web.clone(),
            session,
            context,
            tab: text(&attached["sessionId"]),
            main_frame: text(&created["targetId"]),
            page,
            home: target.home.clone(),
            traffic: Traffic::new(target.reach).into(),
        });
        let listener = relay.clone();
        browser
            .pipe
            .listen(&relay.tab, Some(Arc::new(move |method, event| listener.hear(method, event))));
        let tab = Tab { relay, ticket, _browser: browser };
        tab.load().map(|()| tab)
    }
}

impl Tab {
    fn load(&self) -> Result<(), FetchError> {
        let preparations = [
            ("Page.enable", json!({})),
            ("Network.enable", json!({ "maxTotalBufferSize": 1, "maxResourceBufferSize": 1 })),
            ("Network.setBypassServiceWorker", json!({ "bypass": true })),
            ("Fetch.enable", json!({})),
            ("Emulation.setFocusEmulationEnabled", json!({ "enabled": true })),
            (
                "Page.addScriptToEvaluateOnNewDocument",
                json!({ "source": format!("{{{PULSE_SCRIPT}}}") }),
            ),
        ];
        for (method, params) in preparations {
            self.call(method, params)?;
        }
        let navigated = self.call("Page.navigate", json!({ "url": self.relay.page }))?;
        self.check()?;
        match navigated["errorText"].as_str() {
            Some(error) => Err(FetchError::Browser(format!("it cannot show this page ({error})"))),
            None => self.settle(),
        }
    }

    /// Waits until the page has all that it asked for, and has stopped changing.
    pub fn settle(&self) -> Result<(), FetchError> {
        let (start, timeout) = (Instant::now(), self.relay.web.options.timeout);
        loop {
            thread::sleep(POLL);
            self.check()?;
            let is_overdue = start.elapsed() > timeout.saturating_mul(TIMEOUTS_TO_LOAD);
            if self.relay.traffic().is_busy() && !is_overdue {
                continue;
            }
            let pulse = self.pulse()?;
            let traffic = self.relay.traffic();
            let idle = traffic.last_change.elapsed();
            if traffic.is_busy() || pulse.is_none() {
                if is_overdue {
                    return Err(FetchError::Timeout(start.elapsed()));
                }
                continue;
            }
            let is_still =
                pulse.is_some_and(|it| it.timers == 0 && it.quiet >= QUIET.as_millis() as f64);
            let has_loaded = !traffic.is_loading() || idle > timeout;
            if has_loaded
                && (is_still && idle >= QUIET || idle >= RESTLESS || start.elapsed() > timeout)
            {
                drop(traffic);
                return self.check();
            }
        }
    }

    /// None while one document gives way to another.
    fn pulse(&self) -> Result<Option<Pulse>, FetchError> {
        let expression = "window[Symbol.for('wrapsmith')]()";
        let params =
            json!({ "expression": expression, "returnByValue": true, "awaitPromise": true });
        match self.call("Runtime.evaluate", params) {
            Ok(mut reply) => Ok(serde_json::from_value(reply["result"]["value"].take()).ok()),
            Err(Failure::Refused(_)) => Ok(None),
            Err(failure) => self.check().and(Err(failure.into())),
        }
    }

    fn check(&self) -> Result<(), FetchError> {
        self.relay.traffic().failure.clone().map_or(Ok(()), Err)
    }

    /// Why a request for data has failed since the last step, and whether it went to the page's own site.
    pub fn mishap(&self) -> Option<(FetchError, bool)> {
        let traffic = self.relay.traffic();
        traffic.mishap.clone().map(|mishap| (mishap, traffic.is_mishap_own))
    }

    /// The page as it now stands, for acting on its elements. Those of earlier snapshots no longer count.
    pub fn snapshot(&self) -> Result<Page, FetchError> {
        let (html, origin) = self.html(Some(MARK))?;
        Ok(Page::parse(html.as_bytes(), &origin)?)
    }

    /// Clicks the first of `elements` that a person could, and tells whether there was one.
    pub fn click(&self, elements: &[Node<'_>]) -> Result<bool, FetchError> {
        self.act("clickFirst", json!([elements.iter().filter_map(number).collect::<Vec<_>>()]))
    }

    /// Scrolls the page, and each part of it that scrolls, to the end.
    pub fn scroll(&self) -> Result<(), FetchError> {
        self.act("scrollToEnd", json!([])).map(drop)
    }

    /// Puts into the page what has been filled in `form`.
    pub fn fill(&self, form: &Form<'_>) -> Result<(), FetchError> {
        self.relay.traffic().has_secrets |= form.is_login();
        let state = |&at: &usize| {
            let control = &form.controls[at];
            let chosen: Vec<_> = control.chosen.iter().filter_map(number).collect();
            let (value, checked) = (&control.value, control.is_checked);
            json!({ "element": number(&control.node), "value": value, "checked": checked, "chosen": chosen })
        };
        self.act("fillIn", json!([form.filled.iter().map(state).collect::<Vec<_>>()])).map(drop)
    }

    /// Presses the form's button, or else Enter. A form that the browser finds invalid is an error.
    pub fn submit(&self, form: &Form<'_>) -> Result<(), FetchError> {
        if let (true, Ok(submission)) = (form.is_login(), form.submission()) {
            self.relay.session.check_site(&submission.address)?;
        }
        let elements = [form.element, form.submitter].map(|it| it.as_ref().and_then(number));
        match self.act("submitForm", json!(elements))? {
            true => Ok(()),
            false => {
                Err(FetchError::Misfit("the page finds the form invalid as it is filled".into()))
            }
        }
    }

    /// The page as it now stands.
    pub fn document(&self) -> Result<Document, FetchError> {
        let (html, origin) = self.html(None)?;
        let limit = self.relay.web.options.max_bytes;
        if html.len() > limit {
            return Err(FetchError::TooLarge(limit));
        }
        self.relay.context.take_cookies(&self.relay.session.jar)?;
        let address = origin.address.as_ref().unwrap_or(&self.relay.page);
        let Relay { web, home, session, page, .. } = &*self.relay;
        if let Some((recorder, screen)) = web.recorder(home.as_deref(), Some(session)) {
            recorder.keep_drawn(&screen, [page, address], &html)?;
        }
        let traffic = self.relay.traffic();
        let mut landing = Landing::on_the_web(address, traffic.reach, self.ticket.clone());
        landing.withheld = traffic.withheld.clone();
        Ok(Document { bytes: html.into_bytes(), origin, landing, archive: None })
    }

    fn html(&self, mark: Option<&str>) -> Result<(String, Origin), FetchError> {
        let taken = self.run("takeSnapshot", json!([mark]))?;
        let (address, html): (Url, String) = serde_json::from_value(taken)
            .map_err(|cause| FetchError::Browser(cause.to_string()))?;
        crate::source::check_scheme(&address)
            .map_err(|_| FetchError::Browser("it shows an error in the page's place".into()))?;
        Ok((html, Origin { address: Some(address), charset: Some("utf-8".into()) }))
    }

    fn act(&self, function: &str, arguments: Value) -> Result<bool, FetchError> {
        self.relay.traffic().begin_step();
        let is_done = self.run(function, arguments)? != false;
        self.settle().map(|()| is_done)
    }

    /// Calls one of our functions in a world of their own, which the page's scripts cannot reach.
    fn run(&self, function: &str, arguments: Value) -> Result<Value, FetchError> {
        let world = json!({ "frameId": self.relay.main_frame, "worldName": "wrapsmith" });
        let world = self.call("Page.createIsolatedWorld", world)?;
        let call = json!({
            "functionDeclaration":
                format!("function (all) {{ {SNAPSHOT_SCRIPT}{HANDS_SCRIPT}; return {function}(...all); }}"),
            "arguments": [{ "value": arguments }],
            "executionContextId": world["executionContextId"],
            "returnByValue": true,
            "awaitPromise": true,
            "userGesture": true,
        });
        let mut reply = self.call("Runtime.callFunctionOn", call)?;
        match reply["exceptionDetails"]["exception"]["className"].as_str() {
            Some(kind) => Err(FetchError::Browser(format!("{function} met a {kind}"))),
            None => Ok(reply["result"]["value"].take()),
        }
    }

    fn call(&self, method: &str, params: Value) -> Result<Value, Failure> {
        let relay = &self.relay;
        relay
            .context
            .pipe
            .call_in(Some(&relay.tab), method, params, || relay.traffic().is_relaying())
    }
}

impl Drop for Tab {
    fn drop(&mut self) {
        let Relay { context, tab, main_frame, .. } = &*self.relay;
        context.pipe.tell(None, "Target.closeTarget", json!({ "targetId": main_frame }));
        context.pipe.listen(tab, None);
    }
}

fn number(element: &Node<'_>) -> Option<usize> {
    element.attribute(MARK)?.parse().ok()
}
