//! What a fetcher writes into a web archive.

use std::{
    fs,
    io::Read,
    path::{Path, PathBuf},
};

use flate2::bufread::GzDecoder;
use tempfile::tempdir;
use wrapsmith_fetch::{
    Answer::{Moved, Page, Unchanged},
    Fetcher, Recorder, Seen, Source, Target,
};

use crate::server::{Server, answer, fetcher, gzip};

fn recording(folder: &Path) -> Fetcher {
    fetcher(|options| options.warc = Some(Recorder::new(folder)))
}

fn files(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let mut files: Vec<_> = paths.filter(|path| path.extension().unwrap() == "gz").collect();
    files.sort();
    files
}

/// Each gzip member but those that describe a file, the earliest first.
fn records(folder: &Path) -> Vec<String> {
    let mut records = Vec::new();
    for bytes in files(folder).into_iter().map(|file| fs::read(file).unwrap()) {
        let mut rest = &bytes[..];
        while !rest.is_empty() {
            GzDecoder::new(&mut rest).read_to_string(records.push_mut(String::new())).unwrap();
        }
    }
    records.retain(|record| field(record, "WARC-Type") != "warcinfo");
    records.sort_by_key(|record| field(record, "WARC-Date").to_owned());
    records
}

fn field<'r>(record: &'r str, name: &str) -> &'r str {
    record.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(": ")).unwrap_or_default()
}

/// The type of each record, or the profile of a revisit.
fn kinds(folder: &Path) -> String {
    let kind = |record: String| match field(&record, "WARC-Profile").rsplit_once('/') {
        Some((_, profile)) => profile.to_owned(),
        None => field(&record, "WARC-Type").into(),
    };
    records(folder).into_iter().map(kind).collect::<Vec<_>>().join(" ")
}

fn tagged_server() -> Server {
    Server::new(|visit| match visit.head.contains("if-none-match: \"1\"") {
        true => answer(304, &[], ""),
        false => answer(200, &["ETag: \"1\""], "<p>Teapot"),
    })
}

#[test]
fn headers_are_true_to_the_stored_body() {
    let server = Server::new(|_| answer(200, &["Content-Encoding: gzip"], gzip(b"<p>Teapot")));
    let folder = tempdir().unwrap();
    server.get(&recording(folder.path()), "/a|b?c[]=1#top");
    let [record] = &records(folder.path())[..] else { panic!("one record") };
    assert_eq!(field(record, "WARC-Target-URI"), format!("{}/a%7Cb?c%5B%5D=1", server.address));
    assert!(
        record.ends_with("HTTP/1.1 200 OK\r\ncontent-length: 9\r\n\r\n<p>Teapot\r\n\r\n"),
        "{record}"
    );
}

#[test]
fn robots_redirects_and_failures_are_kept() {
    let server = Server::new(|visit| match &*visit.path {
        "/robots.txt" => answer(200, &[], "User-agent: *\nAllow: /"),
        "/old" => answer(301, &["Location: /new"], ""),
        _ => answer(500, &[], "Sorry"),
    });
    let folder = tempdir().unwrap();
    let warc = Some(Recorder::new(folder.path()));
    server.get(&fetcher(|it| (it.warc, it.obey_robots, it.retries) = (warc, true, 0)), "/old");
    let records = records(folder.path());
    let statuses = records.iter().map(|it| &it.split_once("HTTP/1.1 ").unwrap().1[..3]);
    assert_eq!(statuses.collect::<Vec<_>>(), ["200", "301", "500"]);
    assert_eq!(field(&records[1], "location"), "/new");
}

#[test]
fn an_unchanged_page_is_a_revisit_as_long_as_its_original_is_there() {
    let server = Server::new(|visit| answer(200, &[], if visit.earlier == 2 { "B" } else { "A" }));
    let folder = tempdir().unwrap();
    (0..4).for_each(|_| drop(server.get(&recording(folder.path()), "/")));
    let revisit = "identical-payload-digest";
    assert_eq!(kinds(folder.path()), format!("response {revisit} response {revisit}"));
    let records = records(folder.path());
    assert_eq!(field(&records[3], "WARC-Refers-To"), field(&records[0], "WARC-Record-ID"));
    assert_eq!(field(&records[3], "WARC-Refers-To-Date"), field(&records[0], "WARC-Date"));

    let standing = recording(folder.path());
    server.get(&standing, "/");
    files(folder.path()).into_iter().for_each(|file| fs::remove_file(file).unwrap());
    server.get(&standing, "/");
    assert_eq!(kinds(folder.path()), "response");
}

