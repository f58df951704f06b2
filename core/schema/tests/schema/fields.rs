use wrapsmith_schema::FieldPath;

use crate::{path, schema};

#[test]
fn groups_decide_how_often_a_field_stands() {
    let schema = schema("<!ELEMENT r (a, (b | c), (d, e?)+, (f | f), g, g)>", "a b c d e f g");
    assert_eq!(
        format!("{:?}", schema.root().children()),
        "[r/a, r/b?, r/c?, r/d+, r/e*, r/f, r/g+]"
    );
}

#[test]
fn fields_that_alternate_share_a_slot() {
    let slots = |model: &str| -> Vec<_> {
        let root = schema(&format!("<!ELEMENT r {model}>"), "a b c d").root();
        ["a", "b", "c", "d"].map(|name| root.child(name).unwrap().slot()).into()
    };
    assert_eq!(slots("(a, b*, c?, d)"), [0, 1, 2, 3]);
    assert_eq!(slots("(a, (b, c)+, d)"), [0, 1, 1, 3]);
    assert_eq!(slots("(d, (a | b | c)*)"), [1, 1, 1, 0]);
    assert_eq!(slots("(((a, c) | (b, c)), d)"), [0, 0, 2, 3]);
    assert_eq!(slots("(#PCDATA | a | b | c | d)*"), [0; 4]);
}

#[test]
fn text_beside_attributes_is_a_field_of_its_own() {
    let schema = schema(
        "<!ELEMENT r (price, note)><!ATTLIST price unit CDATA #REQUIRED><!ELEMENT note ANY>",
        "price",
    );
    let price = schema.field(&path("r/price")).unwrap();
    assert_eq!(format!("{:?}", price.children()), "[r/price/@unit, r/price/#text?]");
    assert!(price.is_block() && price.holds_text());
    assert!(!schema.field(&path("r/note")).unwrap().is_block());
}

#[test]
fn the_record_is_the_outermost_repeating_block() {
    let record = |dtd| schema(dtd, "tag name").record().to_string();
    assert_eq!(
        record("<!ELEMENT r (tag*, list)><!ELEMENT list (item*)><!ELEMENT item (name)>"),
        "r/list/item"
    );
    assert_eq!(
        record("<!ELEMENT r (group*)><!ELEMENT group (item*)><!ELEMENT item (name)>"),
        "r/group"
    );
    assert_eq!(record("<!ELEMENT r (tag*)><!ATTLIST tag id CDATA #IMPLIED>"), "r/tag");
    assert_eq!(record("<!ELEMENT r (name, tag*)>"), "r");
    assert_eq!(record("<!ELEMENT r (name, r*)>"), "r");
}

#[test]
fn a_recursive_dtd_has_fields_at_any_depth() {
    let schema = schema("<!ELEMENT r (post*)><!ELEMENT post (body, post*)>", "body");
    assert!(schema.field(&path("r/post/post/post/body")).is_some());
    assert!(schema.field(&path("r/post/post")).unwrap().is_recursive());
    assert!(schema.field(&path("r/body")).is_none());
}

#[test]
fn paths_sort_parents_first_and_are_checked() {
    let mut paths = ["r/a-b", "r/a/b", "r/a", "r"].map(path);
    paths.sort();
    assert_eq!(paths, ["r", "r/a", "r/a/b", "r/a-b"].map(path));
    assert!(path("r/a/b").starts_with(&path("r/a")) && !path("r/a-b").starts_with(&path("r/a")));
    assert!(
        ["", "r/", "@a", "r/@a/b", "r/a b"].iter().all(|bad| bad.parse::<FieldPath>().is_err())
    );
    assert_eq!(serde_json::from_str::<FieldPath>("\"r/@id\"").unwrap().key(), "id");
}
