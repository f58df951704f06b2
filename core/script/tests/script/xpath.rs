//! What the comparison with libxml2 cannot show: HTML's ways, our functions, and the places where
//! libxml2 departs from the specification.

use proptest::prelude::*;
use wrapsmith_script::{Value, XPath, literal};

use crate::{page, seeded};

/// Each node's visible text, between bars; any other value as text.
fn result(html: &str, path: &str) -> String {
    let page = page(html);
    match XPath::parse(path).unwrap().evaluate(page.root().region()) {
        Value::Nodes(nodes) => nodes.iter().map(|node| node.text()).collect::<Vec<_>>().join("|"),
        other => other.into_text().into_owned(),
    }
}

fn check(html: &str, cases: &[(&str, &str)]) {
    for (path, expected) in cases {
        assert_eq!(result(html, path), *expected, "{path}");
    }
}

#[test]
fn numbers_are_written_and_read_as_the_specification_says() {
    check(
        "",
        &[
            ("1 div 3", "0.3333333333333333"),
            ("0.1 + 0.2", "0.30000000000000004"),
            ("1000000 * 1000000 * 1000000 * 1000", "1000000000000000000000"),
            ("1 div 10000000", "0.0000001"),
            ("-0", "0"),
            ("1 div round(-0.2)", "-Infinity"),
            ("round(0.49999999999999994)", "0"),
            ("round(-2.5)", "-2"),
            ("number('1e3')", "NaN"),
            ("number('+1')", "NaN"),
            ("number('-')", "NaN"),
            ("number('inf')", "NaN"),
            ("number(' -.5 ')", "-0.5"),
            ("---'2'", "-2"),
            ("substring('12345', -42, 1 div 0)", "12345"),
            ("substring('12345', -1 div 0, 1 div 0)", ""),
        ],
    );
}

#[test]
fn an_elements_children_follow_its_attributes() {
    check("<p id=a><b>1</b></p><b>2</b>", &[("//@id/following::b", "1|2")]);
}

#[test]
fn names_match_in_any_namespace_and_letter_case() {
    let html =
        "<DIV Title=t>a</DIV><svg viewBox=v><text>b</text><a xlink:href=h /></svg><o:p>c</o:p>";
    check(
        html,
        &[
            ("//DiV/@TITLE", "t"),
            ("//svg/@viewBox", "v"),
            ("string(//svg/text)", "b"),
            ("//@xlink:href", "h"),
            ("//o:p | //o:*", "c"),
            ("namespace-uri(//svg)", "http://www.w3.org/2000/svg"),
            ("namespace-uri(//@xlink:href)", "http://www.w3.org/1999/xlink"),
            ("count(//namespace::*)", "0"),
        ],
    );
}

#[test]
fn operators_are_also_element_names() {
    check("<div>6<mod>2</mod></div>", &[("//div/text() div //mod", "3"), ("//mod * //div/*", "4")]);
}

#[test]
fn the_longest_token_wins_and_the_one_before_it_decides_its_kind() {
    check(
        "<p><a-b>5</a-b><a>9</a><b>4</b><or>1</or><text>2</text>",
        &[
            ("//p/a-b", "5"),
            ("//a -//b", "5"),
            ("count(//p[* * * = 25][or or or][text = 2][not(text ())][child :: a])", "1"),
            ("5div 2", "2.5"),
            ("1--1.", "2"),
        ],
    );
    for faulty in
        ["5 div2", "1 and-1", "1e3", "1..2", ".[1]", "/ * 2", "/ / p", "text('a')", "(1)[1]"]
    {
        assert!(XPath::parse(faulty).is_err(), "{faulty}");
    }
}

#[test]
fn a_set_that_many_nodes_are_compared_with_gives_what_its_members_give() {
    let others = ["1", "3", "03", "-0", "x", "", "9"];
    for members in [["3", "3.0", "1", "0", "5"], ["3"; 5], ["3", "3", "3", "3", "x"], ["x"; 5]] {
        let html = format!("<p>{}<li>{}", others.join("<p>"), members.join("<li>"));
        for operator in ["=", "!=", "<", "<=", ">", ">="] {
            for own in [".", "string()", "number()"] {
                let count = |test: String| result(&html, &format!("count(//p[{test}])"));
                let each =
                    |form: &str| members.map(|it| form.replace('%', &literal(it))).join(" or ");
                for form in [format!("{own} {operator} %"), format!("% {operator} {own}")] {
                    assert_eq!(
                        count(form.replace('%', "//li")),
                        count(each(&form)),
                        "{form} {members:?}"
                    );
                }
            }
        }
    }
}

