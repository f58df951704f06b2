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
fn a_zone_is_its_offset_on_that_day_or_is_refused() {
    let offset = |text: &str| {
        let date = values(&format!("<p>{text}"), "//p => date").concat();
        if date == text {
            "refused".to_owned()
        } else {
            date["2024-01-03T20:30:00".len()..].to_owned()
        }
    };
    for (text, expected) in [
        ("3 Jan 2024 8:30 pm EST", "-05:00"),
        ("3 Jan 2001 8:30pm pst", "-08:00"),
        ("Fri, 3 May 2024 20:30:00 EDT", "-04:00"),
        ("20.30 Uhr, 23.04.2024 MESZ", "+02:00"),
        ("20:30 Uhr MEZ, 23.01.2024", "+01:00"),
        ("3 May 2024 20:30 (UTC)", "Z"),
        ("9 March 2024 8 pm ET", "-05:00"),
        ("10 March 2024 8 pm ET", "-04:00"),
        ("3 Nov 2024 12:30 am ET", "-04:00"),
        ("3 Nov 2024 8 pm ET", "-05:00"),
        ("3 Jan 2024 9:00 AET", "+11:00"),
        ("3 July 2024 9:00 AEST", "+10:00"),
        ("3 May 2024 20:30:00 GMT+0200 (Central European Summer Time)", "+02:00"),
        ("3 Nov 2024 1:30 am ET", "refused"),
        ("20 March 2001 8 pm ET", "refused"),
        ("3 July 2024 8 pm EST", "refused"),
        ("3 Jan 2024 8 pm CST", "refused"),
        ("3 Jan 2024 8 pm CLST", "refused"),
        ("3 Jan 2024 8 pm Eastern Time", "refused"),
        ("3 Jan 2024 20:30 Europe/Oslo", "refused"),
        ("3 Jan 2024 20:30 +9999", "refused"),
        ("8 PM SAT OCT 5 2024", ""),
        ("3 mai 2024 à 20h30 et demain", ""),
        ("3 Jan 2024 8 pm in Hartford, CT", ""),
    ] {
        assert_eq!(offset(text), expected, "{text}");
    }
    let stated = values("<p>3 Jan 2024 8 pm CST", "//p => replace('CST', 'UTC-0600') => date");
    assert_eq!(stated, ["2024-01-03T20:00:00-06:00"]);
}

#[test]
fn an_accent_matches_however_the_page_and_the_script_spell_it() {
    let page =
        "<p>Café: 5</p><i>3 février 2024</i><table><tr><th>Café<th>Bar<tr><td>5<td>6</table>";
    let spellings = ["\u{e9}", "e\u{301}"];
    for (rule, expected) in [
        ("//p => match('Café: (.)')", "5"),
        ("//p => replace('^Caf[éè]: ', '')", "5"),
        ("//p => split('é:') => join('')", "Caf5"),
        ("after('CAFé:')", "5"),
        ("//td[column('Café')]", "5"),
        ("//td annotation 'Café'", "5"),
        ("count(//*[text() = 'Café' or starts-with(text(), 'Café:')])", "2"),
        ("//i => date", "2024-02-03"),
    ] {
        for (on_page, in_rule) in
            spellings.into_iter().flat_map(|it| spellings.map(|other| (it, other)))
        {
            let found = values(&page.replace('é', on_page), &rule.replace('é', in_rule));
            assert_eq!(found[..1], [expected], "{rule}");
        }
    }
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
