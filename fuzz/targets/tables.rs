//! Any bytes as a table of parameters, or, if they start with `<`, as a record in a store's history.
#![no_main]

#[allow(dead_code)]
#[path = "../../core/watch/src/xml.rs"]
mod xml;

use std::sync::LazyLock;

use wrapsmith_engine::Wrapper;
use wrapsmith_fuzz::scratch_file;

/// Stands in for that of the crate which `xml` is private to.
pub struct Error;

impl Error {
    fn damaged(_: impl ToString) -> Self {
        Self
    }
}

static WRAPPER: LazyLock<Wrapper> = LazyLock::new(|| {
    let script = "param town\nparam check-in = '1'\nall { town = $town }";
    Wrapper::open(&scratch_file("fuzz.wrap", script)).unwrap()
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if !bytes.starts_with(b"<") {
        let _ = WRAPPER.read_params(&scratch_file("fuzz.csv", bytes)).map_err(|it| it.to_string());
    } else if let Ok(element) = xml::parse(&String::from_utf8_lossy(bytes)) {
        let _ = xml::tree([&element]);
        let text = String::from_utf8_lossy(bytes);
        let line = xml::line(&wrapsmith_schema::Element::with_text("a", text));
        assert!(xml::parse(&line).is_ok_and(|again| xml::line(&again) == line), "{line}");
    }
});
