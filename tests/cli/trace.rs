use crate::{SHOP_RULES, shop};

const PAGE: &str =
    "<li><b>Kettle</b> <i>24 €</i><li><b>Teapot</b> <p><i>ask</i></p><li><i>many</i>";

#[test]
fn each_step_is_printed_with_its_nodes_and_an_empty_result_with_its_cause() {
    let scratch = shop();
    scratch.write("page.html", PAGE);
    let traced = scratch.wrapsmith("trace shop page.html --record 2 --rule price --nodes 1");
    assert_eq!(
        traced.ends_with(3, "3 records, 1 failed check").stdout,
        "  item 2
    price (line 4)
      i  0 nodes
      empty
        why: `i` finds nothing in this record.
        nearest: <i> “ask”
        try: .//i
        The rule finds a value in 2 of the 3 records.
"
    );
    let traced = scratch.wrapsmith("trace shop page.html --record 1 --rule item/name --nodes 1");
    assert!(traced.stdout.contains("b  1 node\n        <b> “Kettle”\n      = “Kettle”"));
}

#[test]
fn a_break_keeps_only_the_rules_that_fail_a_check() {
    let scratch = shop();
    scratch.write("page.html", PAGE);
    scratch.write("shop/wrapper.wrap", SHOP_RULES.replace("= i", "= i => number"));
    let stdout = scratch.wrapsmith("trace shop page.html --break check").stdout;
    assert!(stdout.starts_with("  item 3\n    name (line 3)"), "{stdout}");
    assert!(stdout.contains("failed: name is missing, but the DTD requires it"), "{stdout}");
    assert!(
        stdout.contains("=> number  “many” → “many”\n      = “many”\n        failed: \"many\"")
    );
    assert!(!stdout.contains("Kettle"));
}

#[test]
fn a_rule_behind_a_link_is_traced_on_the_linked_page() {
    let scratch = shop();
    scratch.write(
        "shop/wrapper.wrap",
        SHOP_RULES.replace("price = i", "follow a/@href { price = //h2 }"),
    );
    scratch.write("kettle.html", "<h2>24</h2>");
    assert!(
        scratch
            .wrapsmith("trace shop kettle.html --rule price")
            .ends_with(0, "1 record")
            .stdout
            .contains("= “24”")
    );
}

#[test]
fn an_unknown_rule_or_record_is_refused() {
    let scratch = shop();
    scratch.write("page.html", PAGE);
    scratch.wrapsmith("trace shop page.html --rule cost").ends_with(2, "shop/item/price");
    scratch.wrapsmith("trace shop page.html --record 4").ends_with(2, "has 3 records");
}
