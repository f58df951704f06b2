use serde_json::{Value, json};
use wrapsmith_schema::{Content, Element, Format, Layout, Renderer, Schema};

use crate::{element, schema, text};

const DECLARATION: &str = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n";

fn json_of(schema: &Schema, root: &Element) -> Value {
    serde_json::from_str(&schema.render(root, Format::Json)).unwrap()
}

/// One page for each entry, with a record for each of its words.
fn stream(format: Format, layout: Layout, pages: &[&str]) -> String {
    let renderer = Renderer::new(&schema("<!ELEMENT r (a*)><!ELEMENT a (b)>", "b"), format, layout);
    let mut output = renderer.output(Vec::new());
    for page in pages {
        let records = page.split_whitespace().map(|word| element("a", &[], [text("b", word)]));
        output.push(renderer.render(&element("r", &[], records))).unwrap();
    }
    String::from_utf8(output.finish().unwrap()).unwrap().replace(DECLARATION, "")
}

#[test]
fn pages_stream_into_one_document() {
    let pages = ["", "1", "", "2"];
    assert_eq!(
        stream(Format::Xml, Layout::OneRoot, &pages),
        "<r>\n  <a>\n    <b>1</b>\n  </a>\n  <a>\n    <b>2</b>\n  </a>\n</r>\n"
    );
    assert_eq!(
        stream(Format::Xml, Layout::RootPerPage, &pages[..2]),
        "<pages>\n  <r/>\n  <r>\n    <a>\n      <b>1</b>\n    </a>\n  </r>\n</pages>\n"
    );
    assert_eq!(
        stream(Format::Json, Layout::OneRoot, &pages),
        "[\n  {\n    \"b\": \"1\"\n  },\n  {\n    \"b\": \"2\"\n  }\n]\n"
    );
    assert_eq!(
        stream(Format::JsonLines, Layout::OneRoot, &pages),
        "{\"b\":\"1\"}\n{\"b\":\"2\"}\n"
    );
}

#[test]
fn no_pages_give_an_empty_document() {
    assert_eq!(stream(Format::Xml, Layout::OneRoot, &[]), "<r>\n</r>\n");
    assert_eq!(stream(Format::Xml, Layout::RootPerPage, &[]), "<pages>\n</pages>\n");
    assert_eq!(stream(Format::Json, Layout::OneRoot, &[]), "[]\n");
    assert_eq!(stream(Format::JsonLines, Layout::OneRoot, &[]), "");
}

#[test]
fn any_text_stays_text_in_xml() {
    let schema =
        schema("<!ELEMENT r (#PCDATA)><!ATTLIST r k CDATA #IMPLIED v CDATA #FIXED '1'>", "");
    let mut root = element("r", &[("k", "\"<\n\0")], []);
    root.content.push(Content::Text("a\u{B}b\u{1A}\u{FFFF}<i>&]]>\r".into()));
    let expected = "<r k=\"&quot;&lt;&#10;\u{FFFD}\" v=\"1\">a b\u{FFFD}\u{FFFD}&lt;i&gt;&amp;]]&gt;&#13;</r>\n";
    assert_eq!(schema.render(&root, Format::Xml), format!("{DECLARATION}{expected}"));
}

#[test]
fn mixed_content_gains_no_space() {
    let schema = schema("<!ELEMENT r (p)><!ELEMENT p (#PCDATA | b)*>", "b");
    let root = element("r", &[], [element("p", &[], [text("b", "in"), text("b", "side")])]);
    assert!(schema.render(&root, Format::Xml).contains("\n  <p><b>in</b><b>side</b></p>\n"));
}

#[test]
fn json_has_strings_arrays_and_objects_as_the_dtd_says() {
    let schema = schema(
        "<!ELEMENT shop (title, film*)><!ATTLIST shop city CDATA #IMPLIED>\
         <!ELEMENT film (name, fax?, actor*, price)><!ATTLIST price unit CDATA 'EUR'>",
        "title name fax actor price",
    );
    let film = element("film", &[], [text("name", "Up"), text("actor", "Ann"), text("price", "9")]);
    let root = element("shop", &[("city", "Leeds")], [text("title", "Sale"), film]);
    assert_eq!(
        json_of(&schema, &root).to_string(),
        r##"[{"city":"Leeds","title":"Sale","name":"Up","actor":["Ann"],"price":{"unit":"EUR","#text":"9"}}]"##
    );
}

#[test]
fn fields_that_would_share_a_key_are_all_kept() {
    let schema = schema(
        "<!ELEMENT shop (name, item*)><!ATTLIST shop name CDATA #IMPLIED>\
         <!ELEMENT item (name)><!ATTLIST item name CDATA #IMPLIED>",
        "name",
    );
    let item = element("item", &[("name", "3")], [text("name", "4")]);
    let root = element("shop", &[("name", "1")], [text("name", "2"), item]);
    assert_eq!(
        json_of(&schema, &root),
        json!([{"shop/@name": "1", "shop/name": "2", "@name": "3", "name": "4"}])
    );
    let keys: Vec<_> = schema.record_fields().into_iter().map(|(key, _)| key).collect();
    assert_eq!(keys, ["shop/@name", "shop/name", "@name", "name"]);
}

#[test]
fn alternating_records_say_which_they_are() {
    let schema =
        schema("<!ELEMENT r (book | film)*><!ELEMENT book (name)><!ELEMENT film (name)>", "name");
    let root =
        element("r", &[], ["film", "book"].map(|kind| element(kind, &[], [text("name", "Emma")])));
    let expected =
        json!([{"#element": "film", "name": "Emma"}, {"#element": "book", "name": "Emma"}]);
    assert_eq!(json_of(&schema, &root), expected);
}

#[test]
fn a_root_without_a_list_of_blocks_is_the_record() {
    let list = schema("<!ELEMENT r (tag*)>", "tag");
    assert_eq!(json_of(&list, &element("r", &[], [text("tag", "a")])), json!([{"tag": ["a"]}]));
    assert_eq!(json_of(&list, &element("r", &[], [])), json!([]));
    assert_eq!(json_of(&schema("", "title"), &text("title", "a")), json!([{"title": "a"}]));
}
