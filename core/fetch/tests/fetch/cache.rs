use std::{fs, path::Path, time::Duration};

use wrapsmith_fetch::Fetcher;

use crate::server::{Server, answer, fetcher};

fn cached(folder: &Path) -> Fetcher {
    fetcher(|options| options.cache = Some(folder.into()))
}

#[test]
fn a_copy_is_used_only_when_the_server_confirms_it() {
    for (validator, condition) in [
        ("ETag: \"v1\"", "if-none-match: \"v1\""),
        (
            "Last-Modified: Mon, 03 Jan 2000 10:00:00 GMT",
            "if-modified-since: mon, 03 jan 2000 10:00:00 gmt",
        ),
    ] {
        let headers =
            [validator, "Cache-Control: max-age=9999", "Content-Type: text/html; charset=latin1"];
        let server = Server::new(move |visit| match visit.earlier {
            0 => answer(200, &headers, "old"),
            1 if visit.head.contains(condition) => answer(304, &[], ""),
            2 => answer(200, &[], "new"),
            _ => answer(404, &[], ""),
        });
        let folder = tempfile::tempdir().unwrap();
        assert_eq!(server.get(&cached(folder.path()), "/"), "old");
        let confirmed = cached(folder.path()).fetch(&server.source("/")).unwrap();
        assert_eq!(
            (&confirmed.bytes[..], confirmed.origin.charset.as_deref()),
            (&b"old"[..], Some("latin1"))
        );
        assert_eq!(server.get(&cached(folder.path()), "/"), "new");
        assert!(server.get(&cached(folder.path()), "/").contains("404"));
    }
}

#[test]
fn a_date_of_the_very_second_of_sending_confirms_nothing() {
    let headers =
        ["Last-Modified: Mon, 03 Jan 2000 10:00:00 GMT", "Date: Mon, 03 Jan 2000 10:00:00 GMT"];
    let server = Server::new(move |visit| match visit.head.contains("if-modified-since") {
        true => answer(304, &[], ""),
        false => answer(200, &headers, visit.earlier.to_string()),
    });
    let folder = tempfile::tempdir().unwrap();
    assert_eq!([(); 2].map(|()| server.get(&cached(folder.path()), "/")), ["0", "1"]);
}

#[test]
fn max_age_spares_the_request_but_not_for_a_damaged_copy_or_another_login() {
    let server = Server::new(|visit| {
        let control =
            if visit.path == "/secret" { "Cache-Control: no-store" } else { "Set-Cookie: id=hush" };
        answer(200, &[control], visit.earlier.to_string())
    });
    let scratch = tempfile::tempdir().unwrap();
    let folder = scratch.path().join("cache");
    let get = |login: &str, path: &str| {
        let fetcher = fetcher(|options| {
            (options.cache, options.max_age) =
                (Some(folder.clone()), Some(Duration::from_secs(3600)));
            options.headers = vec![format!("Cookie: hush-{login}").parse().unwrap()];
        });
        server.get(&fetcher, path)
    };
    assert_eq!(
        [get("a", "/?key=hush"), get("a", "/?key=hush"), get("b", "/?key=hush")],
        ["0", "0", "1"]
    );
    assert_eq!([get("a", "/secret"), get("a", "/secret")], ["0", "1"]);

    for file in fs::read_dir(&folder).unwrap().map(|entry| entry.unwrap().path()) {
        let content = fs::read_to_string(&file).unwrap();
        assert!(!content.contains("hush"), "{content}");
        #[cfg(unix)]
        for path in [&file, &folder] {
            assert_eq!(std::os::unix::fs::MetadataExt::mode(&path.metadata().unwrap()) & 0o077, 0);
        }
        fs::write(file, content + "!").unwrap();
    }
    assert_eq!(get("a", "/?key=hush"), "2");
}
