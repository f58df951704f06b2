//! Notices as an Atom feed (RFC 4287).

use std::path::Path;

use jiff::Timestamp;
use wrapsmith_schema::Element;

use super::Notice;
use crate::{file::write_file, versions::digest, xml};

/// A slip in the feed's name must not cost another file.
pub fn write(path: &Path, document: &str) -> Result<(), String> {
    let old = std::fs::read(path).unwrap_or_default();
    if !old.is_empty() && !String::from_utf8_lossy(&old).contains("<id>urn:wrapsmith:") {
        return Err(format!("{} is no feed of Wrapsmith's, and stays as it is", path.display()));
    }
    write_file(path, document).map_err(|cause| cause.to_string())
}

/// `notices` are newest first.
pub fn document(store: &str, file: &str, notices: &[Notice], now: Timestamp) -> String {
    let updated = notices.iter().map(|notice| notice.time.clone()).max();
    let head = [
        Element::with_text("id", format!("urn:wrapsmith:{store}-feed-{:016x}", digest(file))),
        Element::with_text(
            "title",
            Path::new(file).file_stem().unwrap_or_default().to_string_lossy(),
        ),
        Element::with_text("updated", updated.unwrap_or_else(|| now.to_string())),
        xml::element::<&str>("author", [], [Element::with_text("name", "Wrapsmith")]),
    ];
    let namespace = [("xmlns", "http://www.w3.org/2005/Atom".to_owned())];
    xml::document(&xml::element(
        "feed",
        namespace,
        head.into_iter().chain(notices.iter().map(entry)),
    ))
}

fn entry(notice: &Notice) -> Element {
    // Readers collapse the lines of plain text. In XHTML, the page's text is still only text.
    let namespace = [("xmlns", "http://www.w3.org/1999/xhtml".to_owned())];
    let lines = xml::element("div", namespace, [Element::with_text("pre", notice.text())]);
    let parts = [
        Element::with_text("id", format!("urn:wrapsmith:{}", notice.id)),
        Element::with_text("title", notice.subject()),
        Element::with_text("updated", &notice.time),
        xml::element("content", [("type", "xhtml".to_owned())], [lines]),
    ];
    xml::element::<&str>("entry", [], parts)
}
