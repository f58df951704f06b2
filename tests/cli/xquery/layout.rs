//! The functions that name what a person sees, and annotations.

use proptest::{
    collection::vec, prelude::*, sample::select, strategy::ValueTree, test_runner::TestRunner,
};

use super::Cases;

const LABELS: &str = "<h2>Hotels</h2>
<div class=card><b>Phone:</b> 123 <a href=x>call</a> <b>Fax:</b> 456<br>Lower Court: A<br>Court: B</div>
<div class=card>Town: Leeds Court: High<br>PHONE&nbsp;: <i>7</i> 8<!--c--><script>9</script><br>Fax: </div>
<header><p>More<h3>Inns</h3></header>
<div class=card><dl><dt>Phone<dd>1<dt>Fax<dt>Court<dd><p>Low</dl><p>Phones 5</p></div>
<div><div><h3>Huts</h3></div></div>
<div class=card><table><tr><th>Phone</th><td>2</td><tr><th>Fax</th><tr><td>Court<td>c (a.b)</table></div>
<div class=card><span class=l>Phone</span> <span class=l>Fax</span> 3 <p>Phone: 4 <em>x</em> Town: York</p>
  <p><span>Court</span>: 5 <span>Town: Hull</span><p>電話：6</p><h4>Own</h4></div>";

const LABEL_RULES: &str = "after('Phone:')
    after('phone')
    after('Fax') annotation 'Fax:'
    after('Court:')
    after('Town:', p)
    after('電話')
    p/after('Phone:')/text()
    after('Phone')/a/@href annotation 'Phone'
    after('Phone:')/node()[1]
    after('Phone:')//*
    after('Phone:')/following-sibling::*[1]
    after('Phone:')/ancestor-or-self::*[2]
    after('Phone:')/self::*[contains(., '1')]
    after('Phone:') | after('Fax') | .//b
    string(after('Phone:'))
    after('Phone:') > 100
    count(after('Phone:')/..)
    heading()
    .//text() annotation 'Inns'
    .//td annotation 'Phone'
    .//td => match('^c.*') annotation '(a.b)'
    .//td => join('+') annotation 'Fax'
    string(p) annotation 'Town'
    lines()
    lines()[last()]/preceding::b[1]
    lines(after('Phone:'))
    onward('H3')";

const RUNS: &str = "<dl><dt>Ash<dd>tree<dd>grey<div><dt>Elm</div><dd>tall<dt>Fir<dd>green<hr><dd>note</dl>
<td><p>One <b>1</b><br>two<br> <br><!--c-->Three<br><br><br><i>four</i><br></p><div>a<hr>b<hr><hr></div>";

const TABLES: &str = "<table><caption>Rates</caption>
<tr><th rowspan=2>Room<th colspan=2>Price<th>
<tr><th>Day<th>Week:<td>
<tr><td rowspan=2>Twin<td>10<td><b>60</b><td>x
<tr><td>11<td>61
<tr><td colspan=4>Annexe
<tr><th>Room<th>Week<th>Day
<tr><td rowspan=0>Suite<td colspan='2px'>99
<tr><td>98<td>97<tbody><tr><td>Hut<td>5</table>
<table><tr><td>Title<tr><td>Room<td>Day<tr><td>Loft<td>7<table><thead><td>Day<tbody><td>8</table></table>";

/// Labels, breaks and tables in any order and nesting, the same on every run.
fn generated_cards() -> String {
    let leaves = "Phone:|Phone|phone : 1|Fax|Town: Leeds|Old Court: 3|Court|:| |&nbsp;|12|<br>|<br><br>|\
        <hr>|<!--c-->|<script>Fax: 1</script>|<tr>|<th>Fax|<td>Fax|<td colspan=2>|<td rowspan=2>4";
    let tags = ["b", "span", "span class=l", "p", "div", "h3", "header", "li", "dt", "dd", "table"];
    let leaf = select(leaves.split('|').map(String::from).collect::<Vec<_>>());
    let part = leaf.prop_recursive(3, 30, 5, move |inner| {
        (select(tags.to_vec()), vec(inner, 1..6)).prop_map(|(tag, inner)| {
            format!("<{tag}>{}</{}>", inner.concat(), tag.split(' ').next().unwrap())
        })
    });
    let card = vec(part, 2..6).prop_map(|it| format!("<section>{}</section>", it.concat()));
    vec(card, 40).new_tree(&mut TestRunner::deterministic()).unwrap().current().concat()
}

pub fn add(cases: &mut Cases) {
    let more =
        "paragraphs()\n runs(*, .//hr)\n .//tr/column('Fax')\n .//th/below()\n . => paragraphs";
    cases.add_rules("//section", &format!("{LABEL_RULES}\n{more}"), &generated_cards());
    cases.add_rules("//div[has-class('card')]", LABEL_RULES, LABELS);
    let single = "page { card in //div[has-class('card')] { fax = .//text() annotation 'Fax' } }";
    cases.add(single, LABELS);
    let within = ".\n dt\n dd[last()]\n .//b\n text()\n @id\n has-class('x')\n lines()\n runs(dd)";
    for records in ["runs(//dl/dt)", "runs(//dt, //hr)", "paragraphs(//p | //div)", "//p/lines()"] {
        cases.add_rules(records, within, RUNS);
    }
    let columns = "column('Room')\n column('price')\n column('Week')\n td[column('Day')]
        .//b[column('Price')]\n heading()\n td annotation 'Day'\n *[2]/below()\n *[2]/row('Twin')";
    cases.add_rules("//tr", columns, TABLES);
    cases.add_rules("runs(//tr[td/@rowspan])", "column('Day')", TABLES);
    let long = format!("<table><tr><th>A<th>B{}", "<tr><td>1<td>2".repeat(1500));
    cases.add_rules("//tr", "column('B') annotation 'B'", &long);
}
