//! What a request asks for, and whether it is meant for this server.

use hyper::{
    Method, StatusCode,
    header::{ACCEPT, HOST},
    http::{request::Parts, uri::Authority},
};
use wrapsmith_script::Params;

use crate::reply::Refusal;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Shape {
    Xml,
    Json,
    Csv,
    Table,
}

impl Shape {
    /// Each with its extension and its media type.
    pub const ALL: [(Self, &str, &str); 4] = [
        (Self::Xml, "xml", "application/xml"),
        (Self::Json, "json", "application/json"),
        (Self::Csv, "csv", "text/csv"),
        (Self::Table, "html", "text/html"),
    ];

    pub fn of_extension(extension: &str) -> Option<Self> {
        Self::ALL.iter().find(|it| it.1 == extension).map(|it| it.0)
    }

    /// The first of those that the caller likes best, or else XML.
    pub fn preferred_by(head: &Parts) -> Self {
        let liked = |range: &str| {
            let mut parts = range.split(';').map(str::trim);
            let media_type = parts.next()?;
            let (shape, ..) = Self::ALL.iter().find(|it| it.2.eq_ignore_ascii_case(media_type))?;
            let weight = parts.find_map(|it| it.strip_prefix("q=")?.parse().ok()).unwrap_or(1_f32);
            (weight > 0.0).then_some((*shape, weight))
        };
        let ranges = header(head, ACCEPT.as_str()).rsplit(',');
        ranges.filter_map(liked).max_by(|a, b| a.1.total_cmp(&b.1)).map_or(Self::Xml, |it| it.0)
    }

    pub fn media_type(self) -> &'static str {
        Self::ALL[self as usize].2
    }
}

fn header<'h>(head: &'h Parts, name: &str) -> &'h str {
    head.headers.get(name).and_then(|value| value.to_str().ok()).unwrap_or_default()
}

/// A web page can send a visitor's browser here: under a name of the page's own that it has pointed
/// at this machine, to read the reply, or as one of its pictures, to start runs.
pub(crate) fn admit(head: &Parts, names: &[String]) -> Result<(), Refusal> {
    let authority = header(head, HOST.as_str()).parse::<Authority>().ok();
    let host = authority.as_ref().map_or("", Authority::host).to_ascii_lowercase();
    let is_address = host.trim_matches(['[', ']']).parse::<std::net::IpAddr>().is_ok();
    if !is_address && host != "localhost" && !names.iter().any(|it| it.eq_ignore_ascii_case(&host))
    {
        let message =
            format!("this server does not go by the name \"{host}\"; --name gives it one");
        return Err(Refusal::new(StatusCode::MISDIRECTED_REQUEST, message));
    }
    let is_foreign = matches!(header(head, "sec-fetch-site"), "cross-site" | "same-site");
    if is_foreign && header(head, "sec-fetch-dest") != "document" {
        let message = "another site's page may link to this server, but not load from it";
        return Err(Refusal::new(StatusCode::FORBIDDEN, message));
    }
    if !matches!(head.method, Method::GET | Method::HEAD) {
        return Err(Refusal::new(StatusCode::METHOD_NOT_ALLOWED, "ask with GET"));
    }
    Ok(())
}

pub(crate) fn params(head: &Parts) -> Result<Params, Refusal> {
    let query = head.uri.query().unwrap_or_default();
    let refusal = |message: String| Err(Refusal::new(StatusCode::BAD_REQUEST, message));
    if percent_encoding::percent_decode_str(query).decode_utf8().is_err() {
        return refusal("the query is not in UTF-8".into());
    }
    let mut params = Params::new();
    for (name, value) in url::form_urlencoded::parse(query.as_bytes()) {
        if params.insert(name.to_string(), value.into()).is_some() {
            return refusal(format!("the parameter `{name}` is given twice"));
        }
    }
    Ok(params)
}