#[test]
fn a_confirmed_copy_is_stored_once() {
    let (server, cache, folder) = (tagged_server(), tempdir().unwrap(), tempdir().unwrap());
    for warc in [None, Some(&folder), Some(&folder)] {
        let warc = warc.map(|it| Recorder::new(it.path()));
        let fetcher = fetcher(|it| (it.cache, it.warc) = (Some(cache.path().into()), warc));
        assert_eq!(server.get(&fetcher, "/"), "<p>Teapot");
    }
    assert_eq!(kinds(folder.path()), "response server-not-modified");
    assert!(records(folder.path())[0].contains("200 OK"));
}

#[test]
fn a_refresh_is_a_revisit_on_any_machine() {
    let (server, here, there) = (tagged_server(), tempdir().unwrap(), tempdir().unwrap());
    let target = Target::named(server.source("/"), None);
    let unrecorded = fetcher(|_| {}).refresh(&target, None, &|_| true).unwrap();
    let first = recording(here.path()).refresh(&target, Some(&unrecorded.seen), &|_| true).unwrap();
    assert!(matches!(first.answer, Page(page, _) if page.bytes == b"<p>Teapot"));

    let stored: Seen = serde_json::from_value(serde_json::to_value(first.seen).unwrap()).unwrap();
    let second = recording(there.path()).refresh(&target, Some(&stored), &|_| true).unwrap();
    assert!(matches!(second.answer, Unchanged) && second.seen == stored);
    assert_eq!([kinds(here.path()), kinds(there.path())], ["response", "server-not-modified"]);
}

#[test]
fn a_refresh_that_is_led_elsewhere_takes_the_whole_page() {
    let server = Server::new(|visit| match &*visit.path {
        "/" => answer(302, &[&format!("Location: /{}", visit.earlier)], ""),
        _ if visit.head.contains("if-modified-since") => answer(304, &[], ""),
        path => answer(200, &["Last-Modified: Mon, 01 Jan 2024 00:00:00 GMT"], path),
    });
    let (fetcher, target) = (fetcher(|_| {}), Target::named(server.source("/"), None));
    let first = fetcher.refresh(&target, None, &|_| true).unwrap();
    assert!(matches!(
        fetcher.refresh(&target, Some(&first.seen), &|_| true).unwrap().answer,
        Page(..)
    ));
    let stopped = fetcher.refresh(&target, None, &|_| false).unwrap();
    assert!(matches!(stopped.answer, Moved(to) if !server.paths().contains(&to.path().into())));
}

#[test]
fn no_credential_is_written_down() {
    let server = Server::new(|visit| match visit.path.starts_with("/old") {
        true => answer(302, &["Location: /?apikey=k-1234&token=2", "Set-Cookie: id=crumb"], ""),
        false => answer(
            200,
            &["X-Auth-Token: given"],
            "sesame-0123456789 jar-0123456789 k-1234 en-GB,en;q=0.9",
        ),
    });
    let folder = tempdir().unwrap();
    let fetcher = fetcher(|options| {
        let headers = [
            "Authorization: Bearer sesame-0123456789",
            "Cookie: a=jar-0123456789",
            "Accept-Language: en-GB,en;q=0.9",
        ];
        options.headers = headers.map(|header| header.parse().unwrap()).into();
        options.warc = Some(Recorder::new(folder.path()));
    });
    let address = server.address.replace("//", "//ann:hunter22@") + "/old?apikey=k-1234";
    fetcher.fetch(&Source::parse(address).unwrap()).unwrap();
    let all = records(folder.path()).concat();
    for secret in ["sesame", "jar-", "k-1234", "hunter22", "ann:", "crumb", "given"] {
        assert!(!all.contains(secret), "{secret} is in {all}");
    }
    assert!(all.contains("/?token=2\r\n") && all.contains("HIDDEN en-GB,en;q=0.9"), "{all}");
}

#[test]
fn files_roll_by_size() {
    let (server, folder) = (Server::new(|visit| answer(200, &[], &visit.path)), tempdir().unwrap());
    let mut recorder = Recorder::new(folder.path());
    recorder.max_file_bytes = 2000;
    let fetcher = fetcher(|options| options.warc = Some(recorder));
    (0..12).for_each(|page| drop(server.get(&fetcher, &format!("/{page}"))));
    let sizes: Vec<_> =
        files(folder.path()).iter().map(|it| it.metadata().unwrap().len()).collect();
    assert!((2..12).contains(&sizes.len()) && sizes.iter().all(|size| *size <= 2000), "{sizes:?}");
    assert_eq!(records(folder.path()).len(), 12);
}
