//! Any bytes as a web archive, of which every page is read and a link is followed.
#![no_main]

use std::sync::LazyLock;

use wrapsmith_fetch::{Fetcher, Source, Target, WebArchive};
use wrapsmith_fuzz::scratch_file;

static FETCHER: LazyLock<Fetcher> = LazyLock::new(Fetcher::browsing);

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let archive = WebArchive::open(&[scratch_file("fuzz.warc", bytes)]);
    for capture in archive.captures() {
        let _ = (capture.to_string(), capture.address().parse().map(|it| archive.visits(&it)));
        let target = Target::named(Source::Capture(capture), None);
        let Ok(page) = FETCHER.get(&target) else { continue };
        if let Ok(next) = target.follow(&page.landing, "/b") {
            assert!(matches!(next.source(), Source::Capture(_)), "a link has left the archive");
        }
    }
});
