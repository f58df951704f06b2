//! Replies, and the headers that keep a browser from doing more with them than to show them.

use http_body_util::Full;
use hyper::{
    Response, StatusCode,
    body::Bytes,
    header::{self, HeaderValue},
};

pub(crate) type Reply = Response<Full<Bytes>>;

const OWN_POLICY: &str =
    "default-src 'none'; style-src 'unsafe-inline'; form-action 'self'; frame-ancestors 'none'";
/// The owner's stylesheet counts as a script, and may bring styles and pictures.
const XML_POLICY: &str = "script-src 'self'; object-src 'none'; frame-ancestors 'none'";

/// Why there is no output.
#[derive(Clone, Debug)]
pub(crate) struct Refusal {
    pub status: StatusCode,
    pub message: String,
}

impl Refusal {
    pub fn new(status: StatusCode, message: impl ToString) -> Self {
        Self { status, message: message.to_string() }
    }
}

pub(crate) fn reply(status: StatusCode, media_type: &str, body: impl Into<Bytes>) -> Reply {
    let mut reply = Response::new(Full::new(body.into()));
    *reply.status_mut() = status;
    let policy = if media_type.ends_with("xml") { XML_POLICY } else { OWN_POLICY };
    // XML names its own encoding, and a stylesheet may have any.
    let charset = if media_type.ends_with("xml") { "" } else { "; charset=utf-8" };
    let headers = reply.headers_mut();
    let content_type = HeaderValue::try_from(format!("{media_type}{charset}"));
    headers.extend(content_type.map(|it| (header::CONTENT_TYPE, it)));
    let particular = match status {
        StatusCode::SERVICE_UNAVAILABLE => Some((header::RETRY_AFTER, "5")),
        StatusCode::METHOD_NOT_ALLOWED => Some((header::ALLOW, "GET, HEAD")),
        _ => None,
    };
    let common = [
        (header::CACHE_CONTROL, "no-store"),
        (header::CONTENT_SECURITY_POLICY, policy),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    ];
    let fixed = common.into_iter().chain(particular);
    headers.extend(fixed.map(|(name, value)| (name, HeaderValue::from_static(value))));
    reply
}
