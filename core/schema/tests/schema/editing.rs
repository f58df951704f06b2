use wrapsmith_schema::{EditError, Occurs, Schema};

use crate::{path, schema};

#[test]
fn a_dtd_grows_from_nothing() -> Result<(), EditError> {
    let hotel = path("hotels/hotel");
    let grown = Schema::starter("hotels", "hotel")?
        .with_field(&hotel, "name", Occurs::One)?
        .with_field(&hotel, "amenity", Occurs::ZeroOrMore)?
        .with_field(&path("hotels"), "@city", Occurs::Optional)?
        .with_occurs(&path("hotels/@city"), Occurs::One)?
        .with_occurs(&path("hotels/hotel/name"), Occurs::Optional)?;
    let expected = "<!ELEMENT hotels (hotel*)>\n<!ATTLIST hotels city CDATA #REQUIRED>\n\
                    <!ELEMENT hotel (name?, amenity*)>\n<!ELEMENT name (#PCDATA)>\n<!ELEMENT amenity (#PCDATA)>\n";
    assert_eq!(grown.source(), expected);
    Ok(())
}

#[test]
fn comments_layout_and_line_ends_stay() -> Result<(), EditError> {
    let before = "<!-- Shops -->\r\n<!ELEMENT shop (\r\n    name,\r\n    fax?\r\n)>\r\n  <!ELEMENT name (#PCDATA)>\r\n  \
                  <!ELEMENT fax  (#PCDATA)> <!-- rare -->\r\n<!-- end -->";
    let after = Schema::parse(before)?.with_field(&path("shop"), "tag", Occurs::OneOrMore)?;
    let expected = before
        .replace("fax?", "fax?,\r\n    tag+")
        .replace("<!-- rare -->", "<!-- rare -->\r\n  <!ELEMENT tag (#PCDATA)>");
    assert_eq!(after.source(), expected);
    Ok(())
}

#[test]
fn every_kind_of_model_takes_a_new_field() {
    for (model, expected) in [
        ("(a | b)*", "((a | b)*, new?)"),
        ("(a, b)+", "((a, b)+, new?)"),
        ("(#PCDATA | a)*", "(#PCDATA | a | new)*"),
        ("(#PCDATA)", "(new?)"),
        ("(%both;)", "(%both;, new?)"),
        ("%whole;", "(%whole;, new?)"),
        ("(%either;)", "((%either;), new?)"),
    ] {
        let entities =
            "<!ENTITY % both 'a, b'><!ENTITY % whole '(a, b)'><!ENTITY % either 'a | b'>";
        let dtd = schema(&format!("{entities}<!ELEMENT top (r)><!ELEMENT r {model}>"), "a b");
        let edited = dtd.with_field(&path("top/r"), "new", Occurs::Optional).unwrap();
        assert!(
            edited.source().contains(&format!("<!ELEMENT r {expected}>")),
            "{}",
            edited.source()
        );
    }
}

#[test]
fn removing_a_field_undoes_adding_it() -> Result<(), EditError> {
    let before = Schema::starter("r", "item")?.with_field(&path("r/item"), "name", Occurs::One)?;
    let grown = (before.with_field(&path("r/item"), "price", Occurs::One)?)
        .with_field(&path("r/item/price"), "name", Occurs::One)?
        .with_field(&path("r/item/price"), "net", Occurs::One)?
        .with_field(&path("r/item/price"), "@unit", Occurs::One)?
        .with_field(&path("r/item"), "@id", Occurs::One)?;
    assert_eq!(
        grown.without_field(&path("r/item/price"))?.without_field(&path("r/item/@id"))?,
        before
    );
    Ok(())
}

#[test]
fn impossible_edits_say_why() {
    let dtd = schema("<!ELEMENT r (a | b)*>", "a b");
    let message = |result: Result<Schema, EditError>| result.unwrap_err().to_string();
    assert!(
        message(dtd.with_field(&path("r"), "our price", Occurs::One))
            .contains("`our price` cannot name a field")
    );
    assert!(message(dtd.with_field(&path("r"), "a", Occurs::One)).contains("already has r/a"));
    assert!(message(dtd.with_field(&path("r"), "@k", Occurs::OneOrMore)).contains("cannot repeat"));
    assert!(message(dtd.with_occurs(&path("r/a"), Occurs::One)).contains("its group"));
    assert!(message(dtd.without_field(&path("r"))).contains("it is the root"));
}
