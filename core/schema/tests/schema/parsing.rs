use wrapsmith_schema::Schema;

use crate::path;

fn error(dtd: &str) -> String {
    Schema::parse(dtd).unwrap_err().to_string()
}

fn children(dtd: &str) -> String {
    format!("{:?}", Schema::parse(dtd).unwrap().root().children())
}

#[test]
fn reads_entities_sections_comments_and_a_text_declaration() {
    let dtd = r#"<?xml version="1.0" encoding="UTF-8"?>
        <!-- <!ELEMENT decoy EMPTY> -->
        <!ENTITY % text "(#PCDATA)">
        <!ENTITY % contact "phone?">
        <!ENTITY % contact "ignored">
        <!ENTITY % fields "name, %contact;">
        <!ENTITY % draft "IGNORE">
        <!ENTITY % leaves "<!ELEMENT name %text;> <!ELEMENT phone %text;>">
        <!ENTITY % unused SYSTEM "other.dtd">
        <!ENTITY firm "Ash &amp; Elm">
        <!NOTATION png PUBLIC "image/png">
        <![%draft;[ <!ELEMENT shop EMPTY> <![INCLUDE[ nonsense ]]> ]]>
        <![ INCLUDE [ <!ELEMENT shop (%fields;)> ]]>
        <!ATTLIST shop owner CDATA "&firm; &#233;">
        %leaves;"#;
    assert_eq!(children(dtd), "[shop/@owner?, shop/name, shop/phone?]");
    let owner = Schema::parse(dtd).unwrap().field(&path("shop/@owner")).unwrap();
    assert_eq!(owner.default_value(), Some("Ash & Elm é"));
}

#[test]
fn a_doctype_names_the_root() {
    let dtd = "<?xml version='1.0'?>\r\n<!DOCTYPE b [\r\n<!ELEMENT a (b)>\r\n<!ELEMENT b (c)><!ELEMENT c ANY>]>\r\n<b/>";
    assert_eq!(children(dtd), "[b/c]");
}

#[test]
fn the_root_is_the_element_that_holds_the_others() {
    assert_eq!(children("<!ELEMENT spare EMPTY><!ELEMENT b (#PCDATA)><!ELEMENT a (b*)>"), "[a/b*]");
    assert_eq!(children("<!ELEMENT a (b)><!ELEMENT b (a?)><!ELEMENT spare EMPTY>"), "[a/b]");
    assert_eq!(children("<!ELEMENT a ANY><!ELEMENT b (c)><!ELEMENT c EMPTY>"), "[a/#text*, a/b*]");
}

#[test]
fn errors_name_the_place_and_the_cause() {
    for (dtd, expected) in [
        ("", "line 1, column 1: expected a DTD declaration"),
        (
            "<html>",
            "line 1, column 1: expected a DTD declaration such as <!ELEMENT name (#PCDATA)>, but found `<html>`",
        ),
        ("\0\u{1}\u{2}", "found bytes that are not text"),
        (
            "<!ELEMENT a EMPTY>\r\n<!ELEMENT é (a a)>",
            "line 2, column 16: expected `,`, `|` or `)`, but found `a)>`",
        ),
        (
            "<!ELEMENT a (b,\n c)><!ELEMENT b EMPTY>",
            "line 2, column 2: the element `c` is never declared",
        ),
        ("<!ELEMENT a (PCDATA)>", "text is written #PCDATA"),
        ("<!ELEMENT a (b, c | d)>", "column 19: `,` and `|` cannot share"),
        ("<!ELEMENT a (#PCDATA | a)>", "as (#PCDATA | a | b)*"),
        ("<!ELEMENT a (a | #PCDATA)*>", "#PCDATA must come first"),
        ("<!ELEMENT a EMPTY><!ELEMENT a ANY>", "column 29: the element `a` is declared twice"),
        ("<!ELEMENT a EMPTY", "expected `>`, but found the end of the text"),
        (
            "<!ELEMENT a EMPTY><!ATTLIST a k (x|y) 'z'>",
            "the default value \"z\" is not one of (x | y)",
        ),
        ("<!ELEMENT a EMPTY><!ATTLIST a k STRING #IMPLIED>", "the attribute's type"),
        ("<!-- open", "comment is never closed"),
        ("<![INCLUDE[ <!ELEMENT a EMPTY>", "the `]]>` that ends"),
        ("<!ELEMENT a %b;>", "the entity %b; is not declared"),
    ] {
        assert!(error(dtd).contains(expected), "{dtd:?} gave: {}", error(dtd));
    }
}

#[test]
fn external_entities_are_refused_by_name() {
    let scratch = tempfile::tempdir().unwrap();
    let file = scratch.path().join("more.dtd").display().to_string();
    std::fs::write(&file, "<!ELEMENT a EMPTY>").unwrap();
    for dtd in [
        format!("<!ENTITY % more SYSTEM '{file}'> %more;"),
        format!(
            "<!ENTITY more PUBLIC 'x' '{file}'><!ELEMENT a EMPTY><!ATTLIST a k CDATA '&more;'>"
        ),
        format!("<!DOCTYPE a SYSTEM '{file}'>"),
    ] {
        assert!(
            error(&dtd).contains(&format!("refers to \"{file}\", and other files are never read"))
        );
    }
}

#[test]
fn expansion_and_nesting_are_limited() {
    let tenfold = |sign: &str, mark: &str| -> String {
        let level = |n: usize| {
            format!("<!ENTITY {mark} e{n} '{}'>", format!("{sign}e{};", n - 1).repeat(10))
        };
        format!("<!ENTITY {mark} e0 '<!---->'>{}", (1..12).map(level).collect::<String>())
    };
    assert!(error(&tenfold("%", "%")).contains("expand to more than 8 MiB"));
    assert!(error(&(tenfold("&#37;", "%") + "%e11;")).contains("expand to more than 8 MiB"));
    assert!(
        error(&(tenfold("&", "") + "<!ATTLIST a k CDATA '&e11;'>"))
            .contains("expand to more than 8 MiB")
    );
    assert!(error("<!ENTITY % a '&#37;a;'> %a;").contains("%a; refers to itself"));
    assert!(
        error(&format!("<!ELEMENT a {}", "(".repeat(100_000))).contains("nest more than 64 deep")
    );
}

#[test]
fn no_prefix_of_a_dtd_panics() {
    let dtd = "<!DOCTYPE é [<!ENTITY % p 'é?, &#x62;'><!ELEMENT é (%p;)+><![IGNORE[<![é]]>]]><!ELEMENT b ANY>\
               <!ATTLIST b é (é|b) #FIXED 'é' c CDATA '&lt;é'>]>";
    assert!(Schema::parse(dtd).is_ok());
    assert!(dtd.char_indices().all(|(end, _)| Schema::parse(&dtd[..end]).is_err()));
}

#[test]
fn only_a_character_reference_puts_a_line_break_into_a_default_value() {
    let dtd = "<!ENTITY e 'x\r\n\ty'> <!ELEMENT a EMPTY> <!ATTLIST a k CDATA '&e;\n&#10;'>";
    let root = Schema::parse(dtd).unwrap().root();
    assert_eq!(root.children()[0].default_value(), Some("x  y \n"));
}
