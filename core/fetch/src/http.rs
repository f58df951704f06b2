//! One GET, with its redirects.

use std::{
    error::Error,
    sync::{Arc, OnceLock},
    time::{Duration, Instant},
};

use mime::Mime;
use reqwest::{
    blocking::{Client, ClientBuilder, Response},
    header::{ACCEPT, CONTENT_TYPE, LOCATION},
    redirect::Policy,
};
use url::Url;

use crate::{
    FetchError,
    fetcher::read_up_to,
    hosts::{Hosts, Reach},
    source::{check_scheme, copy_credentials},
};

const MAX_REDIRECTS: usize = 20;
const CONNECT_TIME: Duration = Duration::from_secs(15);
const USER_AGENT: &str =
    concat!("Mozilla/5.0 (compatible; Wrapsmith/", env!("CARGO_PKG_VERSION"), ")");

#[derive(Clone, Copy)]
pub(crate) struct Terms {
    pub accept: &'static str,
    pub reach: Reach,
    /// After decompression.
    pub max_bytes: usize,
    /// For the whole transfer, redirects included.
    pub time: Duration,
}

pub(crate) struct Reply {
    /// After redirects.
    pub address: Url,
    pub media_type: Option<Mime>,
    pub bytes: Vec<u8>,
}

#[derive(Default)]
pub(crate) struct Http {
    pub hosts: Arc<Hosts>,
    /// Made on first use: it starts a thread and loads certificates, which a run over files never needs.
    client: OnceLock<Result<Client, String>>,
    plain_client: OnceLock<Result<Client, String>>,
}

impl Http {
    pub fn get(&self, address: &Url, terms: Terms) -> Result<Reply, FetchError> {
        let deadline = Instant::now() + terms.time;
        let (mut address, mut reach) = (address.clone(), terms.reach);
        for _ in 0..=MAX_REDIRECTS {
            check_scheme(&address)?;
            reach = self.hosts.admit(&address, reach)?;
            let request = self.client(&address)?.get(address.clone()).header(ACCEPT, terms.accept);
            let sent = request.timeout(deadline.saturating_duration_since(Instant::now())).send();
            let response = sent.map_err(|error| explain(&error, terms))?;
            match redirect(&address, &response)? {
                Some(next) => address = next,
                None => return read(address, response, terms),
            }
        }
        Err(FetchError::Redirects(MAX_REDIRECTS))
    }

    /// A machine without certificates, such as a bare container, can still fetch plain `http`.
    fn client(&self, address: &Url) -> Result<&Client, FetchError> {
        let client = match self.client.get_or_init(|| self.build(Client::builder())) {
            Err(_) if address.scheme() == "http" => {
                self.plain_client.get_or_init(|| self.build(Client::builder().tls_certs_only([])))
            }
            client => client,
        };
        client.as_ref().map_err(|cause| FetchError::Connect(cause.clone()))
    }

    fn build(&self, builder: ClientBuilder) -> Result<Client, String> {
        // This fails only if a provider is installed already, which serves as well.
        #[allow(deprecated, reason = "ring lacks post-quantum key exchange, but builds in seconds")]
        let _ = rustls::crypto::ring::default_provider().install_default();
        let builder = builder.user_agent(USER_AGENT).connect_timeout(CONNECT_TIME);
        let builder = builder.redirect(Policy::none()).dns_resolver(self.hosts.clone());
        builder.build().map_err(|error| root_cause(&error).to_string())
    }
}

fn redirect(from: &Url, response: &Response) -> Result<Option<Url>, FetchError> {
    let Some(location) =
        response.headers().get(LOCATION).filter(|_| response.status().is_redirection())
    else {
        return Ok(None);
    };
    Ok(Some(followed(from, from.join(&String::from_utf8_lossy(location.as_bytes()))?)))
}

/// The address `to`, with the credentials of `from` if it is on the same site.
pub(crate) fn followed(from: &Url, mut to: Url) -> Url {
    if to.origin() == from.origin() {
        copy_credentials(Some(from), &mut to);
    }
    to
}

