//! One GET. Each step of its redirects passes, in turn: the guard on private addresses, robots.txt, the cache, the
//! retries, the host's gate, and the transport.

mod cache;
mod gate;
mod retry;
mod robots;
mod transport;

use std::{
    collections::HashMap,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::Duration,
};

use http::{HeaderMap, HeaderValue, StatusCode, header};
use url::{Origin, Url};

use crate::{
    FetchError, FetchOptions,
    hosts::{Hosts, Reach},
    source::{check_scheme, copy_credentials},
};
use cache::Cache;
use gate::Gate;
use robots::Robots;
use transport::{Reply, Request, Transport};

const MAX_REDIRECTS: usize = 20;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Purpose {
    Page,
    Robots,
    /// A part of a page that a person waits for: tried once, at once.
    Asset {
        max_bytes: usize,
        time: Duration,
    },
}

#[derive(Clone, Copy)]
pub(crate) struct Errand<'a> {
    pub purpose: Purpose,
    /// The site that gets the user's headers and password.
    pub home: Option<&'a Url>,
    pub reach: Reach,
}

pub(crate) struct Arrival {
    /// After redirects.
    pub address: Url,
    /// How far the links of what came may lead.
    pub reach: Reach,
    pub reply: Reply,
}

/// A host, and any port that is not the scheme's own: `http` and `https` share a gate.
type HostKey = (String, Option<u16>);

pub(crate) struct Web {
    pub options: FetchOptions,
    pub hosts: Arc<Hosts>,
    transport: Transport,
    gates: Mutex<HashMap<HostKey, Arc<Gate>>>,
    robots: Mutex<HashMap<Origin, Arc<Robots>>>,
}

impl Web {
    pub fn new(options: FetchOptions) -> Self {
        Self {
            options,
            hosts: Arc::default(),
            transport: Transport::default(),
            gates: Mutex::default(),
            robots: Mutex::default(),
        }
    }

    /// Finds a fault of the options now, and not once for each page.
    pub fn prepare(&self) -> Result<(), FetchError> {
        self.options.proxy.as_ref().map(transport::proxy).transpose()?;
        HeaderValue::from_str(&self.options.user_agent).map_err(|_| FetchError::BadHeader)?;
        self.cache().map_or(Ok(()), |cache| cache.create())
    }

    pub fn get(&self, address: &Url, mut errand: Errand) -> Result<Arrival, FetchError> {
        let mut address = address.clone();
        for _ in 0..=MAX_REDIRECTS {
            check_scheme(&address)?;
            errand.reach = self.hosts.admit(&address, errand.reach)?;
            if errand.purpose == Purpose::Page && self.options.obey_robots {
                self.check_robots(&address, errand)?;
            }
            let request = self.request(address, errand);
            let reply = match (errand.purpose, self.cache()) {
                (Purpose::Asset { .. }, _) => self.send(&request),
                (Purpose::Page, Some(cache)) => {
                    cache.answer(&request, |request| self.persist(request))
                }
                _ => self.persist(&request),
            }?;
            match reply.redirect() {
                Some(location) => address = request.address.join(&location)?,
                None if reply.status.is_success()
                    && reply.status != StatusCode::PARTIAL_CONTENT =>
                {
                    return Ok(Arrival { address: request.address, reach: errand.reach, reply });
                }
                None => return Err(FetchError::Status(reply.status)),
            }
        }
        Err(FetchError::Redirects(MAX_REDIRECTS))
    }

    fn request(&self, mut address: Url, Errand { purpose, home, .. }: Errand) -> Request {
        let mut headers = HeaderMap::new();
        if let Some(home) = home.filter(|home| is_same_site(home, &address)) {
            if !home.username().is_empty() || home.password().is_some() {
                copy_credentials(Some(home), &mut address);
            }
            for own in &self.options.headers {
                headers.append(&own.name, own.value.clone());
            }
        }
        let accept = if purpose == Purpose::Page {
            "text/html,application/xhtml+xml,*/*;q=0.8"
        } else {
            "*/*"
        };
        headers.entry(header::ACCEPT).or_insert(HeaderValue::from_static(accept));
        Request { address, headers, purpose }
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
            .or_insert_with(|| Gate::new(host, &self.options).into())
            .clone()
    }
}

/// The same origin, or its secure twin.
fn is_same_site(home: &Url, address: &Url) -> bool {
    let schemes = (home.scheme(), address.scheme());
    home.host() == address.host()
        && home.port() == address.port()
        && (schemes.0 == schemes.1 || schemes.1 == "https")
}

/// A panic elsewhere leaves none of our locked values half changed.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

#[cfg(test)]
mod tests {
    use std::{net::TcpListener, thread};

    use super::*;
    use crate::{Fetcher, Source, Target};

    #[test]
    fn a_public_page_cannot_lead_to_a_private_address() {
        // Here 127.0.0.2 plays the internet, and 127.0.0.1 the private network.
        let mut fetcher = Fetcher::default();
        fetcher.web.hosts = Arc::new(Hosts::new(|ip| ip.to_string() != "127.0.0.2"));
        let private = TcpListener::bind("127.0.0.1:0").unwrap();
        let port = private.local_addr().unwrap().port();
        let public = tiny_http::Server::http("127.0.0.2:0").unwrap();
        let start = Target::named(
            Source::parse(format!("http://{}/", public.server_addr())).unwrap(),
            None,
        );
        thread::spawn(move || {
            let location: tiny_http::Header =
                format!("Location: http://127.0.0.1:{port}/").parse().unwrap();
            for request in public.incoming_requests() {
                let status = if request.url() == "/" { 200 } else { 302 };
                let _ = request
                    .respond(tiny_http::Response::empty(status).with_header(location.clone()));
            }
        });

        let landing = fetcher.get(&start).unwrap().landing;
        let by_host = |host| format!("http://{host}:{port}/");
        for link in
            ["/redirect".into(), by_host("127.0.0.1"), by_host("0x7f000001"), by_host("localhost")]
        {
            let refusal = fetcher.get(&start.follow(&landing, &link).unwrap()).unwrap_err();
            assert!(matches!(refusal, FetchError::Private(_)), "{link}: {refusal}");
        }
        private.set_nonblocking(true).unwrap();
        assert!(private.accept().is_err(), "nothing connected");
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
