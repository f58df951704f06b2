//! Makes a tab's requests for it, under the same rules as any other.

use std::{
    sync::{Arc, Mutex, MutexGuard},
    thread,
};

use base64::{Engine, prelude::BASE64_STANDARD};
use http::{HeaderMap, HeaderName, Method, StatusCode, header};
use serde_json::{Value, json};
use url::Url;
use wrapsmith_page::{Origin, Page};

use super::{Context, traffic::Traffic};
use crate::{
    FetchError, Session, Source,
    session::cookies::are_kin,
    threads::lock,
    web::{Errand, Outgoing, Purpose, Reply, Web},
};

/// Stands in for each picture. A failure would have pages swap its address for that of a fallback.
const BLANK_GIF: &str = "R0lGODlhAQABAIAAAAAAAP///yH5BAEAAAAALAAAAAABAAEAAAIBRAA7";

pub(super) struct Relay {
    pub web: Arc<Web>,
    pub session: Arc<Session>,
    pub context: Arc<Context>,
    /// The DevTools session of the tab.
    pub tab: String,
    pub main_frame: String,
    pub page: Url,
    pub home: Option<Arc<Url>>,
    pub traffic: Mutex<Traffic>,
}

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Page,
    Frame,
    Data,
    Code,
    Style,
    Picture,
    /// Media, fonts, beacons and streams, none of which change the tree.
    Needless,
}

impl Relay {
    pub fn traffic(&self) -> MutexGuard<'_, Traffic> {
        lock(&self.traffic)
    }

    pub fn hear(self: &Arc<Self>, method: &str, event: Value) {
        let relay = self.clone();
        match method {
            "Fetch.requestPaused" => {
                let (role, request) = (self.role_of(&event), &event["request"]);
                let likeness = (role == Role::Data).then(|| {
                    format!("{}{}{}", request["method"], request["url"], request["postData"])
                });
                let is_awaited = self.traffic().enter(text(&event["networkId"]), likeness);
                thread::spawn(move || relay.answer(&event, role, is_awaited));
            }
            "Page.javascriptDialogOpening" => {
                thread::spawn(move || {
                    relay.tell("Page.handleJavaScriptDialog", json!({ "accept": true }))
                });
            }
            _ => self.traffic().hear(method, &event, &self.main_frame),
        }
    }

    fn role_of(&self, paused: &Value) -> Role {
        match text(&paused["resourceType"]) {
            "Document" if paused["frameId"] == self.main_frame => Role::Page,
            "Document" => Role::Frame,
            "XHR" | "Fetch" if is_stream(text(&paused["request"]["url"])) => Role::Needless,
            "XHR" | "Fetch" | "Preflight" => Role::Data,
            "Script" | "Other" if !text(&paused["request"]["url"]).ends_with("/favicon.ico") => {
                Role::Code
            }
            "Stylesheet" => Role::Style,
            "Image" => Role::Picture,
            _ => Role::Needless,
        }
    }

    fn answer(&self, paused: &Value, role: Role, is_awaited: bool) {
        let answer = match (role, Url::parse(text(&paused["request"]["url"]))) {
            (Role::Picture, _) => {
                let headers = [json!({ "name": "Content-Type", "value": "image/gif" })];
                Some(json!({ "responseCode": 200, "responseHeaders": headers, "body": BLANK_GIF }))
            }
            (Role::Needless, _) | (_, Err(_)) => None,
            // What another site's frame holds is no part of the page.
            (Role::Frame, Ok(address)) if !are_kin(&self.page, &address) => None,
            (_, Ok(address)) => self.fetch(&paused["request"], &address, role),
        };
        if is_awaited {
            self.traffic().leave(text(&paused["networkId"]));
        }
        let method = if answer.is_some() { "Fetch.fulfillRequest" } else { "Fetch.failRequest" };
        let mut params = answer.unwrap_or_else(|| json!({ "errorReason": "BlockedByClient" }));
        params["requestId"] = paused["requestId"].clone();
        self.tell(method, params);
    }

    fn fetch(&self, request: &Value, address: &Url, role: Role) -> Option<Value> {
        let is_reusable = matches!(role, Role::Code | Role::Style);
        if let Some(answer) = self.context.recall(address).filter(|_| is_reusable) {
            return Some(Value::clone(&answer));
        }
        let is_own = role == Role::Page || are_kin(&self.page, address);
        let purpose = Purpose::Part { is_vital: is_own, is_crawled: !is_reusable };
        let (home, session) = (self.home.as_deref(), Some(&*self.session));
        let errand = Errand { purpose, home, reach: self.traffic().reach, session };
        let outgoing = outgoing(request);
        let is_guarded = self.traffic().has_secrets && !outgoing.method.is_safe();
        let leave = if is_guarded { self.session.check_site(address) } else { Ok(()) };
        let result = leave.and_then(|()| self.web.exchange(address.clone(), outgoing, errand));
        let failure = match &result {
            Ok((reply, _)) if reply.status.as_u16() < 400 => None,
            Ok((reply, _)) => Some(FetchError::Status(reply.status)),
            Err(error) => Some(error.clone()),
        };
        if let Some(failure) = failure {
            self.note(failure, address, role, is_own);
        }
        let (mut reply, reach) = result.ok()?;
        if matches!(role, Role::Page | Role::Frame) {
            name_encoding(&mut reply);
        }
        if role == Role::Page {
            self.traffic().reach = reach;
        }
        let answer = described(&reply);
        let is_fleeting = reply.headers.contains_key(header::SET_COOKIE)
            || reply.text(header::CACHE_CONTROL).is_some_and(|it| it.contains("no-store"));
        if is_reusable && reply.status == StatusCode::OK && !is_fleeting {
            self.context.keep(address, &answer, reply.body.len());
        }
        Some(answer)
    }

    fn note(&self, cause: FetchError, address: &Url, role: Role, is_own: bool) {
        let status =
            if let FetchError::Status(status) = cause { Some(status.as_u16()) } else { None };
        // A refusal is an answer that the page's script may expect, unlike a server that has failed.
        let is_forbidden = matches!(cause, FetchError::Forbidden);
        let is_answer =
            is_forbidden || status.is_some_and(|status| status < 500) && !cause.may_pass();
        let part =
            || FetchError::Part(Source::Address(address.clone()).to_string(), cause.clone().into());
        let mut traffic = self.traffic();
        if role == Role::Data && is_own && (is_forbidden || status == Some(403)) {
            traffic.withheld.get_or_insert_with(part);
        }
        match role {
            Role::Page => traffic.failure = Some(cause),
            Role::Data if matches!(cause, FetchError::Leak { .. }) => traffic.mishap = Some(cause),
            Role::Data | Role::Code
                if is_own && !is_answer || matches!(cause, FetchError::UnnamedHost(_)) =>
            {
                traffic.failure.get_or_insert_with(part);
            }
            Role::Data
                if !matches!(status, Some(404 | 410)) && (is_own || traffic.mishap.is_none()) =>
            {
                (traffic.mishap, traffic.is_mishap_own) = (Some(part()), is_own);
            }
            _ => {}
        }
    }

    fn tell(&self, method: &str, params: Value) {
        self.context.pipe.tell(Some(&self.tab), method, params);
    }
}

