use wrapsmith_schema::Schema;
use wrapsmith_script::{SchemaSource, Script};

use crate::{field, hotels};

fn with_rules(script: Script, rules: &[(&str, &str)]) -> Script {
    rules.iter().fold(script, |script, (path, body)| {
        script.with_rule(&hotels(), &field(path), body).unwrap()
    })
}

fn edited(source: &str, rules: &[(&str, &str)]) -> String {
    with_rules(Script::parse(source).unwrap(), rules).source().to_owned()
}

#[test]
fn rules_are_laid_out_in_the_dtds_order() {
    let script = with_rules(
        Script::new(&hotels()),
        &[
            ("hotels/hotel/rooms/double", "td[2]"),
            ("hotels/hotel/phone", "b"),
            ("hotels/hotel", "//div"),
            ("hotels/hotel/amenity", "li"),
            ("hotels/hotel/name", "h3"),
            ("hotels/@city", "//h1"),
        ],
    );
    let expected = "\
format 1
schema \"schema.dtd\"

hotels {
  @city = //h1
  hotel in //div {
    name    = h3
    phone   = b
    amenity = li
    rooms {
      double = td[2]
    }
  }
}
";
    assert_eq!(script.source(), expected);
    assert_eq!(script.rule(&field("hotels/hotel")), Some("//div"));
    assert_eq!(script.fields().len(), 8);
}

#[test]
fn an_edit_follows_the_authors_layout() {
    assert_eq!(
        edited(
            "hotels {\r\n\thotel in //p { # all\r\n\t\tphone  = b # mine\r\n\t}\r\n}",
            &[
                ("hotels/hotel/name", "h3"),
                ("hotels/hotel/phone", "i"),
                ("hotels/hotel/price", "em"),
                ("hotels/hotel", ""),
            ]
        ),
        "hotels {\r\n\thotel { # all\r\n\t\tname   = h3\r\n\t\tphone  = i # mine\r\n\t\tprice  = em\r\n\t}\r\n}"
    );
    assert_eq!(edited("hotels {}", &[("hotels/@city", "h1")]), "hotels {\n  @city = h1\n}");
}

#[test]
fn removing_a_rule_leaves_comments_and_other_rules() {
    let script =
        Script::parse("hotels {\n hotel in p {\n  name = a # why\n  phone = b\n  rooms { }\n }\n}")
            .unwrap();
    let paths = ["hotels/hotel/name", "hotels/hotel/phone", "hotels/hotel/rooms", "hotels/hotel"];
    let script = paths.iter().fold(script, |script, path| script.without_rule(&field(path)));
    assert_eq!(script.source(), "hotels {\n hotel {\n  # why\n }\n}");
}

#[test]
fn a_brace_may_stand_on_its_own_line() {
    let script = Script::parse("hotels in //main\n{\n}").unwrap();
    assert_eq!(script.without_rule(&field("hotels")).source(), "hotels\n{\n}");
}

#[test]
fn a_bad_body_is_refused_with_its_place() {
    let fault =
        Script::new(&hotels()).with_rule(&hotels(), &field("hotels/@city"), "h1 }").unwrap_err();
    assert_eq!(fault.span, 3..4);
}

#[test]
fn a_rule_survives_its_element_gaining_an_attribute() {
    let schema = Schema::parse("<!ELEMENT a (#PCDATA)> <!ATTLIST a to CDATA #IMPLIED>").unwrap();
    let script =
        Script::parse("a = //b").unwrap().with_rule(&schema, &field("a/@to"), "//@href").unwrap();
    assert_eq!(script.source(), "a {\n  @to = //@href\n  .   = //b\n}");
}

#[test]
fn start_goes_after_the_other_settings() {
    let script = Script::parse("param a # x\n\nhotels { }").unwrap().with_start("one").unwrap();
    assert_eq!(
        script.with_start("t{w}o").unwrap().source(),
        "param a # x\nstart \"t{{w}}o\"\n\nhotels { }"
    );
}

#[test]
fn an_export_holds_its_dtd_whatever_quotes_are_in_it() {
    let dtd = "<!-- \"\"\" -->\n<!ELEMENT a (#PCDATA)>\n";
    let script = Script::parse("schema 'a.dtd' # x\na = //b")
        .unwrap()
        .exported(&Schema::parse(dtd).unwrap());
    assert_eq!(script.source(), format!("format 1\nschema \"\"\"\"\n{dtd}\"\"\"\" # x\na = //b"));
    assert_eq!(script.schema(), Some(&SchemaSource::Inline { text: dtd.into(), offset: 21 }));
}
