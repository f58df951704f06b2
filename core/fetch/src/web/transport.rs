//! One request and its reply, over connections that are kept.

use std::{
    error::Error,
    io::{self, BufRead, BufReader, Read},
    sync::{Arc, OnceLock},
    time::{Duration, SystemTime},
};

use http::{HeaderMap, HeaderName, Method, StatusCode, Version, header};
use mime::Mime;
use percent_encoding::{CONTROLS, percent_encode};
use reqwest::{
    Proxy,
    blocking::{Client, ClientBuilder, Response},
    redirect::Policy,
};
use url::Url;

use super::{Purpose, coding, pace::Paced, robots};
use crate::{FetchError, FetchOptions, hosts::Hosts};

/// A redirect's or an error's body is read up to this size, only so that its connection can be used again.
const MAX_IGNORED_BYTES: u64 = 64 << 10;

#[derive(Clone)]
pub(super) struct Request {
    pub method: Method,
    pub address: Url,
    pub headers: HeaderMap,
    pub body: Vec<u8>,
    pub purpose: Purpose,
}

pub(crate) struct Reply {
    pub status: StatusCode,
    pub headers: HeaderMap,
    /// Decompressed. Empty unless the status is a success, or a browser has asked.
    pub body: Vec<u8>,
    /// Whether only the closing of the connection told where the body ends.
    pub(super) is_unframed: bool,
}

pub(crate) fn media_type(headers: &HeaderMap) -> Option<Mime> {
    // Blanks before a `;` and empty parameters are allowed, but the parser refuses them.
    let parts = headers.get(header::CONTENT_TYPE)?.to_str().ok()?.split(';').map(str::trim);
    parts.filter(|part| !part.is_empty()).collect::<Vec<_>>().join(";").parse().ok()
}

impl Reply {
    pub fn media_type(&self) -> Option<Mime> {
        media_type(&self.headers)
    }

    /// Whether it is all that was asked for.
    pub(super) fn is_answer(&self, is_conditional: bool) -> bool {
        self.status.is_success() && self.status != StatusCode::PARTIAL_CONTENT
            || is_conditional && self.status == StatusCode::NOT_MODIFIED
    }

    pub fn redirect(&self) -> Option<String> {
        let leads_on = self.status.is_redirection() && self.status != StatusCode::NOT_MODIFIED;
        let location = self.headers.get(header::LOCATION).filter(|_| leads_on)?;
        // Its bytes go back to the server as they came, whatever their encoding.
        Some(percent_encode(location.as_bytes(), CONTROLS).to_string())
    }

    pub fn text(&self, name: HeaderName) -> Option<&str> {
        self.headers.get(name)?.to_str().ok()
    }

    pub fn date(&self, name: HeaderName) -> Option<SystemTime> {
        httpdate::parse_http_date(self.text(name)?).ok()
    }
}

/// The clients are made on first use: one starts a thread and loads certificates, which a run over files never needs.
#[derive(Default)]
pub(super) struct Transport {
    client: OnceLock<Result<Client, FetchError>>,
    plain_client: OnceLock<Result<Client, FetchError>>,
}

impl Transport {
    pub fn send(
        &self,
        request: &Request,
        options: &FetchOptions,
        hosts: &Arc<Hosts>,
    ) -> Result<Reply, FetchError> {
        let client = self.client(&request.address, options, hosts)?;
        let builder = client.request(request.method.clone(), request.address.clone());
        let mut builder = builder
            .headers(request.headers.clone())
            .header(header::ACCEPT_ENCODING, coding::ACCEPTED);
        if !request.method.is_safe() {
            builder = builder.body(request.body.clone());
        }
        let (builder, max_bytes) = match request.purpose {
            Purpose::Page | Purpose::Login | Purpose::Part { .. } => (builder, options.max_bytes),
            Purpose::Robots => (builder, robots::MAX_BYTES),
            Purpose::Asset { max_bytes, time } => (builder.timeout(time), max_bytes),
        };
        let mut response = builder.send().map_err(|error| explain(&error, options.timeout))?;
        let (status, is_unframed) = (response.status(), is_unframed(&response));
        let mut headers = std::mem::take(response.headers_mut());
        if !status.is_success() && !matches!(request.purpose, Purpose::Part { .. }) {
            let _ = read(response, &mut headers, MAX_IGNORED_BYTES, options.timeout);
            return Ok(Reply { status, headers, body: Vec::new(), is_unframed: false });
        }
        let body = read(response, &mut headers, max_bytes as u64 + 1, options.timeout)?;
        if body.len() > max_bytes && request.purpose != Purpose::Robots {
            return Err(FetchError::TooLarge(max_bytes));
        }
        Ok(Reply { status, headers, body, is_unframed })
    }

