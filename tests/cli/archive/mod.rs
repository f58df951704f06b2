//! Web archives: ours as others read them, theirs as we do, and runs over them.

mod choosing;
mod filling;
mod keeping;
mod peers;
mod reading;

use std::io::Write;

use flate2::{Compression, write::GzEncoder};
use wrapsmith_tests::{Finished, Scratch};

use crate::SHOP_DTD;

/// Nothing may be asked of it: its name is reserved, and leads nowhere.
const SITE: &str = "http://shop.invalid";

const TOUR_RULES: &str = "next //a[@rel='next']
shop {
  item in //li {
    name = b
    follow a/@href { price = //i }
  }
}
";

/// Adds a project `tour`, which goes through a list and to the page of each item.
fn add_tour(scratch: &Scratch, start: &str) {
    scratch
        .write("tour/schema.dtd", SHOP_DTD)
        .write("tour/wrapper.wrap", format!("{start}\n{TOUR_RULES}"));
}

/// A page for `tour`.
fn list_page(names: &str, next: Option<&str>) -> String {
    let items = names
        .split(' ')
        .map(|name| format!("<li><b>{name}</b><a href='/item/{name}'>More</a></li>"));
    let next = next.map(|link| format!("<a rel=next href='{link}'>Next</a>"));
    items.chain(next).collect()
}

/// As in "mug=4 jug=7".
fn prices(finished: &Finished) -> String {
    let text = |it: &serde_json::Value| it.as_str().unwrap_or("?").to_owned();
    let line = |record: &serde_json::Value| {
        format!("{}={}", text(&record["name"]), text(&record["price"]))
    };
    finished.json().as_array().unwrap().iter().map(line).collect::<Vec<_>>().join(" ")
}

/// `time` is a day of January 2027 and a time, as in `04T09:00:00`.
fn record(kind: &str, path: &str, time: &str, fields: &str, block: impl AsRef<[u8]>) -> Vec<u8> {
    let (block, length) = (block.as_ref(), block.as_ref().len());
    let head = format!(
        "WARC/1.1\r\nWARC-Type: {kind}\r\nWARC-Target-URI: {SITE}{path}\r\nWARC-Date: 2027-01-{time}Z\r\n\
         {fields}Content-Length: {length}\r\n\r\n"
    );
    [head.as_bytes(), block, b"\r\n\r\n"].concat()
}

fn reply(path: &str, time: &str, head: &str, body: impl AsRef<[u8]>) -> Vec<u8> {
    let head = format!("HTTP/1.1 {}\r\n\r\n", head.replace('\n', "\r\n"));
    record("response", path, time, "", [head.as_bytes(), body.as_ref()].concat())
}

fn page(path: &str, time: &str, html: impl AsRef<[u8]>) -> Vec<u8> {
    reply(path, time, "200 OK\nContent-Type: text/html", html)
}

fn gzip(bytes: impl AsRef<[u8]>) -> Vec<u8> {
    let mut packer = GzEncoder::new(Vec::new(), Compression::fast());
    packer.write_all(bytes.as_ref()).unwrap();
    packer.finish().unwrap()
}

fn chunked(bytes: &[u8]) -> Vec<u8> {
    let chunk = |it: &[u8]| [format!("{:x}\r\n", it.len()).as_bytes(), it, b"\r\n"].concat();
    bytes.chunks(11).chain([&[][..]]).flat_map(chunk).collect()
}