/// Each would take minutes if it went through the set for each node.
#[test]
fn two_long_lists_are_compared_in_one_pass() {
    let html: String = (0..30_000).map(|at| format!("<i>{at}</i><b>{}</b>", 2 * at)).collect();
    for test in [". = //b", "../b = number()", ". - 15000 >= //b", ". < sum(//i) div count(//i)"] {
        assert_eq!(result(&html, &format!("count(//i[{test}])")), "15000", "{test}");
    }
}

#[test]
fn our_functions_use_what_a_person_sees() {
    let html = "<h2>North</h2><div class='card new'><b>Phone:</b> 555 <i>01</i><br>Open<script>x</script></div>\
        <table><tr><th>Room<th>Price<tr><td>Twin<td>90</table>";
    check(
        html,
        &[
            ("count(//*[has-class('card')])", "1"),
            ("count(//*[has-class('new card')])", "1"),
            ("count(//*[has-class('car') or has-class('')])", "0"),
            ("after('Phone:')", "555 01"),
            ("after('Phone:')/i", "01"),
            ("after('Phone:', //table)", ""),
            ("//td[column('Price')]", "90"),
            ("//div[heading() = 'North']/i", "01"),
            ("lines(//div)", "Phone: 555 01|Open"),
            ("css('div.card > i')", "01"),
            ("visible-text(//div)", "Phone: 555 01 Open"),
            ("string(//div)", "Phone: 555 01Openx"),
            (r"matches(//div, '\d+ Open$')", "true"),
            ("ends-with(//div, 'Open')", "true"),
        ],
    );
}

#[test]
fn a_run_is_an_element_around_its_siblings() {
    check(
        "<dl><dt>a<dd>1<dd>2<dt>b<dd>3<dt class=end>c</dl>",
        &[
            ("runs(//dt[not(@class)], //dt[@class])", "a 1 2|b 3"),
            ("runs(//dt)/dd[last()]", "2|3"),
            ("runs(//dt)[2]/preceding-sibling::*[1]", "2"),
            ("runs(//dt)[1]/following-sibling::*[1]", "b"),
            ("name(runs(//dt)/..)", "dl"),
        ],
    );
}

#[test]
fn long_sideways_steps_agree_with_short_ones() {
    let group = |name: &str| {
        format!("<div><h2>{name}</h2>{}<hr title={name}></div>", "<p id=x><b>x</b></p>".repeat(200))
    };
    let html = ["a", "b", "c"].map(group).concat();
    for step in [
        "preceding::h2[1] = 'b'",
        "preceding-sibling::h2 = 'b'",
        "following::hr[1]/@title = 'b'",
        "following-sibling::hr/@title = 'b'",
        "@id/following::hr[2]/@title = 'c'",
        "count(b/preceding::div) = 1",
    ] {
        assert_eq!(result(&html, &format!("count(//p[{step}])")), "200", "{step}");
        assert_eq!(result(&html, &format!("string(//p[{step}]/../h2)")), "b", "{step}");
    }
}

#[test]
fn long_chains_need_no_deep_stack() {
    assert_eq!(result("", &format!("0{}", "+1".repeat(50_000))), "50000");
    assert_eq!(result("a", &format!("/*{}", "/self::*".repeat(50_000))), "a");
    let level = "[0 or 1 and 1 = 1 < 1 + 1 * -self::*/self::*/self::*/self::*";
    let nested = |depth| format!("/*{}{}", level.repeat(depth), "]".repeat(depth));
    assert_eq!(result("-1", &nested(32)), "-1");
    assert_eq!(XPath::parse(&nested(33)).unwrap_err().message, "brackets nest more than 32 deep");
}

#[test]
fn only_a_path_can_be_selected() {
    let fault = XPath::parse("count(a)").unwrap().select(page("").root().region()).unwrap_err();
    assert_eq!(fault.message, "selecting needs nodes, but this is a number");
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn a_literal_gives_its_text_back(text in "['\"a\n#é ]{0,8}") {
        prop_assert_eq!(result("", &literal(&text)), text);
    }
}
