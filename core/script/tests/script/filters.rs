use proptest::prelude::*;
use wrapsmith_page::{Origin, Page};
use wrapsmith_schema::ValueType;
use wrapsmith_script::{RuleBody, Script};

use crate::{field, seeded};

fn values(html: &str, body: &str) -> Vec<String> {
    let origin =
        Origin { address: "https://inn.example/a/".parse().ok(), charset: Some("utf-8".into()) };
    let page = Page::parse(html.as_bytes(), &origin).unwrap();
    let values = RuleBody::parse(body).unwrap().values(page.root().region(), true);
    values.into_iter().map(|value| value.text).collect()
}

fn fault(body: &str) -> String {
    RuleBody::parse(body).unwrap_err().to_string()
}

#[test]
fn replace_rewrites_every_match_and_drops_what_it_empties() {
    let page = "<i>Lee, Ann</i><i>n/a</i>";
    assert_eq!(
        values(
            page,
            r"//i => replace('(\w+), (?<given>\w+)', '$given ${1}s $$') => replace('^n/a$', '')"
        ),
        ["Ann Lees $"]
    );
    assert_eq!(values(page, "//i[1] => replace('[en]', '')"), ["L, A"]);
    assert!(fault("//i => replace('(a)', '$1st')").contains("no group `1st`"));
    assert!(fault("//i => replace('a', 'US$5')").contains("no group `5`"));
}

#[test]
fn case_repeats_and_links() {
    let page = "<i>Spa</i><i>SPA</i><i onclick=\"go('../b?x=1')\">Bar</i>";
    assert_eq!(values(page, "//i => lower => unique"), ["spa", "bar"]);
    assert_eq!(values(page, "//i[3] => upper"), ["BAR"]);
    assert_eq!(
        values(page, "//@onclick => match(\"'(.+)'\") => link"),
        ["https://inn.example/b?x=1"]
    );
}

#[test]
fn a_column_settles_the_order_of_its_dates_or_leaves_them_alone() {
    let dates = |list: &str| values(&list.replace('|', "<li>"), "//li => date");
    assert_eq!(dates("|03/04/2024|23/04/2024"), ["2024-04-03", "2024-04-23"]);
    assert_eq!(dates("|03/04/2024|04/23/2024"), ["2024-03-04", "2024-04-23"]);
    assert_eq!(dates("|03/04/2024|04/23/2024|23/04/2024")[0], "03/04/2024");
    assert_eq!(values("<li>03/04/2024", "//li => date('mdy')"), ["2024-03-04"]);
    assert!(fault("//li => date('dd/mm')").contains("'dmy', 'mdy' or 'ymd'"));
}

#[test]
fn paragraphs_keeps_the_breaks_that_a_person_sees() {
    let page = "<div><h3>Ash\n Inn</h3><p>One <b>two</b><br>three<br> <br>four<script>x()</script></p>\
                <ul><li>Spa<li>Bar</ul><table><tr><td>a<td>b<tr><td>c</table><pre>d\ne</pre></div>";
    assert_eq!(
        values(page, "//div => paragraphs"),
        ["Ash Inn\n\nOne two\nthree\n\nfour\n\nSpa\nBar\n\na b\nc\n\nd\ne"]
    );
    assert_eq!(values("<p>Address: 1 Lane<br>Leeds", "lines(//p)[2] => paragraphs"), ["Leeds"]);
}

#[test]
fn html_keeps_the_markup_with_absolute_links() {
    let page = "<p class='a\"b'>1 &lt; 2&nbsp;<a href=b?x&y>go</a><br><!--c--><script>a<b</script></p><p><img src=/i.png></p><p></p>";
    let inner = "1 &lt; 2&nbsp;<a href=\"https://inn.example/a/b?x&amp;y\">go</a><br><!--c--><script>a<b</script>";
    assert_eq!(values(page, "//p => html"), [inner, "<img src=\"https://inn.example/i.png\">"]);
    assert_eq!(
        values(page, "//p[1] => outer-html"),
        [format!("<p class=\"a&quot;b\">{inner}</p>")]
    );
    assert_eq!(values("<p>Chef: <i>Cy</i> Lo", "after('Chef:') => html"), ["<i>Cy</i> Lo"]);
    assert_eq!(values(&"<b>".repeat(4000), "/html/body => html")[0].len(), 4000 * 7);
    assert!(fault("//p => match('a') => html").contains("must be the first"));
    assert!(fault("string(//p) => html").contains("this filter"));
}

#[test]
fn a_rule_has_a_type_if_all_its_sources_agree() {
    let rules = "r { a = i => number => default('free')\n b = i => date else 'soon'\n c = count(i)\n\
                 d = i => number else b\n e = i => number => join(' ')\n f = i\n }";
    let types: Vec<_> = Script::parse(rules).unwrap().value_types().into_iter().collect();
    assert_eq!(
        types,
        [
            (field("r/a"), ValueType::Number),
            (field("r/b"), ValueType::Date),
            (field("r/c"), ValueType::Number)
        ]
    );
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn a_date_that_was_read_reads_as_itself(text in "([0-9]{1,4}|May|déc|T|pm|年|[ ./:+-]){1,12}") {
        let once = values(&format!("<p>{text}"), "//p => date");
        prop_assert_eq!(values(&format!("<p>{}", once.concat()), "//p => date"), once);
    }
}
