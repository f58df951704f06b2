//! Pages without records.

use super::{NEW, OLD, SymptomKind::*, card_shop, cards, site};

#[test]
fn an_honest_no_results_is_quiet() {
    let shop = card_shop(&[&cards(&OLD)]);
    for notice in [
        "No results for <b>urn</b>.",
        "Sorry, we couldn’t find that.",
        "0 items",
        "Keine Treffer",
        "没有找到结果",
    ] {
        shop.is_quiet(&site(&format!("<p class=hint>{notice}</p>")));
    }
    shop.is_quiet(&cards(&[]));
}

#[test]
fn any_other_page_without_records_is_reported() {
    let shop = card_shop(&[&cards(&OLD)]);
    let renamed = cards(&NEW).replace("=card", "=tile");
    shop.says(&renamed, NothingFound, "the page has text where the records were");
    shop.says(&(cards(&[]) + "<script src=list.js></script>"), NothingFound, "does not say");
    shop.says(&site("Loading…"), NothingFound, "does not say");
    shop.says("", NothingFound, "built otherwise");
}

#[test]
fn a_notice_that_is_always_there_says_nothing() {
    let hidden = "<p hidden>No results</p>";
    let shop = card_shop(&[&(cards(&OLD) + hidden)]);
    shop.says(&(cards(&NEW[..2]).replace("=card", "=tile") + hidden), NothingFound, "no record");
}

#[test]
fn a_notice_does_not_excuse_records_that_are_still_there() {
    let renamed =
        cards(&NEW).replace("=card", "=tile") + "<p>Can't decide? No better items found anywhere!";
    card_shop(&[&cards(&OLD)]).says(&renamed, NothingFound, "no record");
}

#[test]
fn an_approved_empty_page_teaches_what_one_looks_like() {
    let empty = site("<p>The shelves are bare today.");
    card_shop(&[&cards(&OLD)]).says(&empty, NothingFound, "no record");
    let shop = card_shop(&[&cards(&OLD), &empty]);
    shop.says(&cards(&NEW).replace("=card", "=tile"), NothingFound, "no record");
    shop.says(&cards(&NEW).replace("=price", "=cost"), Gone, "price");
}

#[test]
fn walls_are_named() {
    let shop = card_shop(&[&cards(&OLD)]);
    shop.says(&site("<form><input type=PASSWORD></form>"), LoginWall, "asks for a password");
    shop.says(
        &site("<h1>Please sign in</h1>No items are shown to guests."),
        LoginWall,
        "“Please sign in”",
    );
    shop.says(
        &site("<h1>Down for maintenance</h1><div class=results></div>"),
        ErrorPage,
        "maintenance",
    );
    shop.says("<title>Just a moment...</title>", ErrorPage, "Just a moment");
    shop.says(
        &site("<div class=results></div><p>Error: no data could be loaded"),
        NothingFound,
        "no data",
    );
    shop.is_quiet(&(cards(&NEW) + "<input type=password>"));
}