    /// A machine without certificates, such as a bare container, can still fetch plain `http`.
    fn client(
        &self,
        address: &Url,
        options: &FetchOptions,
        hosts: &Arc<Hosts>,
    ) -> Result<&Client, FetchError> {
        let client = match self.client.get_or_init(|| build(Client::builder(), options, hosts)) {
            Err(_) if address.scheme() == "http" => self
                .plain_client
                .get_or_init(|| build(Client::builder().tls_certs_only([]), options, hosts)),
            client => client,
        };
        client.as_ref().map_err(Clone::clone)
    }
}

fn build(
    builder: ClientBuilder,
    options: &FetchOptions,
    hosts: &Arc<Hosts>,
) -> Result<Client, FetchError> {
    let mut builder = builder.user_agent(&options.user_agent).timeout(options.timeout);
    if let Some(address) = &options.proxy {
        builder = builder.proxy(proxy(address)?);
    }
    let builder = builder.redirect(Policy::none()).dns_resolver(hosts.clone());
    builder.build().map_err(|error| FetchError::Insecure(root_cause(&error).to_string()))
}

pub(super) fn proxy(address: &Url) -> Result<Proxy, FetchError> {
    let is_known = matches!(address.scheme(), "http" | "https" | "socks5" | "socks5h");
    Proxy::all(address.clone()).ok().filter(|_| is_known).ok_or(FetchError::BadProxy)
}

fn is_unframed(response: &Response) -> bool {
    let has = |name| response.headers().contains_key(name);
    response.version() < Version::HTTP_2
        && !has(header::CONTENT_LENGTH)
        && !has(header::TRANSFER_ENCODING)
}

/// Decompresses, and reads at most `limit` bytes.
fn read(
    response: Response,
    headers: &mut HeaderMap,
    limit: u64,
    timeout: Duration,
) -> Result<Vec<u8>, FetchError> {
    const MAX_RESERVED: u64 = 4 << 20;
    let mut body =
        Vec::with_capacity(response.content_length().unwrap_or(0).min(MAX_RESERVED) as usize);
    let mut wire = BufReader::new(Paced::new(response, timeout));
    let result = coding::decoded(headers, Box::new(&mut wire))
        .and_then(|decoded| decoded.take(limit).read_to_end(&mut body));
    // A connection is used again only once its reply has been read to the end.
    match result.and_then(|_| wire.fill_buf().map(drop)) {
        Ok(()) => Ok(body),
        Err(_) if let Some(refusal) = wire.get_mut().refusal.take() => Err(refusal),
        Err(error) => Err(match error.get_ref().and_then(|inner| inner.downcast_ref()) {
            Some(inner) => explain(inner, timeout),
            None => error
                .downcast()
                .unwrap_or_else(|other| FetchError::Transfer(root_cause(&other).to_string())),
        }),
    }
}

fn explain(error: &reqwest::Error, timeout: Duration) -> FetchError {
    let cause = root_cause(error);
    if let Some(FetchError::UnknownHost(host)) = cause.downcast_ref() {
        FetchError::UnknownHost(host.clone())
    } else if error.is_connect() && cause.is::<rustls::Error>() {
        FetchError::Insecure(cause.to_string())
    } else if error.is_connect() {
        FetchError::Connect(cause.to_string())
    } else if error.is_timeout() {
        FetchError::Timeout(timeout)
    } else {
        FetchError::Transfer(cause.to_string())
    }
}

fn root_cause<'e>(error: &'e (dyn Error + 'static)) -> &'e (dyn Error + 'static) {
    // The `source` of an `io::Error` skips the error that it wraps.
    let wrapped = error.downcast_ref::<io::Error>().and_then(io::Error::get_ref);
    wrapped.map(|inner| inner as &dyn Error).or(error.source()).map_or(error, root_cause)
}
