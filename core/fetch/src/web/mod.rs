//! One request. Each step of its redirects passes, in turn: the guard on private addresses, robots.txt, the cache, the
//! retries, the host's gate, and the transport.

mod cache;
pub(crate) mod coding;
mod gate;
mod pace;
mod recording;
mod retry;
mod robots;
mod robots_text;
pub(crate) mod rota;
mod transport;

use std::{
    cell::Cell,
    collections::HashMap,
    sync::{Arc, Mutex},
    time::Duration,
};

use http::{HeaderMap, HeaderValue, Method, StatusCode, header};
use url::{Origin, Position, Url};

use crate::{
    Bounds, FetchError, FetchOptions, Header, Recorder, Session, Target,
    hosts::{Hosts, Reach},
    session::cookies::Jar,
    source::{check_scheme, copy_credentials},
    threads::lock,
};
use cache::Cache;
use gate::Gate;
use robots::Robots;
pub(crate) use transport::{Reply, media_type};
use transport::{Request, Transport};

const MAX_REDIRECTS: usize = 20;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Purpose {
    Page,
    /// A form with secrets in it.
    Login,
    /// What a page in the browser asks for. Only a vital part is asked for again. robots.txt is about pages and
    /// data, not the scripts and stylesheets that show them.
    Part {
        is_vital: bool,
        is_crawled: bool,
    },
    Robots,
    /// A part of a page that a person waits for: tried once, at once.
    Asset {
        max_bytes: usize,
        time: Duration,
    },
}

impl Purpose {
    fn is_crawling(self) -> bool {
        matches!(self, Self::Page | Self::Login | Self::Part { is_crawled: true, .. })
    }
}

/// What is sent besides the address. The default is a plain GET.
#[derive(Clone, Default)]
pub(crate) struct Outgoing {
    pub method: Method,
    pub headers: HeaderMap,
    pub body: Vec<u8>,
    /// The caller knows the earlier copy: it takes status 304, and has the page recorded itself.
    pub is_refresh: bool,
}

impl Outgoing {
    fn into_get(mut self) -> Self {
        self.headers.remove(header::CONTENT_TYPE);
        self.headers.remove(header::ORIGIN);
        Self { method: Method::GET, body: Vec::new(), ..self }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Errand<'a> {
    pub purpose: Purpose,
    /// The site that gets the user's headers and password.
    pub home: Option<&'a Url>,
    pub reach: Reach,
    pub session: Option<&'a Session>,
}

impl<'a> Errand<'a> {
    pub fn to(target: &'a Target, purpose: Purpose) -> Self {
        let (home, session) = (target.home.as_deref(), target.ticket.session.as_deref());
        Self { purpose, home, reach: target.reach, session }
    }
}

pub(crate) struct Arrival {
    /// After redirects.
    pub address: Url,
    /// How far the links of what came may lead.
    pub reach: Reach,
    pub reply: Reply,
}

/// One that may be followed.
pub struct Redirect<'a> {
    pub to: &'a Url,
    /// How many have been followed on the way to it.
    pub earlier: usize,
    pub is_permanent: bool,
    /// Whether it or one of those has set a cookie.
    pub has_cookies: bool,
}

/// A host, and any port that is not the scheme's own: `http` and `https` share a gate.
type HostKey = (String, Option<u16>);

pub(crate) struct Web {
    pub options: FetchOptions,
    pub hosts: Arc<Hosts>,
    transport: Transport,
    gates: Arc<Mutex<HashMap<HostKey, Arc<Gate>>>>,
    robots: Arc<Mutex<HashMap<Origin, Arc<Robots>>>>,
    pub bounds: Option<Arc<Bounds>>,
}

impl Web {
    pub fn new(options: FetchOptions) -> Self {
        Self {
            options,
            hosts: Arc::default(),
            transport: Transport::default(),
            gates: Arc::default(),
            robots: Arc::default(),
            bounds: None,
        }
    }

    pub fn within(&self, bounds: Arc<Bounds>) -> Self {
        let (gates, robots) = (self.gates.clone(), self.robots.clone());
        Self { gates, robots, bounds: Some(bounds), ..Self::new(self.options.clone()) }
    }

