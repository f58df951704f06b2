use proptest::prelude::*;
use wrapsmith_script::{Breaks, Cause, Debugger, Move, Params, Script};

use crate::{compile, field, hotels, page, seeded};

const HTML: &str = "<h1>Inns</h1>
<div class='card'><h3><a>Ash Inn</a></h3><p><b>Telephone:</b> 555 01</p><p>Fax 77</p>
  <span class='note'>new</span> <span class='price-now'>12</span><img src='ash.png'></div>
<div class='card'><h3><a>Elm</a></h3><span class='price-now'>30</span></div>
<table><tr><th>Name<th>Our price<tr><td>Oak<td>9</table>
<script>data = {inns: [{title: 'Yew', cost: 14}]}</script>";

fn debug(script: &str) -> Debugger {
    let page = page(HTML);
    let (_, trace) = compile(script, &hotels()).trace(&page, &Params::new());
    let script = Script::parse(script).unwrap();
    Debugger::new(script, page.into(), Params::new(), trace.into(), &field("hotels/hotel"))
}

fn in_cards(rules: &str) -> Debugger {
    debug(&format!("hotels {{ hotel in //div {{\n name = h3/a\n {rules}\n }} }}"))
}

fn walk(debugger: &Debugger, moves: &[Move], breaks: &Breaks) -> Vec<String> {
    let mut at = None;
    let stop = |to| {
        at = debugger.go(at, to, breaks);
        let words = |at| format!("{} {}", debugger.subject(at), debugger.outcome(at));
        at.map_or("the end".into(), words).trim().to_owned()
    };
    moves.iter().map(stop).collect()
}

/// The first cause of the first empty result, with the part of the script that it blames.
fn first_cause(debugger: &Debugger) -> (String, Cause) {
    let breaks = Breaks { on_empty: true, ..Breaks::default() };
    let step = debugger.go(None, &Move::Continue, &breaks).unwrap();
    let cause = debugger.why_empty(step).unwrap().causes.remove(0);
    (debugger.script().source()[cause.span.clone()].into(), cause)
}

#[test]
fn in_over_out_and_back_follow_the_blocks_and_rules() {
    use Move::*;
    let debugger = in_cards("price = span[2] => number");
    assert_eq!(
        walk(&debugger, &[Record(1), In, In, Out, Over, Back, Out, Out, Over], &Breaks::default()),
        [
            "hotel 1",
            "h3 1 node",
            "a 1 node",
            "= “Ash Inn”",
            "= “12”",
            "=> number “12” → “12”",
            "= “12”",
            "hotel 2",
            "the end"
        ]
    );
}

#[test]
fn it_runs_to_each_kind_of_break_in_both_directions() {
    use Move::*;
    let (mut debugger, price) = (in_cards("price = span[2]"), field("hotels/hotel/price"));
    debugger.add_failure(Some(2), &field("hotels/hotel/name"), "too short".into());
    let breaks = Breaks { rules: [price.clone()].into(), on_empty: true, on_failure: true };
    assert_eq!(
        walk(&debugger, &[Continue, Continue, Continue, Continue, Continue], &breaks),
        ["span[2] 1 node", "= “Elm”", "span[2] 0 nodes", "empty", "span[2] 1 node"]
    );
    assert_eq!(
        walk(&debugger, &[Record(2), Rule(price), Reverse, Record(3)], &breaks),
        ["hotel 2", "span[2] 0 nodes", "= “Elm”", "the end"]
    );
}

#[test]
fn each_kind_of_slip_is_named_with_a_rule_that_mends_it() {
    for (rule, blamed, mended) in [
        (".//span[has-class('price')]", "has-class('price')", ".//span[has-class('price-now')]"),
        ("span[@class='pirce-now']", "@class='pirce-now'", "span[@class='price-now']"),
        ("h3/a/spna | nothing", "spna", "h3/a | nothing"),
        ("spna[2]", "spna", "span[2]"),
        ("a", "a", ".//a"),
        ("em[has-class('note')]", "em", "span[has-class('note')]"),
        ("p[has-class('note')]", "has-class('note')", "*[has-class('note')]"),
        ("img/@scr", "@scr", "img/@src"),
        ("img", "img", "img/@src"),
        ("after('Phone:')", "after('Phone:')", "after('Telephone:')"),
        ("css('span.nots')", "css('span.nots')", "css('span.note')"),
        ("p => match('fax (.+)')", "match('fax (.+)')", "p => match('(?i)fax (.+)')"),
        ("p[1] annotation 'Phone:'", "annotation 'Phone:'", "p[1] annotation 'Telephone:'"),
    ] {
        let (part, cause) = first_cause(&in_cards(&format!("price = {rule}")));
        assert!(part.contains(blamed) || blamed.contains(&part), "{rule}: {part}");
        let fix = cause.nearest.and_then(|nearest| nearest.fix).map(|fix| fix.rule);
        assert_eq!(fix.unwrap_or_default(), mended, "{rule}");
    }
}

