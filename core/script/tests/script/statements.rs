//! `expect`, `let`, `where`, `key`, functions as steps, and scripts without a DTD.

use wrapsmith_schema::Schema;
use wrapsmith_script::{Outcome, Params, Script};

use crate::{compile, field, hotels, outline, page};

fn run(statements: &str, html: &str) -> Outcome {
    let script = format!("hotels {{\n hotel in //div {{\n {statements}\n }}\n}}");
    compile(&script, &hotels()).run(&page(html), &Params::new())
}

fn output(statements: &str, html: &str) -> String {
    outline(&run(statements, html).root)
}

#[test]
fn unmet_expectations_are_problems_in_plain_words() {
    let html = "<div><b>Ash</b><i>£1,250.00</i><u>Bar</u></div><div><b>elm</b><i>free</i><u>Zoo</u><u>gym</u></div>";
    let problems = |expectation: &str| -> Vec<String> {
        let outcome =
            run(&format!("name = b\n price = i\n amenity = u\n expect {expectation}"), html);
        outcome
            .problems
            .iter()
            .map(|it| it.to_string().replace("field hotels/hotel/", ""))
            .collect()
    };
    assert_eq!(
        problems("price from -5 to 500"),
        [
            "record 1, price: \"£1,250.00\" is more than 500, the limit that the script expects",
            "record 2, price: \"free\" should be within a range, but it is not a number"
        ]
    );
    assert!(problems("price from 2000")[0].contains("is less than 2000"));
    assert_eq!(
        problems("name like '^[A-Z]'"),
        ["record 2, name: \"elm\" does not match the expected pattern '^[A-Z]'"]
    );
    assert_eq!(
        problems("amenity among ('Bar', 'Gym')"),
        ["record 2, amenity: \"Zoo\" is not among the expected Bar, Gym"]
    );
    assert_eq!(
        problems("at least 2 amenity"),
        ["record 1, amenity: 1 found, but the script expects at least 2"]
    );
    assert_eq!(problems("phone like 'x'"), [""; 0]);
}

#[test]
fn an_expectation_outlasts_its_rule() {
    let script =
        Script::parse("hotels {\n  hotel in //p {\n    price = i\n    expect price to 9\n  }\n}\n")
            .unwrap();
    let price = field("hotels/hotel/price");
    let edited = script.without_rule(&price).with_rule(&hotels(), &price, "b").unwrap();
    assert!(edited.source().contains("= b\n    expect price to 9\n"), "{}", edited.source());
}

#[test]
fn a_variable_joins_two_parts_of_a_page() {
    let html = "<div id=a>Ash</div><div id=b>Elm</div><div id=c>Fir</div><div id=d>Oak</div>
        <table><tr title=d><td>4<tr title=b><td>2<tr title=a><td>1<tr title=c><td>3</table>";
    let wanted = "hotels(hotel(name(Ash) price(1)) hotel(name(Elm) price(2)) hotel(name(Fir) price(3)) hotel(name(Oak) price(4)))";
    for path in [
        "//tr[@title = $id]/td",
        "//tr[$id = @title][1]",
        "//td[contains(../@title, $id)]",
        "(//tr)[@title = $id]",
        "following::tr[@title = $id]",
        "../table//tr[@title = $me/@id]",
        "$rows[@title = string($id)]",
    ] {
        let rules =
            format!("let id = @id\n let me = .\n let rows = //tr\n name = $me\n price = {path}");
        assert_eq!(output(&rules, html), wanted, "{path}");
    }
}

#[test]
fn a_variable_keeps_its_type() {
    let rules = "let n = count(b)\n let many = $n > 2\n name = b[$n]\n phone = b[$many]";
    assert_eq!(output(rules, "<div><b>Ash</b><b>Elm</b></div>"), "hotels(hotel(name(Elm)))");
}

#[test]
fn where_keeps_the_records_that_meet_it() {
    let html = "<div><b>Ash</b><i>$1,200.50</i></div><div><b>Elm</b><i>$80</i></div>";
    let outcome =
        run("let price = i => number\n where $price < 100\n name = b\n price = $price", html);
    assert_eq!(
        (outline(&outcome.root).as_str(), outcome.refused),
        ("hotels(hotel(name(Elm) price(80)))", 1)
    );
}

#[test]
fn a_key_inside_a_record_holds_for_that_record() {
    let script = "a {\n b in //p {\n c in i {\n key @d\n @d = .\n }\n }\n}";
    let schema = Schema::parse(&Script::parse(script).unwrap().implied_dtd()).unwrap();
    let outcome =
        compile(script, &schema).run(&page("<p><i>1</i><i>1</i><p><i>1</i>"), &Params::new());
    assert_eq!(outline(&outcome.root), "a(b(c(@d=1)) b(c(@d=1)))");
}

#[test]
fn a_function_can_be_a_step() {
    let html = "<div><ul><li class=x><a>Bar</a><li class=x><a>Gym</a></ul><ul><li class=x><a>Spa</a></ul><p class=x>Tel: 5</div>";
    let rules = "amenity = ul/css('.x')[1]/a\n phone = p/after('Tel:')\n name = .//css('li + li')";
    assert_eq!(output(rules, html), "hotels(hotel(name(Gym) phone(5) amenity(Bar) amenity(Spa)))");
}

#[test]
fn a_script_implies_a_dtd() {
    let script = "shop {\n @town = //h1\n item in //li {\n name = b\n tag* = u\n follow a {\n price {\n . = //i\n @unit = //s\n }\n }\n }\n}";
    assert_eq!(
        Script::parse(script).unwrap().implied_dtd(),
        "<!ELEMENT shop (item*)>\n<!ATTLIST shop town CDATA #IMPLIED>\n<!ELEMENT item (name?, tag*, price?)>\n\
         <!ELEMENT name (#PCDATA)>\n<!ELEMENT tag (#PCDATA)>\n<!ELEMENT price (#PCDATA)>\n<!ATTLIST price unit CDATA #IMPLIED>\n"
    );
}

#[test]
fn lines_may_end_with_a_carriage_return_alone() {
    assert_eq!(
        output("name = b # one\r phone = i\r", "<div><b>Ash</b><i>5"),
        "hotels(hotel(name(Ash) phone(5)))"
    );
    let source = "hotels {\r\r name = = \r}";
    assert_eq!(Script::parse(source).unwrap_err().line(source), 3);
}