fn read(address: Url, response: Response, terms: Terms) -> Result<Reply, FetchError> {
    if !response.status().is_success() {
        return Err(FetchError::Status(response.status()));
    }
    let media_type =
        response.headers().get(CONTENT_TYPE).and_then(|value| value.to_str().ok()?.parse().ok());
    let bytes = read_up_to(response, 0, terms.max_bytes).map_err(|error| match error {
        FetchError::Io(error) => match error.get_ref().and_then(|inner| inner.downcast_ref()) {
            Some(inner) => explain(inner, terms),
            None => FetchError::Transfer(root_cause(&error).to_string()),
        },
        other => other,
    })?;
    Ok(Reply { address, media_type, bytes })
}

fn explain(error: &reqwest::Error, terms: Terms) -> FetchError {
    let cause = root_cause(error);
    if let Some(FetchError::UnknownHost(host)) = cause.downcast_ref() {
        FetchError::UnknownHost(host.clone())
    } else if error.is_connect() {
        FetchError::Connect(cause.to_string())
    } else if error.is_timeout() {
        FetchError::Timeout(terms.time)
    } else {
        FetchError::Transfer(cause.to_string())
    }
}

fn root_cause<'e>(error: &'e (dyn Error + 'static)) -> &'e (dyn Error + 'static) {
    error.source().map_or(error, root_cause)
}

#[cfg(test)]
mod tests {
    use std::{io::Write, net::TcpListener, thread};

    use super::*;

    const TERMS: Terms = Terms {
        accept: "*/*",
        reach: Reach::Anywhere,
        max_bytes: 1 << 20,
        time: Duration::from_secs(1),
    };

    /// Answers one request with these bytes, and then stalls until the client hangs up.
    fn serve(reply: Vec<u8>) -> Url {
        let server = tiny_http::Server::http("127.0.0.1:0").unwrap();
        let address = format!("http://{}/", server.server_addr()).parse().unwrap();
        thread::spawn(move || {
            let mut socket = server.recv().unwrap().into_writer();
            let _ = socket.write_all(&reply).and(socket.flush());
            thread::sleep(3 * TERMS.time);
        });
        address
    }

    fn failure(http: &Http, address: &Url, terms: Terms) -> String {
        http.get(address, terms).err().unwrap().to_string()
    }

    #[test]
    fn a_stalled_body_times_out() {
        let address = serve(b"HTTP/1.1 200 OK\r\nContent-Length: 99\r\n\r\n<p>".into());
        assert_eq!(
            failure(&Http::default(), &address, TERMS),
            "the server gave no complete answer within 1 seconds"
        );
    }

    #[test]
    fn the_size_limit_counts_bytes_after_decompression() {
        let mut zipper = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
        zipper.write_all(&vec![b' '; 2 << 20]).unwrap();
        let body = zipper.finish().unwrap();
        let head = format!(
            "HTTP/1.1 200 OK\r\nContent-Encoding: gzip\r\nContent-Length: {}\r\n\r\n",
            body.len()
        );
        let address = serve([head.into_bytes(), body].concat());
        assert_eq!(failure(&Http::default(), &address, TERMS), "larger than the limit of 1 MiB");
    }

    #[test]
    fn a_public_page_cannot_lead_to_a_private_address() {
        // Here 127.0.0.1 plays the internet, and 127.0.0.2 the private network.
        let hosts = Arc::new(Hosts::new(|ip| ip.to_string() != "127.0.0.1"));
        let http = Http { hosts, ..Http::default() };
        let private = TcpListener::bind("127.0.0.2:0").unwrap();
        let target = format!("http://{}/", private.local_addr().unwrap());
        let public = serve(
            format!("HTTP/1.1 302 Found\r\nLocation: {target}\r\nContent-Length: 0\r\n\r\n").into(),
        );
        let refusal = "a public page may not lead to the private address 127.0.0.2";
        assert_eq!(failure(&http, &public, TERMS), refusal);
        assert_eq!(
            failure(&http, &target.parse().unwrap(), Terms { reach: Reach::Public, ..TERMS }),
            refusal
        );
        private.set_nonblocking(true).unwrap();
        assert!(private.accept().is_err(), "nothing connected");
    }
}