#[test]
fn without_a_mend_the_nearest_match_is_still_named() {
    let said = |rule| {
        let (_, cause) = first_cause(&in_cards(&format!("price = {rule}")));
        format!("{} {}", cause.text, cause.nearest.unwrap().text)
    };
    assert_eq!(
        said("span[5]"),
        "`[5]` is true of none of the 2 nodes. <span class=\"price-now\"> “12”"
    );
    assert_eq!(
        said(r"p[2] => match('Fax \d{4}')"),
        r"`match('Fax \d{4}')` leaves nothing of “Fax 77”. “Fax 7”, which matches as far as `Fax \d`"
    );
}

#[test]
fn among_many_nodes_an_unlike_one_is_no_match() {
    let (_, cause) = first_cause(&in_cards("price = .//*[@itemprop='total']"));
    assert_eq!(cause.nearest, None);
}

#[test]
fn blocks_conditions_columns_and_variables_are_diagnosed_too() {
    let fix = |script| first_cause(&debug(script)).1.nearest.unwrap().fix.unwrap().rule;
    assert_eq!(
        fix("hotels { hotel in //div[@class='cards'] { name = h3 } }"),
        "//div[@class='card']"
    );
    assert_eq!(
        fix("hotels { hotel in //tr[td] { name = td\n price = column('Price') } }"),
        "column('Our price')"
    );
    assert_eq!(
        fix("hotels { hotel in //div { let h = h3\n name = h3\n price = $h/../spam } }"),
        "$h/../span"
    );
    let refused = first_cause(&in_cards("where span = 30")).1;
    assert_eq!(refused.text, "`where span = 30` is false here.");
}

#[test]
fn a_value_that_only_some_records_have_says_so() {
    let debugger = in_cards("phone = after('Telephone:')");
    let step = debugger.result_of(&field("hotels/hotel/phone"), Some(2)).unwrap();
    let diagnosis = debugger.why_empty(step).unwrap();
    assert_eq!(diagnosis.causes[0].nearest, None);
    assert_eq!(diagnosis.elsewhere.unwrap(), "The rule finds a value in 1 of the 2 records.");
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn every_empty_result_has_a_cause_and_every_mend_fills_it(
        path in r"(\.//|//|)(p|spn|span|h3|\*|css\('\.notes'\)|after\('Fx'\))(\[2\]|\[@clas='é'\]|\[has-class\('price'\)\]|)(/a|/\.\.|/@sr|//b|)( => match\('z'\)|)",
    ) {
        prop_assume!(!path.contains("//after"));
        let (debugger, price) = (in_cards(&format!("price = {path}")), field("hotels/hotel/price"));
        for record in [Some(1), Some(2)] {
            let step = debugger.result_of(&price, record).unwrap();
            let causes = debugger.why_empty(step).map(|it| it.causes).unwrap_or_default();
            prop_assert_eq!(causes.len(), usize::from(debugger.steps()[step].is_empty()));
            for fix in causes.into_iter().filter_map(|cause| cause.nearest?.fix) {
                let mended = debug(fix.script.source());
                prop_assert!(!mended.steps()[mended.result_of(&price, record).unwrap()].is_empty());
            }
        }
    }
}

#[test]
fn records_in_the_json_of_a_page_are_explained_like_others() {
    let debugger = debug("hotels { hotel in json()/inns {\n name = title\n price = cots\n } }");
    let (blamed, cause) = first_cause(&debugger);
    assert_eq!(blamed, "cots");
    assert_eq!(cause.nearest.unwrap().fix.unwrap().rule, "cost");
}
