//! Sitemaps as sitemaps.org has them: XML, an index of others, or an address on each line.

use std::io::Read;

use flate2::read::MultiGzDecoder;
use jiff::{Timestamp, civil::Date, tz::TimeZone};
use quick_xml::{Reader, escape::unescape, events::Event};

/// The protocol allows 50 MB.
pub const MAX_SITEMAP_BYTES: usize = 64 << 20;

#[derive(Debug, Default, PartialEq)]
pub struct Sitemap {
    /// Whether the entries are sitemaps themselves.
    pub is_index: bool,
    pub entries: Vec<Entry>,
}

#[derive(Debug, Default, PartialEq)]
pub struct Entry {
    pub address: String,
    pub changed: Option<Timestamp>,
}

impl Sitemap {
    /// `None` for anything that is no sitemap. One that is damaged is an error, as pages would be missed.
    pub fn read(bytes: &[u8]) -> Result<Option<Self>, String> {
        let mut unpacked = Vec::new();
        if bytes.starts_with(b"\x1f\x8b") {
            let mut reader = MultiGzDecoder::new(bytes).take(MAX_SITEMAP_BYTES as u64 + 1);
            reader
                .read_to_end(&mut unpacked)
                .map_err(|cause| format!("its gzip is damaged: {cause}"))?;
        }
        let bytes = if unpacked.is_empty() { bytes } else { &unpacked };
        if bytes.len() > MAX_SITEMAP_BYTES {
            return Err(format!("it is larger than the limit of {} MiB", MAX_SITEMAP_BYTES >> 20));
        }
        let (text, ..) = encoding_rs::UTF_8.decode(bytes);
        if text.trim_start().starts_with('<') {
            of_xml(text.trim_start())
        } else {
            Ok(of_lines(&text))
        }
    }
}

/// Of a table, the first column. Titles, headings and comments are passed over.
fn of_lines(text: &str) -> Option<Sitemap> {
    let cells = text.split(['\n', '\r']).filter_map(|line| line.split_whitespace().next());
    let addresses = cells
        .map(|cell| cell.strip_prefix('"').and_then(|it| it.split('"').next()).unwrap_or(cell));
    let is_address = |text: &&str| {
        text.get(..4).is_some_and(|it| it.eq_ignore_ascii_case("http")) && text.contains("://")
    };
    let entry = |address: &str| Entry {
        address: address.trim_end_matches([',', ';']).into(),
        changed: None,
    };
    let entries: Vec<_> = addresses.filter(is_address).map(entry).collect();
    (!entries.is_empty()).then_some(Sitemap { is_index: false, entries })
}

fn of_xml(xml: &str) -> Result<Option<Sitemap>, String> {
    let (mut reader, mut sitemap) = (Reader::from_str(xml), Sitemap::default());
    reader.config_mut().allow_dangling_amp = true;
    let (mut depth, mut entry) = (0, Entry::default());
    let damaged = |cause: &dyn std::fmt::Display| format!("its XML is damaged: {cause}");
    loop {
        match (reader.read_event(), depth) {
            (Ok(Event::Start(root) | Event::Empty(root)), 0) => {
                sitemap.is_index = match root.local_name().as_ref() {
                    "urlset" => false,
                    "sitemapindex" => true,
                    _ => return Ok(None),
                };
                if xml[..reader.buffer_position() as usize].ends_with("/>") {
                    return Ok(Some(sitemap));
                }
                depth = 1;
            }
            (Ok(Event::Eof) | Err(_), 0) => return Ok(None),
            (Ok(Event::Start(_)), 1) => depth = 2,
            // A picture's or a translation's `loc` lies deeper, and is passed over with its parent.
            (Ok(Event::Start(tag)), _) => {
                let span = reader.read_to_end(tag.name()).map_err(|cause| damaged(&cause))?;
                let text =
                    xml.get(span.start as usize..span.end as usize).unwrap_or_default().trim();
                match tag.local_name().as_ref() {
                    "loc" => entry.address = content(text),
                    "lastmod" => entry.changed = time(&content(text)),
                    _ => {}
                }
            }
            (Ok(Event::End(_)), 2) => {
                sitemap
                    .entries
                    .extend(Some(std::mem::take(&mut entry)).filter(|it| !it.address.is_empty()));
                depth = 1;
            }
            (Ok(Event::End(_)), _) => return Ok(Some(sitemap)),
            (Ok(Event::Eof), _) => return Err(damaged(&"it is cut short")),
            (Err(cause), _) => return Err(damaged(&cause)),
            (Ok(_), _) => {}
        }
    }
}

/// Many sites leave the `&` of an address unescaped.
fn content(text: &str) -> String {
    match text.strip_prefix("<![CDATA[").and_then(|text| text.strip_suffix("]]>")) {
        Some(data) => data.trim().into(),
        None => unescape(text).unwrap_or(text.into()).into(),
    }
}

fn time(text: &str) -> Option<Timestamp> {
    let midnight =
        || Some(text.parse::<Date>().ok()?.to_zoned_datetime(TimeZone::UTC).ok()?.timestamp());
    text.parse().ok().or_else(midnight)
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use super::*;

    const MAP: &str = r#"<?xml version="1.0"?>
        <urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9" xmlns:image="urn:image">
          <url><image:image><image:loc>https://s.example/1.jpg</image:loc></image:image>
            <loc> https://s.example/?a=1&amp;b=2 </loc><lastmod>2027-01-02</lastmod></url>
          <url><loc><![CDATA[https://s.example/2]]></loc><lastmod>2027-01-02T10:00+01:00</lastmod></url>
          <url><loc>https://s.example/?c=1&d=2</loc><lastmod>soon</lastmod></url>
        </urlset>"#;

    fn entries(bytes: &[u8]) -> Vec<String> {
        let line = |it: Entry| {
            format!("{} {}", it.address, it.changed.map(|it| it.to_string()).unwrap_or_default())
        };
        Sitemap::read(bytes).unwrap().unwrap().entries.into_iter().map(line).collect()
    }

    #[test]
    fn reads_xml_plain_in_gzip_and_in_utf_16() {
        let expected = [
            "https://s.example/?a=1&b=2 2027-01-02T00:00:00Z",
            "https://s.example/2 2027-01-02T09:00:00Z",
            "https://s.example/?c=1&d=2 ",
        ];
        let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
        gzip.write_all(MAP.as_bytes()).unwrap();
        let utf_16 = format!("\u{FEFF}{MAP}").encode_utf16().flat_map(u16::to_le_bytes).collect();
        for bytes in [MAP.into(), gzip.finish().unwrap(), utf_16] {
            assert_eq!(entries(&bytes), expected);
        }
    }

    #[test]
    fn reads_a_list_as_people_save_it() {
        let list = "\u{FEFF}Shops\r\n\r\n\"https://a.example/x,y\",1\r\n  HTTP://b.example/;;\r\n# https://c.example/";
        assert_eq!(entries(list.as_bytes()), ["https://a.example/x,y ", "HTTP://b.example/ "]);
    }

    #[test]
    fn a_page_is_no_sitemap_and_half_of_one_is_an_error() {
        assert_eq!(Sitemap::read(b"<!doctype html><html><p>Not found"), Ok(None));
        assert_eq!(Sitemap::read(b"<urlset/>"), Ok(Some(Sitemap::default())));
        assert!(
            Sitemap::read(&MAP.as_bytes()[..MAP.len() - 12]).unwrap_err().contains("cut short")
        );
    }
}
