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

#[test]
fn accents_join_their_letters() {
    let text = |html: &str| read(html.as_bytes(), None);
    assert_eq!(text("<p>Cafe\u{301}/Bar, Zu&#x308;rich"), "Caf\u{e9}/Bar, Z\u{fc}rich");
    assert_eq!(text("<p>\u{438}\u{306} \u{1112}\u{1161}\u{11ab}"), "\u{439} \u{d55c}");
    assert_eq!(text(r#"{"name": "Cafe\u0301"}"#), "Caf\u{e9}");
    assert_eq!(text("<p>\u{fa19}\u{304b}\u{3099}"), "\u{fa19}\u{304c}");
    let page = crate::page(r#"<script>a = {"name": "Cafe\u0301"}</script>"#);
    assert_eq!(page.json().unwrap()[0].text(), "Caf\u{e9}");
}

#[test]
fn what_goes_back_to_the_site_keeps_its_spelling() {
    let html = "<a href=% data-a='img/%.png' data-b='https://a.example/a % b' onclick=go('/%') title=%></a>\
                <select name=%><option value=%>%<option>%</select>";
    let page = crate::page(&html.replace('%', "e\u{301}"));
    let nodes = page.root().descendants().flat_map(|node| node.attributes().chain([node]));
    let changed: Vec<_> =
        nodes.filter(|it| it.value().contains('\u{e9}')).map(|it| it.location()).collect();
    assert_eq!(changed, ["/html/body/a/@title", "/html/body/select/option[1]/text()"]);
}
