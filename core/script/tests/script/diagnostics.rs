use wrapsmith_script::{Diagnostic, Program, Script};

use crate::hotels;

fn fault(source: &str) -> Diagnostic {
    Script::parse(source).and_then(|script| Program::compile(&script, &hotels())).unwrap_err()
}

/// The fault's place is marked `«so»`.
fn check(marked: &str, message: &str, hint: &str) {
    let source = marked.replace(['«', '»'], "");
    let fault = fault(&source);
    let (before, rest) = source.split_at(fault.span.start);
    let (place, after) = rest.split_at(fault.span.len());
    assert_eq!(
        (format!("{before}«{place}»{after}").as_str(), fault.message.as_str()),
        (marked, message)
    );
    assert!(fault.hint.as_deref().unwrap_or_default().contains(hint), "{marked}: {:?}", fault.hint);
}

fn check_rule(marked: &str, message: &str, hint: &str) {
    check(
        &format!("hotels {{\n hotel in //p {{\n {marked}\n phone = b['x']\n }}\n}}"),
        message,
        hint,
    );
}

#[test]
fn a_fault_shows_its_line_a_caret_and_a_hint() {
    let source = "hotels {\n  hotel in //p {\n    nmae = h3\n  }\n}\n";
    assert_eq!(fault(source).line(source), 3);
    assert_eq!(
        fault(source).render(source, "wrapper.wrap"),
        "\
error: in the DTD, `hotel` has no field `nmae`
 --> wrapper.wrap:3:5
  |
3 |     nmae = h3
  |     ^^^^
  |
  = help: did you mean `name`?"
    );
}

#[test]
fn faults_in_rules() {
    check_rule("name =«»", "expected a path or a value, but the line ends here", "");
    check_rule("name = h3«[»1", "this `[` is never closed", "add `]`");
    check_rule("name = «'»Ash", "this string is not closed on its line", "no escapes");
    check_rule("name = «“»Ash”", "expected a path or a value, found `“`", "straight quotes");
    check_rule("name = h3 «h4»", "expected the end of the line, found `h4`", "line of its own");
    check_rule("name = «aftr»('x')", "there is no function `aftr`", "`after`");
    check_rule("name = «contains(.)»", "`contains` cannot take 1 argument", "contains(text, text)");
    check_rule("name = count(«'h3'»)", "count needs nodes, but this is text", "without quotes");
    check_rule("name = h3//«after»('x')", "`after()` cannot stand here in a path", "starts a path");
    check_rule("name = «folowing»::a", "there is no axis `folowing`", "`following`");
    check_rule("name = h3 => «mach»('x')", "there is no filter `mach`", "`match`");
    check_rule(
        "name = h3 => match(«'('»)",
        "this pattern is not valid: unclosed group",
        "before a bracket",
    );
    check_rule("name = h3 => number(«';'»)", "a decimal mark is '.' or ','", "");
    check_rule("name = «$city»", "there is no parameter `city`", "`param city`");
    check_rule("name «:» h3", "expected `=`, `in` or `{`, found `:`", "`name = path`");
    check_rule("«rooms» = h3", "in the DTD, `rooms` has fields of its own", "a block");
    check_rule("«name» { }", "in the DTD, `name` has no fields of its own", "a rule");
    check_rule("name = a\n «name» = b", "`name` is given twice", "`else`");
}

#[test]
fn faults_in_the_script_as_a_whole() {
    check("hotels «{»\n hotel in //p {\n }", "this `{` is never closed", "add `}`");
    check("«hotel» { }", "`hotel` is not the DTD's root", "`hotels`");
    check("hotels { }\n«name» = h3", "a script has one outermost block", "inside `hotels`");
    check("«strat» 'a'", "`strat` is not a setting, and no `{` follows it", "`start`");
    check("format «2»", "this script has format 2, and this Wrapsmith reads format 1", "newer");
    check("param city\nstart 'a/«{citty}»'", "there is no parameter `citty`", "`city`");
    check("schema «\"\"\"»\n<!ELEMENT a ANY>", "this `\"\"\"` is never closed", "");
}

#[test]
fn deep_nesting_is_refused() {
    assert_eq!(fault(&"a {".repeat(100_000)).message, "blocks nest more than 32 deep");
    assert_eq!(
        fault(&format!("a = {}", "(".repeat(100_000))).message,
        "brackets nest more than 32 deep"
    );
}

#[test]
fn statements_are_checked() {
    check_rule("expect «prise» to 5", "in the DTD, `hotel` has no field `prise`", "`price`");
    check_rule(
        "expect price «above» 5",
        "expected what is expected, found `above`",
        "from 20 to 500",
    );
    check_rule("«expect price from 5 to 1»", "no number lies in this range", "");
    check_rule("key «rooms»", "in the DTD, `rooms` holds no text", "");
    check_rule("«next» //a", "`next` cannot stand in this block", "inside a `follow`");
    check_rule("name = a\n follow a { «name» = b }", "`name` is given twice", "");
    check_rule("follow a { let x = b }\n name = «$x»", "there is no parameter `x`", "");
    check_rule("«name»* = a", "in the DTD, `name` does not repeat", "without `*`");
    check_rule(
        "name = a/«count(b)»",
        "a step of a path needs nodes, but this is a number",
        "wraps a path",
    );
    check("hotels {\n «key @city»\n}", "in the DTD, `hotels` does not repeat", "");
}
