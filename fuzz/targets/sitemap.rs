//! Any bytes as a sitemap.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(Some(sitemap)) = wrapsmith_crawl::Sitemap::read(bytes) {
        assert!(sitemap.entries.iter().all(|entry| !entry.address.is_empty()));
    }
});