/// Where a WebSocket fails, libraries fall back on requests that the server holds open.
fn is_stream(address: &str) -> bool {
    const SIGNS: [&str; 6] =
        ["transport=polling", "longpoll", "/sockjs", "/xhr_streaming", "/cometd", "/signalr/"];
    let address = address.to_ascii_lowercase();
    SIGNS.iter().any(|sign| address.contains(sign))
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

fn outgoing(request: &Value) -> Outgoing {
    const OURS: [HeaderName; 3] = [header::ACCEPT_ENCODING, header::CONTENT_LENGTH, header::HOST];
    let stated = request["headers"].as_object().into_iter().flatten();
    let headers =
        stated.filter_map(|(name, value)| Some((name.parse().ok()?, text(value).try_into().ok()?)));
    let headers: HeaderMap = headers.filter(|(name, _)| !OURS.contains(name)).collect();
    let pieces = request["postDataEntries"].as_array().into_iter().flatten();
    let body = pieces.filter_map(|it| BASE64_STANDARD.decode(text(&it["bytes"])).ok()).flatten();
    let method = text(&request["method"]).parse().unwrap_or(Method::GET);
    Outgoing { method, headers, body: body.collect(), ..Outgoing::default() }
}

/// Chromium reads a page that names no encoding as Latin-1, even if it is UTF-8. So it is told how we read it.
fn name_encoding(reply: &mut Reply) {
    let is_bare_html =
        |it: mime::Mime| it.essence_str() == "text/html" && it.get_param(mime::CHARSET).is_none();
    if reply.media_type().is_none_or(is_bare_html)
        && let Ok(page) = Page::parse(&reply.body, &Origin::default())
        && let Ok(value) = format!("text/html; charset={}", page.encoding()).try_into()
    {
        reply.headers.insert(header::CONTENT_TYPE, value);
    }
}

fn described(reply: &Reply) -> Value {
    let headers = reply.headers.iter().filter(|(name, _)| *name != header::TRANSFER_ENCODING);
    let lines = headers.map(|(name, value)| [name.as_ref(), &b": "[..], value.as_bytes()].concat());
    json!({
        "responseCode": reply.status.as_u16(),
        "responsePhrase": reply.status.canonical_reason().unwrap_or("Unknown"),
        "binaryResponseHeaders": BASE64_STANDARD.encode(lines.collect::<Vec<_>>().join(&0)),
        "body": BASE64_STANDARD.encode(&reply.body),
    })
}
