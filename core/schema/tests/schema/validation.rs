use wrapsmith_schema::{Element, Schema};

use crate::{element, schema, text};

fn violations(schema: &Schema, root: &Element) -> Vec<String> {
    schema.validate(root).iter().map(ToString::to_string).collect()
}

#[test]
fn violations_name_the_record_and_the_field() {
    let schema = schema(
        "<!ELEMENT hotels (hotel*)><!ATTLIST hotels city CDATA #REQUIRED>\
         <!ELEMENT hotel (name, fax?)><!ATTLIST hotel stars (3|4|5) '3'>",
        "name fax",
    );
    let (name, fax) = (|| text("name", "Ash"), || text("fax", "1"));
    let hotels = [
        element("hotel", &[], [name(), fax()]),
        element("hotel", &[], [fax()]),
        element("hotel", &[("stars", "six")], [name(), fax(), fax()]),
        element("hotel", &[], [fax(), name()]),
        element("hotel", &[("id", "7")], [name(), text("pool", "yes")]),
    ];
    assert_eq!(
        violations(&schema, &element("hotels", &[], hotels)),
        [
            "hotels/@city is missing, but the DTD requires it",
            "record 2: hotels/hotel/name is missing, but the DTD requires it",
            "record 3: hotels/hotel/@stars is \"six\", but the DTD wants one of (3 | 4 | 5)",
            "record 3: hotels/hotel/fax stands 2 times, but the DTD allows one",
            "record 4: hotels/hotel holds (fax, name), but the DTD wants (name, fax?)",
            "record 5: hotels/hotel/@id is not allowed here by the DTD",
            "record 5: hotels/hotel/pool is not allowed here by the DTD",
        ]
    );
}

#[test]
fn ids_are_unique_and_references_lead_to_one() {
    let schema = schema("<!ELEMENT r (a*)><!ATTLIST a id ID #IMPLIED see IDREFS #IMPLIED>", "a");
    let items =
        [element("a", &[("id", "x"), ("see", "x y")], []), element("a", &[("id", "x")], [])];
    assert_eq!(
        violations(&schema, &element("r", &[], items)),
        [
            "record 2: r/a/@id is \"x\", an ID that is already taken",
            "record 1: r/a/@see refers to \"y\", which is the ID of nothing",
        ]
    );
}
