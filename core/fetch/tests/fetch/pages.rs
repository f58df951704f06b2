use std::{io::Write, net::TcpListener};

use flate2::{Compression, write::GzEncoder};
use wrapsmith_fetch::{Document, FetchError, Fetcher, Source};

use crate::{Reply, Site, reply};

fn fetch(source: &str) -> Result<Document, FetchError> {
    Fetcher::browsing().fetch(&Source::parse(source)?)
}

fn failure(source: &str) -> String {
    fetch(source).unwrap_err().to_string()
}

fn redirect(to: &str) -> Reply {
    reply(&[&format!("Location: {to}")], "").with_status_code(302)
}

#[test]
fn follows_redirects_decompresses_and_keeps_the_charset() {
    let site = Site::new(|path| match path {
        "/old" => redirect("new/page"),
        _ => {
            let mut zipper = GzEncoder::new(Vec::new(), Compression::fast());
            zipper.write_all(b"Caf\xE9").unwrap();
            reply(
                &["Content-Encoding: gzip", "Content-Type: text/html; Charset=\"latin1\""],
                zipper.finish().unwrap(),
            )
        }
    });
    let Document { bytes, origin, .. } = fetch(&format!("{}/old", site.address)).unwrap();
    assert_eq!(bytes, b"Caf\xE9");
    assert_eq!(origin.charset.as_deref(), Some("latin1"));
    assert_eq!(origin.address.unwrap().as_str(), format!("{}/new/page", site.address));
}

#[test]
fn credentials_stay_with_their_site() {
    let other = Site::new(|_| reply(&[], "done"));
    let away = format!("{}/away", other.address);
    let site = Site::new(move |path| redirect(if path == "/" { "/next" } else { &away }));
    fetch(&site.address.replace("//", "//ann:pw@")).unwrap();
    assert_eq!(site.requests(), ["/ Basic YW5uOnB3", "/next Basic YW5uOnB3"]);
    assert_eq!(other.requests(), ["/away"]);
}

#[test]
fn a_source_is_shown_without_secrets() {
    let source = Source::parse("https://ann:pw@shop.example/list?q=a%20b&API_key=7").unwrap();
    assert_eq!(source.to_string(), "https://shop.example/list?q=a%20b");
}

#[test]
fn failures_name_their_cause() {
    let scratch = tempfile::NamedTempFile::new().unwrap();
    let local = format!("file://{}", scratch.path().display());
    assert!(fetch(&local).is_ok());
    let site = Site::new(move |path| match path {
        "/loop" => redirect("/loop"),
        "/local" => redirect(&local),
        _ => reply(&[], "").with_status_code(404),
    });
    assert_eq!(failure(&site.address), "the server answered with HTTP status 404 Not Found");
    assert_eq!(
        failure(&format!("{}/loop", site.address)),
        "the server redirected more than 20 times"
    );
    assert_eq!(
        failure(&format!("{}/local", site.address)),
        "only http and https addresses can be fetched, not file:"
    );
    assert!(failure(&site.address.replace("http", "ftp")).contains("not ftp:"));
    assert_eq!(failure("http://"), "not a valid address: empty host");
    assert_eq!(failure("no-such-page.html"), "no such file or folder");

    let closed = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    assert!(
        failure(&format!("http://{closed}"))
            .starts_with("cannot connect to the server: Connection refused")
    );
}
