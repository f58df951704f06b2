//! Any bytes as a watch file, beside a small wrapper, a DTD and a mapping.
#![no_main]

use std::{path::PathBuf, sync::LazyLock};

use wrapsmith_fuzz::scratch_file;
use wrapsmith_watch::Watch;

static BESIDE: LazyLock<[PathBuf; 3]> = LazyLock::new(|| {
    let dtd =
        "<!ELEMENT l (i*)> <!ELEMENT i (a, b?)> <!ELEMENT a (#PCDATA)> <!ELEMENT b (#PCDATA)>";
    [
        scratch_file("d", dtd),
        scratch_file("w", "schema 'd'\nparam p = '1'\nstart 'page'\nl { i in li { a = . } }"),
        scratch_file("m", "l { i in /* { a = b } }"),
    ]
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    // Its paths must stay in the scratch folder.
    let text: Vec<u8> = bytes.iter().copied().filter(|byte| *byte != 0).collect();
    if !text.windows(2).any(|pair| matches!(pair, b"'/" | b"\"/" | b"..")) {
        LazyLock::force(&BESIDE);
        let _ = Watch::open(&scratch_file("fuzz.watch", bytes)).map_err(|it| it.to_string());
    }
});
