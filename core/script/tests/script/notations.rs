use proptest::prelude::*;
use wrapsmith_script::{Notation, RuleBody};

use crate::{page, seeded};

const GUIDE: &str = "<table><tr><td><b>THE LARCH</b> inn<td>Quiet<tr><td><b>THE ALDER</b><td>Lively<tr><td>Contact</table>\
    <table><thead><tr><th>Rates<td>a<td>b<td>c</thead><tr><td>We found two<td><a href=/more>more</a>\
    <tr><td><font>Open daily</font><tr><td>90 <i>Convert it</i><tr><td>75 <i>Convert it</i></table>\
    <p><font>555 01 Fax 555 02</font><br>Last line</p>";

#[track_caller]
fn assert_takes(notation: Notation, path: &str, expected: &[&str]) {
    let rule =
        notation.translate(path).unwrap_or_else(|fault| panic!("{}", fault.render(path, "path")));
    let page = page(GUIDE);
    let found = RuleBody::parse(&rule).unwrap().values(page.root().region(), true);
    assert_eq!(found.iter().map(|value| &value.text).collect::<Vec<_>>(), expected, "{rule}");
}

#[track_caller]
fn takes(path: &str, expected: &[&str]) {
    assert_takes(Notation::of(path), path, expected);
}

#[test]
fn an_absolute_path_counts_from_zero_and_knows_no_tbody() {
    takes("html.body.table.tr[0].td[0].b.text", &["THE LARCH"]);
    takes("HTML.BODY.TABLE[1].TR[1].TD[0].txt", &["We found two"]);
    takes("html.body.table[*].tr[1].td[0].txt", &["THE ALDER", "We found two"]);
    for dialect in [Notation::Norfolk, Notation::W4f] {
        assert_takes(dialect, "html.body.table[1].tr[0].td[2]", &["c"]);
    }
}

#[test]
fn a_missing_index_is_the_first_in_w4f_and_all_in_norfolk() {
    assert_takes(Notation::W4f, "html.body.table[1].tr[0].td", &["a"]);
    assert_takes(Notation::Norfolk, "html.body.table[1].tr[0].td", &["a", "b", "c"]);
}

#[test]
fn two_dots_search_the_subtree() {
    let cells = "THE LARCH inn|Quiet|THE ALDER|Lively|Contact|a|b|c|We found two|more|Open daily|90 Convert it|75 Convert it";
    takes("html..table..td", &cells.split('|').collect::<Vec<_>>());
    takes("html.body.table[1]..td[2].#VALUE", &["c"]);
    takes("text(html.body.table[1]..td[2])", &["c"]);
    takes("sgml(html..b[1])", &["<b>THE ALDER</b>"]);
    takes("xml(html..a)", &["<a href=\"/more\">more</a>"]);
    takes("html..a.href.#VALUE", &["/more"]);
    takes("html..blink.#VALUE", &[]);
}

#[test]
fn an_arrow_searches_on_and_a_barred_one_stays_within() {
    takes("html.body.table[0]->font.txt", &["Open daily"]);
    takes("html.body.table[0]-/>font.txt", &[]);
    takes("html.body.table[1]-/>font[*].txt", &["Open daily"]);
    takes(
        r#"html.body->table[0].tr[2]->font[1].txt, match("(.*?) Fax"), default("");"#,
        &["555 01"],
    );
    takes(r#"html.body->table[0].tr[2]->font[0].txt, match("(.*?) Fax"), default("");"#, &[""]);
    takes(
        r#"html.body->table[1].tr[3]->web.txt, default("https://guide.example")"#,
        &["https://guide.example"],
    );
}

#[test]
fn conditions_join_on_variables() {
    takes(
        r#"select html..table as $table where $table..td contains "THE ALDER""#,
        &["THE LARCH inn Quiet THE ALDER Lively Contact"],
    );
    let rates = ["90 Convert it", "75 Convert it"];
    takes(
        r#"html->table[i].tr[j].txt where html->table[i].tr[1].txt =~ "We found" and html->table[i].tr[j].txt =~ "Convert it";"#,
        &rates,
    );
    takes(
        r#"select html..table as $table, $table.tr as $tr where $table.tr[1] contains "We found" and $tr contains "Convert it""#,
        &rates,
    );
    takes(
        r#"html->table[0].tr[i:*].td[1].txt where html->table[0].tr[i].td.b.txt != "THE LARCH""#,
        &["Lively"],
    );
    takes("html->table[i].tr.td.txt where html->table[i].numberOf(tr) == 5", &["a"]);
}

#[test]
fn ranges_and_other_endings() {
    takes("html.body.table[1].tr[0].td[0,2].txt", &["a", "c"]);
    takes("html.body.table[1].tr[3-].td.txt, split(/ C/)", &["90", "onvert it", "75", "onvert it"]);
    takes("html.body.table.tr[0-1].td[1].txt", &["Quiet", "Lively"]);
    takes("html->a.getAttr(href)", &["/more"]);
    takes("html->b.src", &["<b>THE LARCH</b>"]);
    takes("html->p.pcdata[0].txt", &["Last line"]);
    takes("html->table.numberOf(tr)", &["3"]);
}

#[test]
fn css_and_xpath_are_told_apart() {
    takes("td > b", &["THE LARCH", "THE ALDER"]);
    takes("a[href]::attr(href)", &["/more"]);
    takes("p::text", &["Last line"]);
    takes("p ::text", &["555 01 Fax 555 02", "Last line"]);
    takes(r#"a[href='/more'], a[title="it's"]"#, &["more"]);
    takes("(//b)[2] => lower", &["the alder"]);
    takes("count(//table)", &["2"]);
    assert_eq!(
        ["div.card", "html.no-js body", "div..card"].map(Notation::of),
        [Notation::Css, Notation::Css, Notation::XPath]
    );
}

#[test]
fn rules_read_as_a_person_would_write_them() {
    let rule = |path| Notation::of(path).translate(path).unwrap();
    assert_eq!(rule("html..table..td"), "/html//table//td");
    assert_eq!(rule("html.body.ul.li[1].txt"), "/html/body/ul[1]/li[2]");
    assert_eq!(rule("ul.tags > li"), "css('ul.tags > li')");
}

#[test]
fn a_fault_has_its_place() {
    let fault = |path| {
        Notation::of(path).translate(path).map_err(|fault| (fault.span.start, fault.message))
    };
    assert_eq!(fault("html..td[-1]"), Err((9, "expected an index, counted from 0".into())));
    assert_eq!(
        fault("html->td.txt, trim()"),
        Err((14, "expected `match`, `split` or `default`".into()))
    );
    assert!(fault("html..td where $x contains 'a'").unwrap_err().1.contains("`$x`"));
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn any_text_gives_a_rule_or_a_fault(text in r#"html(\.|\.\.|->|tr|table|é|\[i\]|\[1|\]| where html| as \$é|=~|"|,|\.txt|\(){0,9}"#) {
        match Notation::of(&text).translate(&text) {
            Ok(rule) => prop_assert!(RuleBody::parse(&rule).is_ok()),
            Err(fault) => prop_assert!(fault.render(&text, "path").contains(&fault.message)),
        }
    }
}
