//! Pages that other tools misread, from their bytes to the output.

use serde_json::{Value, json};
use wrapsmith_tests::{Scratch, Server};

use crate::{SHOP_DTD, SHOP_RULES, names, shop, shop_page, utf16};

/// A project `values` that lists what `rule` finds.
fn listing(rule: &str) -> Scratch {
    let scratch = Scratch::default();
    scratch.write("values/schema.dtd", "<!ELEMENT list (value*)> <!ELEMENT value (#PCDATA)>");
    scratch.write("values/wrapper.wrap", format!("list {{\n value = {rule}\n}}"));
    scratch
}

fn values(rule: &str, page: impl AsRef<[u8]>) -> Value {
    listing(rule).write("page.html", page).wrapsmith("run values page.html -f json").done().json()
        [0]["value"]
        .take()
}

fn served_values(content_type: &'static str, page: &'static [u8]) -> Value {
    let site = Server::of_pages(move |_| Some((content_type, page.into())));
    listing("//p").wrapsmith(&format!("run values {} -f json", site.address)).done().json()[0]["value"].take()
}

#[test]
fn a_path_copied_from_a_browser_finds_the_implied_tbody() {
    assert_eq!(values("//table/tbody/tr/td", "<table><tr><td>4</table>"), json!(["4"]));
}

#[test]
fn unclosed_items_are_three_items() {
    assert_eq!(values("//li", "<ul><li>Ash<div><li>Elm<li>Fir</ul>"), json!(["Ash", "Elm", "Fir"]));
}

#[test]
fn the_meta_charset_counts_whatever_the_order_of_its_attributes() {
    let page =
        b"<meta content=\"text/html; charset=windows-1252\" http-equiv=\"Content-Type\"><p>Caf\xE9";
    assert_eq!(values("//p", page), json!(["Café"]));
    assert_eq!(served_values("text/html", page), json!(["Café"]));
}

#[test]
fn a_byte_order_mark_beats_the_header() {
    assert_eq!(
        served_values("text/html; charset=ISO-8859-1", "\u{FEFF}<p>Café".as_bytes()),
        json!(["Café"])
    );
}

#[test]
fn the_header_beats_the_meta_charset() {
    assert_eq!(
        served_values("text/html; charset=koi8-r", b"<meta charset=utf-8><p>\xDE\xC1\xCA"),
        json!(["чай"])
    );
}

#[test]
fn a_line_break_parts_words() {
    assert_eq!(
        values("//td", "<table><tr><td>12 Mill Lane<br>Leeds</td></table>"),
        json!(["12 Mill Lane Leeds"])
    );
}

#[test]
fn scripts_and_styles_are_not_text() {
    assert_eq!(
        values("//p", "<p>Teapot<script>track(7)</script><style>p{}</style></p>"),
        json!(["Teapot"])
    );
}

#[test]
fn spanning_cells_count_in_each_row_and_column() {
    let scratch = shop();
    let rules =
        "shop {\n item in //tr[td] {\n name = column('Town')\n price = td[column('Price')]\n }\n}";
    let page = "<table><tr><th>Town<th colspan=2>Open<th>Price\
                <tr><td rowspan=2>Leeds<td>9<td>17<td>£4<tr><td>10<td>16<td>£5</table>";
    let found = scratch
        .write("shop/wrapper.wrap", rules)
        .write("page.html", page)
        .wrapsmith("run shop page.html -f json");
    assert_eq!(
        found.done().json(),
        json!([{"name": "Leeds", "price": "£4"}, {"name": "Leeds", "price": "£5"}])
    );
}

#[test]
fn control_characters_leave_xml_well_formed() {
    let page = "<p>a\u{B}b\u{1A}c &lt;/value&gt; &amp;";
    let scratch = listing("//p");
    let xml = scratch.write("page.html", page).wrapsmith("run values page.html").done().stdout;
    assert!(xml.contains("<value>a b\u{FFFD}c &lt;/value&gt; &amp;</value>"), "{xml}");
    scratch.assert_valid(&xml, "values/schema.dtd");
    assert!(values("//p", page)[0].as_str().unwrap().ends_with("b\u{1A}c </value> &"));
}

#[test]
fn files_saved_as_windows_saves_them_give_the_same_records() {
    let scratch = shop();
    let page = shop_page("Café Thé");
    for encode in [utf16, |text: &str| format!("\u{FEFF}{text}").into_bytes()] {
        for (name, text) in
            [("shop/schema.dtd", SHOP_DTD), ("shop/wrapper.wrap", SHOP_RULES), ("page.html", &page)]
        {
            scratch.write(name, encode(&text.replace('\n', "\r\n")));
        }
        assert_eq!(names(&scratch.wrapsmith("run shop page.html -f json").done()), "Café Thé");
    }
}
