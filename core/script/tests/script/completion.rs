use proptest::prelude::*;
use wrapsmith_script::complete;

use crate::{hotels, page, seeded};

/// What is offered at the `¦`.
fn offered(text: &str) -> Vec<String> {
    let (cursor, page) = (text.find('¦').unwrap(), page("<p class='price now' data-id=1>"));
    let found = complete(&text.replace('¦', ""), cursor, &hotels(), Some(&page));
    found.choices.into_iter().map(|it| format!("{}¦{}", it.insertion.0, it.insertion.1)).collect()
}

#[test]
fn a_line_starts_with_a_field_of_its_block() {
    assert_eq!(offered("hotels {\n h¦"), ["hotel in ¦ { }"]);
    assert_eq!(offered("hotels {\n @¦"), ["@city = ¦"]);
    assert!(!offered("hotels {\n @\u{a0}¦").contains(&"@city = ¦".into()));
    let script = "hotels { hotel in //a[@x='}'] { # {\n phone = b\n follow a {\n p¦";
    assert_eq!(offered(script), ["price = ¦", "phone = ¦"]);
    assert_eq!(offered("hotels { hotel in //a { rooms { }\n rooms {\n s¦"), ["single = ¦"]);
}

#[test]
fn a_rule_takes_functions_filters_variables_and_the_pages_own_names() {
    let in_rule = |rule| offered(&format!("param city\nhotels {{ hotel in //a {{\n name = {rule}"));
    assert_eq!(in_rule("p[has¦"), ["has-class('¦')"]);
    assert_eq!(in_rule("p[has-class('pr¦')]"), ["price¦"]);
    assert_eq!(in_rule("p/@da¦"), ["data-id¦"]);
    assert_eq!(in_rule("p => mat¦"), ["match('¦')"]);
    assert_eq!(in_rule("p an¦"), ["annotation ¦"]);
    assert_eq!(in_rule("$c¦"), ["city¦"]);
    assert!(in_rule("'aft¦'").is_empty() && in_rule("p # aft¦").is_empty());
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn any_text_is_completed_within_itself(text in "[a-c é\u{a0}{}()'\"#@$=>\n]{0,30}", cursor in 0..40_usize) {
        let span = complete(&text, cursor, &hotels(), None).span;
        prop_assert!(text.get(span).is_some());
    }
}
