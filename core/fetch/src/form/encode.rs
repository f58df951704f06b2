//! From a filled form to a request: the standard's entry list and its three encodings.

use encoding_rs::{Encoding, UTF_8};
use url::{Url, form_urlencoded::byte_serialize};
use wrapsmith_page::Node;

use super::{
    Form, FormError,
    control::{Kind, is_option_disabled, option_value},
};

pub(crate) struct Submission {
    pub address: Url,
    /// The content type and the body of a POST.
    pub post: Option<(String, Vec<u8>)>,
}

struct Entry {
    name: String,
    value: String,
    /// A file input, with no file chosen.
    is_file: bool,
}

impl Form<'_> {
    pub(crate) fn submission(&self) -> Result<Submission, FormError> {
        let form = self.element.ok_or(FormError::NeedsScript)?;
        let submits = |node| self.controls.iter().any(|it| it.node == node && it.submits());
        let filled = || self.filled.iter().map(|&at| &self.controls[at]);
        if !self.submitter.is_none_or(submits) || filled().any(|it| it.name().is_empty()) {
            return Err(FormError::NeedsScript);
        }
        let setting = |name: &str| {
            let own = self.submitter.and_then(|it| it.attribute(&format!("form{name}")));
            own.or(form.attribute(name)).unwrap_or_default()
        };
        let page = form.page();
        let address = match setting("action").trim() {
            "" => page.address().cloned(),
            action => Url::parse(&page.resolve(action)).ok(),
        };
        let address = address.filter(|it| matches!(it.scheme(), "http" | "https"));
        let mut address = address.ok_or(FormError::NeedsScript)?;
        address.set_fragment(None);
        let encoding = encoding_of(form);
        let entries = self.entries(encoding);
        match setting("method").to_ascii_lowercase().as_str() {
            "post" => {
                let post = body(&entries, &setting("enctype").to_ascii_lowercase(), encoding);
                Ok(Submission { address, post: Some(post) })
            }
            "dialog" => Err(FormError::NeedsScript),
            _ if filled().any(|it| it.kind == Kind::Password) => Err(FormError::PasswordInAddress),
            _ => {
                address.set_query(Some(&url_encoded(&entries, encoding)));
                Ok(Submission { address, post: None })
            }
        }
    }

    fn entries(&self, encoding: &'static Encoding) -> Vec<Entry> {
        let mut entries = Vec::new();
        for control in &self.controls {
            let is_idle_button = control.is_button() && Some(control.node) != self.submitter;
            let name = control.name();
            if control.is_disabled()
                || is_idle_button
                || name.is_empty() && control.kind != Kind::Image
            {
                continue;
            }
            let mut add = |name: &str, value: &str| {
                let is_file = control.kind == Kind::File;
                entries.push(Entry { name: with_crlf(name), value: with_crlf(value), is_file });
            };
            match control.kind {
                Kind::Image if name.is_empty() => ["x", "y"].iter().for_each(|it| add(it, "0")),
                Kind::Image => ["x", "y"].iter().for_each(|it| add(&format!("{name}.{it}"), "0")),
                Kind::Checkbox | Kind::Radio if !control.is_checked => {}
                Kind::Select => {
                    let chosen = control.chosen.iter().filter(|it| !is_option_disabled(**it));
                    chosen.for_each(|option| add(name, &option_value(*option)));
                }
                Kind::File => add(name, ""),
                Kind::Hidden if name.eq_ignore_ascii_case("_charset_") => {
                    add(name, encoding.name())
                }
                _ => add(name, &control.value),
            }
            let takes_direction =
                matches!(control.kind, Kind::Text | Kind::Password | Kind::Hidden);
            if let Some(name) = control.node.attribute("dirname").filter(|_| takes_direction) {
                add(name, direction(control.node));
            }
        }
        entries
    }
}

fn direction(control: Node<'_>) -> &'static str {
    let stated = control.self_and_ancestors().find_map(|it| it.attribute("dir"));
    if stated.is_some_and(|it| it.eq_ignore_ascii_case("rtl")) { "rtl" } else { "ltr" }
}

fn encoding_of(form: Node<'_>) -> &'static Encoding {
    let labels = form.attribute("accept-charset").unwrap_or(form.page().encoding());
    let mut labels = labels.split(|c: char| c.is_ascii_whitespace() || c == ',');
    labels.find_map(|it| Encoding::for_label(it.as_bytes())).unwrap_or(UTF_8).output_encoding()
}

fn with_crlf(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n").replace('\n', "\r\n")
}

fn url_encoded(entries: &[Entry], encoding: &'static Encoding) -> String {
    let encoded = |text: &str| byte_serialize(&encoding.encode(text).0).collect::<String>();
    let pairs = entries.iter().map(|it| format!("{}={}", encoded(&it.name), encoded(&it.value)));
    pairs.collect::<Vec<_>>().join("&")
}

fn body(entries: &[Entry], enctype: &str, encoding: &'static Encoding) -> (String, Vec<u8>) {
    let (media_type, text) = match enctype {
        "multipart/form-data" => {
            let random: String = std::iter::repeat_with(fastrand::alphanumeric).take(24).collect();
            let boundary = format!("----FormBoundary{random}");
            let parts: String = entries.iter().map(|entry| part(entry, &boundary)).collect();
            (format!("{enctype}; boundary={boundary}"), format!("{parts}--{boundary}--\r\n"))
        }
        "text/plain" => {
            let lines = entries.iter().map(|it| format!("{}={}\r\n", it.name, it.value));
            (enctype.into(), lines.collect())
        }
        _ => ("application/x-www-form-urlencoded".into(), url_encoded(entries, encoding)),
    };
    (media_type, encoding.encode(&text).0.into_owned())
}

fn part(Entry { name, value, is_file }: &Entry, boundary: &str) -> String {
    let name = name.replace('\n', "%0A").replace('\r', "%0D").replace('"', "%22");
    let file =
        if *is_file { "; filename=\"\"\r\nContent-Type: application/octet-stream" } else { "" };
    format!(
        "--{boundary}\r\nContent-Disposition: form-data; name=\"{name}\"{file}\r\n\r\n{value}\r\n"
    )
}