    /// Finds a fault of the options now, and not once for each page.
    pub fn prepare(&self) -> Result<(), FetchError> {
        self.options.proxy.as_ref().map(transport::proxy).transpose()?;
        HeaderValue::from_str(&self.options.user_agent).map_err(|_| FetchError::BadHeader)?;
        self.options.warc.iter().try_for_each(Recorder::prepare)?;
        self.cache().map_or(Ok(()), |cache| cache.create())
    }

    pub fn get(&self, address: &Url, errand: Errand) -> Result<Arrival, FetchError> {
        self.ask(address, Outgoing::default(), errand)
    }

    /// Follows redirects. Without a session, cookies last as long as they do.
    pub fn ask(
        &self,
        address: &Url,
        outgoing: Outgoing,
        errand: Errand,
    ) -> Result<Arrival, FetchError> {
        self.ask_as_far_as(address, outgoing, errand, &|_| true)
    }

    /// A redirect that `follows` refuses is the reply, and its target the address.
    pub fn ask_as_far_as(
        &self,
        address: &Url,
        mut outgoing: Outgoing,
        mut errand: Errand,
        follows: &dyn Fn(&Redirect) -> bool,
    ) -> Result<Arrival, FetchError> {
        let (mut address, passing) = (address.clone(), Jar::default());
        let jar = errand.session.map_or(&passing, |session| &session.jar);
        let mut has_cookies = false;
        for earlier in 0..=MAX_REDIRECTS {
            if let (Purpose::Login, Some(session)) = (errand.purpose, errand.session) {
                session.check_site(&address)?;
            }
            let mut step = outgoing.clone();
            step.headers.extend(jar.header_for(&address).map(|value| (header::COOKIE, value)));
            let reply;
            (reply, errand.reach) = self.exchange(address.clone(), step, errand)?;
            jar.take_from(&reply.headers, &address);
            let Some(location) = reply.redirect() else {
                if !reply.is_answer(outgoing.is_refresh) {
                    return Err(FetchError::Status(reply.status));
                }
                return Ok(Arrival { address, reach: errand.reach, reply });
            };
            let next = address.join(&location)?;
            has_cookies |= reply.headers.contains_key(header::SET_COOKIE);
            let is_permanent = matches!(reply.status.as_u16(), 301 | 308);
            if !follows(&Redirect { to: &next, earlier, is_permanent, has_cookies }) {
                return Ok(Arrival { address: next, reach: errand.reach, reply });
            }
            if next.origin() != address.origin() {
                outgoing.headers.remove(header::REFERER);
            }
            address = next;
            if !matches!(reply.status.as_u16(), 307 | 308) {
                outgoing = outgoing.into_get();
                if errand.purpose == Purpose::Login {
                    errand.purpose = Purpose::Page;
                }
            }
        }
        Err(FetchError::Redirects(MAX_REDIRECTS))
    }

    /// One request and its reply, whatever its status, with how far that may lead.
    pub fn exchange(
        &self,
        address: Url,
        outgoing: Outgoing,
        mut errand: Errand,
    ) -> Result<(Reply, Reach), FetchError> {
        check_scheme(&address)?;
        self.bounds.iter().try_for_each(|bounds| bounds.admit_address(&address))?;
        if let Some(session) = errand.session {
            let mut parts = vec![address[Position::BeforePath..].as_bytes(), &outgoing.body];
            parts.extend(outgoing.headers.values().map(HeaderValue::as_bytes));
            session.check(&address, &parts)?;
        }
        errand.reach = self.hosts.admit(&address, errand.reach)?;
        if errand.purpose.is_crawling() && self.options.obey_robots {
            self.check_robots(&address, errand)?;
        }
        let is_anonymous =
            errand.session.is_none() && !outgoing.headers.contains_key(header::COOKIE);
        let (is_refresh, is_confirmed) = (outgoing.is_refresh, Cell::new(false));
        let request = self.request(address, outgoing, errand);
        let reply = match (errand.purpose, self.cache().filter(|_| is_anonymous && !is_refresh)) {
            (Purpose::Asset { .. }, _) => self.send(&request),
            (Purpose::Page, Some(cache)) if request.method == Method::GET => {
                let note = |it: &Reply| is_confirmed.set(it.status == StatusCode::NOT_MODIFIED);
                cache.answer(&request, |request| self.persist(request).inspect(note))
            }
            _ => self.persist(&request),
        };
        if !(is_refresh && reply.as_ref().is_ok_and(|it| it.is_answer(true))) {
            self.record(&request, errand, &reply, is_confirmed.get())?;
        }
        Ok((reply?, errand.reach))
    }

