use std::fs;

use wrapsmith_fetch::{FetchError, Fetcher, Header, Source, Target};

use crate::server::{Server, answer, fetcher};

/// The text at the end of a chain of links, or the error's.
fn follow(fetcher: &Fetcher, start: &Target, links: &[&str]) -> String {
    let end = links
        .iter()
        .try_fold(start.clone(), |page, link| page.follow(&fetcher.get(&page)?.landing, link));
    match end.and_then(|target| fetcher.get(&target)) {
        Ok(document) => String::from_utf8(document.bytes).unwrap(),
        Err(error) => error.to_string(),
    }
}

#[test]
fn headers_and_passwords_stay_with_the_site_that_was_named() {
    let other = Server::new(|visit| answer(200, &[], &visit.head));
    let away = format!("Location: {}/", other.address);
    let home = Server::new(move |visit| match visit.path.as_str() {
        "/away" => answer(302, &[&away], ""),
        _ => answer(200, &[], &visit.head),
    });
    let fetcher = fetcher(|options| {
        (options.obey_robots, options.user_agent) = (true, "Tester".into());
        options.headers = vec!["X-Key: hush".parse().unwrap()];
    });
    let start =
        Target::named(Source::parse(home.address.replace("//", "//ann:pw@")).unwrap(), None);
    let at_home = follow(&fetcher, &start, &[&format!("{}/next", home.address)]);
    assert!(
        at_home.contains("x-key: hush") && at_home.contains("authorization: basic"),
        "{at_home}"
    );
    for link in ["/away", &other.address] {
        assert!(follow(&fetcher, &start, &[link, "/more"]).contains("user-agent: tester"));
    }
    assert!(
        other
            .visits()
            .iter()
            .all(|visit| !visit.head.contains("hush") && !visit.head.contains("authorization"))
    );
}

#[test]
fn a_header_is_one_line_and_not_the_fetchers_own() {
    for text in ["no colon", "Two words: x", "A: b\r\nC: d"] {
        assert!(matches!(text.parse::<Header>(), Err(FetchError::BadHeader)));
    }
    assert!(matches!("Range: bytes=0-9".parse::<Header>(), Err(FetchError::ReservedHeader(_))));
}

#[test]
fn a_proxy_gets_the_requests() {
    let (site, proxy) =
        (Server::new(|_| answer(200, &[], "direct")), Server::new(|_| answer(200, &[], "proxied")));
    let fetcher =
        fetcher(|options| options.proxy = proxy.address.replace("//", "//ann:pw@").parse().ok());
    assert_eq!(site.get(&fetcher, "/a"), "proxied");
    assert_eq!(proxy.paths(), [format!("{}/a", site.address)]);
    assert!(proxy.visits()[0].head.contains("proxy-authorization: basic"));
}

#[test]
fn a_web_page_never_leads_to_a_file() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let server = Server::new(|visit| answer(200, &[], &visit.path));
    let (fetcher, start) = (fetcher(|_| {}), Target::named(server.source("/a/b"), None));
    let path = file.path().to_str().unwrap();
    assert!(follow(&fetcher, &start, &[&format!("file://{path}")]).ends_with("not file:"));
    assert_eq!(follow(&fetcher, &start, &[path]), path);
    assert_eq!(follow(&fetcher, &start, &["c#top"]), "/a/c");
}

#[test]
fn a_saved_page_leads_to_no_file_outside_its_folder() {
    let scratch = tempfile::tempdir().unwrap();
    let folder = scratch.path().join("site");
    fs::create_dir_all(folder.join("hotels")).unwrap();
    for name in [
        "../outside.html",
        "list.html",
        "list.html?page=2",
        "a b.html",
        "hotels/index.html",
        ".env",
    ] {
        fs::write(folder.join(name), name).unwrap();
    }
    let outside = scratch.path().join("outside.html");
    let (fetcher, start) =
        (fetcher(|_| {}), Target::named(Source::File(folder.join("list.html")), None));
    assert_eq!(follow(&fetcher, &start, &["?page=2"]), "list.html?page=2");
    assert_eq!(follow(&fetcher, &start, &["hotels/"]), "hotels/index.html");
    assert_eq!(follow(&fetcher, &start, &["hotels/", "../a%20b.html#top"]), "a b.html");
    assert_eq!(follow(&fetcher, &start, &["gone.html"]), "no such file or folder");

    let refused =
        |link: &str| follow(&fetcher, &start, &[link]) == FetchError::OutsideFolder.to_string();
    for link in [
        "../outside.html",
        "../gone.html",
        "%2e%2e/outside.html",
        "..%2foutside.html",
        ".env",
        outside.to_str().unwrap(),
    ] {
        assert!(refused(link), "{link}");
    }
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink(&outside, folder.join("link.html")).unwrap();
        assert!(refused("link.html"));
    }
}

#[test]
fn a_saved_page_leads_to_a_private_address_only_if_that_is_its_given_base() {
    let server = Server::new(|_| answer(200, &[], "inside"));
    let (fetcher, file) = (fetcher(|_| {}), tempfile::NamedTempFile::new().unwrap());
    let with_base = |base| {
        follow(&fetcher, &Target::named(Source::File(file.path().into()), base), &[&server.address])
    };
    assert!(with_base(None).contains("private address"));
    assert_eq!(server.paths(), [""; 0]);
    let base = server.address.parse().unwrap();
    assert_eq!(with_base(Some(&base)), "inside");
}
