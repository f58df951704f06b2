use wrapsmith_fetch::{Document, FetchError, Fetcher, Source};

use crate::server::{Answer, Server, answer, dead_address, gzip};

fn fetch(source: &str) -> Result<Document, FetchError> {
    Fetcher::browsing().fetch(&Source::parse(source)?)
}

fn failure(source: &str) -> String {
    fetch(source).unwrap_err().to_string()
}

fn redirect(to: &str) -> Answer {
    answer(302, &[&format!("Location: {to}")], "")
}

#[test]
fn follows_redirects_decompresses_and_keeps_the_charset() {
    let site = Server::new(|visit| match visit.path.as_str() {
        "/old" => redirect("new/page"),
        _ => answer(
            200,
            &["Content-Encoding: gzip", "Content-Type: text/html; Charset=\"latin1\""],
            gzip(b"Caf\xE9"),
        ),
    });
    let Document { bytes, origin, .. } = fetch(&format!("{}/old", site.address)).unwrap();
    assert_eq!(bytes, b"Caf\xE9");
    assert_eq!(origin.charset.as_deref(), Some("latin1"));
    assert_eq!(origin.address.unwrap().as_str(), format!("{}/new/page", site.address));
}

#[test]
fn credentials_stay_with_their_site() {
    let other = Server::new(|_| answer(200, &[], "done"));
    let away = format!("{}/away", other.address);
    let site = Server::new(move |visit| redirect(if visit.path == "/" { "/next" } else { &away }));
    fetch(&site.address.replace("//", "//ann:pw@")).unwrap();
    let have = |server: &Server, header| {
        server.visits().iter().map(|it| it.head.contains(header)).collect::<Vec<_>>()
    };
    assert_eq!(have(&site, "authorization: basic yw5uonb3"), [true, true]);
    assert_eq!(have(&other, "authorization"), [false]);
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
    let site = Server::new(move |visit| match visit.path.as_str() {
        "/loop" => redirect("/loop"),
        "/local" => redirect(&local),
        _ => answer(404, &[], ""),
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

    assert!(
        failure(&dead_address()).starts_with("cannot connect to the server: Connection refused")
    );
}

#[test]
fn a_content_coding_is_undone_however_it_is_named() {
    let fetched = |coding: &str, body: Vec<u8>| {
        let header = format!("Content-Encoding: {coding}");
        Server::new(move |_| answer(200, &[&header], &body)).get(&Fetcher::browsing(), "/")
    };
    let zipped = gzip(b"Tea");
    let bare = zipped[10..zipped.len() - 8].to_vec();
    let zlib = [&b"\x78\x9C"[..], &bare, b"\x02\x2A\x01\x1B"].concat();
    let cases = [
        ("GZIP", zipped.clone()),
        ("x-gzip", zipped.clone()),
        ("gzip, gzip", gzip(&zipped)),
        ("gzip", [gzip(b"Te"), gzip(b"a")].concat()),
        ("gzip", [&zipped[..], b"\n<!-- 3 ms -->"].concat()),
        ("br", b"\x0B\x01\x80Tea\x03".into()),
        ("deflate", zlib),
        ("deflate", bare),
        ("UTF-8", "Tea".into()),
    ];
    for (coding, body) in cases {
        assert_eq!(fetched(coding, body), "Tea", "{coding}");
    }
    assert!(fetched("x-gzip", zipped[..14].into()).starts_with("the transfer failed"));
    assert!(fetched("br", b"\x0B\x01\x80Te".into()).starts_with("the transfer failed"));
    assert!(fetched("zstd", zipped).starts_with("the server compressed the page with zstd"));
}

#[test]
fn a_charset_is_found_in_each_spelling_that_the_standard_allows() {
    for media_type in ["text/html ; charset=koi8-r", "text/html;;charset=koi8-r;"] {
        let site = Server::new(move |_| answer(200, &[&format!("Content-Type: {media_type}")], ""));
        let charset = fetch(&site.address).unwrap().origin.charset;
        assert_eq!(charset.as_deref(), Some("koi8-r"), "{media_type}");
    }
}

#[test]
fn a_redirect_keeps_the_bytes_of_its_address_and_status_304_is_none() {
    let site = Server::new(|visit| match visit.path.as_str() {
        "/" => Answer::Close(b"HTTP/1.0 301 X\r\nLocation: /caf\xE9\r\n\r\n".into()),
        _ => answer(304, &["Location: /elsewhere"], ""),
    });
    assert!(failure(&site.address).contains("304"));
    assert_eq!(site.paths(), ["/", "/caf%E9"]);
}