    fn request(&self, mut address: Url, outgoing: Outgoing, errand: Errand) -> Request {
        let (Outgoing { method, mut headers, body, .. }, purpose) = (outgoing, errand.purpose);
        if let Some(home) = errand.home.filter(|home| is_same_site(home, &address)) {
            if !home.username().is_empty() || home.password().is_some() {
                copy_credentials(Some(home), &mut address);
            }
            add_own_headers(&mut headers, &self.options.headers);
        }
        let accept = match purpose {
            Purpose::Page | Purpose::Login => "text/html,application/xhtml+xml,*/*;q=0.8",
            _ => "*/*",
        };
        headers.entry(header::ACCEPT).or_insert(HeaderValue::from_static(accept));
        Request { method, address, headers, body, purpose }
    }

    fn send(&self, request: &Request) -> Result<Reply, FetchError> {
        self.transport.send(request, &self.options, &self.hosts)
    }

    fn cache(&self) -> Option<Cache<'_>> {
        Some(Cache { folder: self.options.cache.as_deref()?, options: &self.options })
    }

    fn gate(&self, address: &Url) -> Arc<Gate> {
        let host = address.host_str().unwrap_or_default();
        let mut gates = lock(&self.gates);
        gates
            .entry((host.into(), address.port()))
            .or_insert_with(|| Gate::new(host, address.port(), &self.options).into())
            .clone()
    }
}

/// The user's headers take the place of others, but their cookies join the site's.
fn add_own_headers(headers: &mut HeaderMap, own: &[Header]) {
    let kept = headers.remove(header::COOKIE);
    own.iter().for_each(|header| drop(headers.remove(&header.name)));
    own.iter().for_each(|header| _ = headers.append(&header.name, header.value.clone()));
    if let Some(kept) = kept {
        let given = headers.get_all(header::COOKIE).into_iter();
        let all: Vec<_> = [&kept].into_iter().chain(given).map(HeaderValue::as_bytes).collect();
        let joined = HeaderValue::from_bytes(&all.join(&b"; "[..])).unwrap_or(kept);
        headers.insert(header::COOKIE, joined);
    }
}

/// The same origin, or its secure twin.
pub(crate) fn is_same_site(home: &Url, address: &Url) -> bool {
    let schemes = (home.scheme(), address.scheme());
    home.host() == address.host()
        && home.port() == address.port()
        && (schemes.0 == schemes.1 || schemes.1 == "https")
}

#[cfg(test)]
mod tests {
    use wrapsmith_tests::{Server, answer};

    use super::*;
    use crate::{Fetcher, Source};

    #[test]
    fn a_public_page_cannot_lead_to_a_private_address() {
        // Here 127.0.0.2 plays the internet, and 127.0.0.1 the private network.
        let mut fetcher = Fetcher::default();
        Arc::get_mut(&mut fetcher.web).unwrap().hosts =
            Arc::new(Hosts::new(|ip| ip.to_string() != "127.0.0.2"));
        let private = Server::new(|_| answer(200, &[], ""));
        let port = private.address.rsplit(':').next().unwrap();
        let location = format!("Location: {}", private.address);
        let public = Server::on("127.0.0.2", move |visit| {
            answer(if visit.path == "/" { 200 } else { 302 }, &[&location], "")
        });
        let start = Target::named(Source::parse(&public.address).unwrap(), None);

        let landing = fetcher.get(&start).unwrap().landing;
        let by_host = |host| format!("http://{host}:{port}/");
        for link in
            ["/redirect".into(), by_host("127.0.0.1"), by_host("0x7f000001"), by_host("localhost")]
        {
            let refusal = fetcher.get(&start.follow(&landing, &link).unwrap()).unwrap_err();
            assert!(matches!(refusal, FetchError::Private(_)), "{link}: {refusal}");
        }
        assert!(private.paths().is_empty());
    }

    #[test]
    fn a_site_includes_its_secure_twin_only() {
        let same =
            |home: &str, to: &str| is_same_site(&home.parse().unwrap(), &to.parse().unwrap());
        assert!(same("http://a.example/x", "https://a.example/y"));
        assert!(!same("https://a.example/", "http://a.example/"));
        assert!(!same("https://a.example/", "https://www.a.example/"));
        assert!(!same("https://a.example/", "https://a.example:8443/"));
    }
}
