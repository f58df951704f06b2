use wrapsmith_page::{Origin, Page, PageError};

fn read(bytes: &[u8], charset: Option<&str>) -> String {
    Page::parse(bytes, &Origin { address: None, charset: charset.map(Into::into) })
        .unwrap()
        .root()
        .text()
}

#[test]
fn meta_counts_whatever_the_order_of_its_attributes() {
    let page =
        b"<meta content=\"text/html; charset=windows-1252\" http-equiv=\"Content-Type\"><p>Caf\xe9";
    assert_eq!(read(page, None), "Café");
}

#[test]
fn the_mark_outranks_the_header_and_the_header_outranks_meta() {
    assert_eq!(read("\u{feff}<p>Café".as_bytes(), Some("ISO-8859-1")), "Café");
    assert_eq!(read(b"<meta charset=utf-8><p>Caf\xe9", Some("ISO-8859-1")), "Café");
    let utf16: Vec<u8> = "\u{feff}<p>Café".encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(read(&utf16, None), "Café");
}

#[test]
fn only_the_first_known_meta_counts() {
    let late = [
        b"<!--".as_slice(),
        &[b' '; 3000],
        b"--><meta charset=koi8-r><meta charset=utf-8>\xde\xc1\xca",
    ]
    .concat();
    assert_eq!(read(&late, None), "чай");
    assert_eq!(
        read("<link charset=koi8-r><meta charset=nonsense><p>Café".as_bytes(), None),
        "Café"
    );
    assert_eq!(read("<meta charset=utf-16><p>Café".as_bytes(), None), "Café");
}

#[test]
fn an_undeclared_encoding_is_detected() {
    let text = "Гостиница стоит на берегу реки, недалеко от вокзала.";
    assert_eq!(read(&encoding_rs::WINDOWS_1251.encode(text).0, None), text);
    assert_eq!(read(text.as_bytes(), None), text);
    assert_eq!(read(&"Café é".as_bytes()[..7], None), "Café \u{fffd}");
}

#[test]
fn binary_files_are_refused_and_stray_controls_are_not() {
    let refusal = |bytes: &[u8]| Page::parse(bytes, &Origin::default()).err();
    assert_eq!(refusal(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\x01"), Some(PageError::Binary));
    assert_eq!(refusal(b"%PDF-1.7\n"), Some(PageError::Pdf));
    assert_eq!(refusal(b"<p>one\x1atwo"), None);
}
