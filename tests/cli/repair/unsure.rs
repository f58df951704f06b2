//! What repair will not decide alone.

use serde_json::json;
use wrapsmith_tests::Scratch;

use super::shop::{Classes, DTD, Design, Shape};
use super::{learned, run};

fn changed_to(new: &Design) -> Scratch {
    let old = Design::new(Shape::Table, Classes::Plain);
    let scratch = learned(DTD, &old.page(0..8), &old.records(0..2));
    scratch.write("new.html", new.page(20..27));
    scratch
}

#[test]
fn a_field_that_left_is_gone_and_accepting_that_makes_it_optional() {
    let new =
        Design { fields: vec![0, 1, 2, 4, 5], ..Design::new(Shape::Cards, Classes::Generated) };
    let scratch = changed_to(&new);
    scratch.wrapsmith("repair old new.html -o tried").ends_with(3, "price is gone");
    assert_eq!(
        run(&scratch, "tried", "new.html").ends_with(3, "price is missing").json(),
        new.records(20..27)
    );

    scratch.wrapsmith("repair old new.html -o mended --accept price").done();
    assert!(scratch.read("mended/schema.dtd").contains("code, price?, old_price"));
    assert_eq!(run(&scratch, "mended", "new.html").done().json(), new.records(20..27));
}

#[test]
fn a_gone_field_is_not_filled_with_a_newcomer_that_looks_like_it() {
    let scratch = changed_to(&Design::new(Shape::Cards, Classes::Generated));
    scratch.write("new.html", scratch.read("new.html").replace("Was:", "Delivery:"));
    scratch.wrapsmith("repair old new.html -o tried").ends_with(3, "old_price");
}

#[test]
fn the_only_amount_under_a_new_name_is_taken_only_if_something_vouches_for_it() {
    let goods = ["Blue mug", "Milk jug", "Teapot", "Egg cup", "Soup bowl"];
    let page = |markup: &str, from: usize| -> String {
        let card = |(at, name)| {
            let amount = markup.replace('*', &format!("£{}.50", from + 3 * at));
            format!("<div class=card><h3>{name}</h3>{amount}</div>")
        };
        goods.iter().enumerate().map(card).collect()
    };
    let examples =
        json!([{"name": "Blue mug", "price": "£10.50"}, {"name": "Milk jug", "price": "£13.50"}]);
    for (markup, [old, synonym, other]) in [
        ("<span class=#>*</span>", ["price", "cost", "shipping"]),
        ("<p>#: *</p>", ["Price", "Cost", "Shipping"]),
        ("<p><b>#:</b> <i>*</i></p>", ["Retail", "Rtl", "Shipping"]),
    ] {
        let scratch = learned(crate::SHOP_DTD, &page(&markup.replace('#', old), 10), &examples);
        let repair = |name: &str, from: usize| {
            scratch.write("new.html", page(&markup.replace('#', name), from));
            scratch.wrapsmith(&format!("repair old new.html -o {name}-{from}"))
        };
        let unsure = repair(other, 11).ends_with(3, "look at price");
        assert!(unsure.stdout.contains(&format!("calls it “{other}")), "{}", unsure.stdout);
        repair(synonym, 11).done();
        repair(other, 10).done();
    }
}

#[test]
fn a_value_that_one_record_has_in_other_markup_is_taken_in_for_the_author_to_judge() {
    let design = Design {
        has_labels: false,
        fields: vec![0, 3],
        ..Design::new(Shape::Cards, Classes::Plain)
    };
    let scratch = learned(crate::SHOP_DTD, &design.page(0..8), &design.records(0..2));
    scratch.write(
        "new.html",
        design.page(20..50).replacen("<p class='price'>", "<p class='sale'>", 1),
    );
    run(&scratch, "old", "new.html")
        .ends_with(3, "record 1 gives nothing, while it shows “£26.00”");
    scratch.wrapsmith("repair old new.html -o tried").ends_with(3, "look at price");
    scratch.wrapsmith("repair old new.html -o mended --accept price").done();
    assert_eq!(run(&scratch, "mended", "new.html").done().json(), design.records(20..50));
}

#[test]
fn one_record_in_other_markup_is_taken_in_for_the_author_to_judge() {
    let design = Design::new(Shape::Cards, Classes::Plain);
    let scratch = learned(DTD, &design.page(0..8), &design.records(0..2));
    scratch.write("new.html", design.page(20..50).replacen("class='item'", "class='featured'", 1));
    run(&scratch, "old", "new.html").ends_with(3, "1 more like them");
    scratch.wrapsmith("repair old new.html -o tried").ends_with(3, "look at item");
    scratch.wrapsmith("repair old new.html -o mended --accept item").done();
    assert_eq!(run(&scratch, "mended", "new.html").done().json(), design.records(20..50));
}

#[test]
fn two_prices_without_labels_or_names_are_unsure() {
    let scratch =
        changed_to(&Design { has_labels: false, ..Design::new(Shape::Cards, Classes::Generated) });
    let repair =
        scratch.wrapsmith("repair old new.html -o tried").ends_with(3, "look at old_price");
    assert!(repair.stdout.contains("fits too"), "{}", repair.stdout);
}

#[test]
fn an_unsure_attempt_never_passes_until_the_author_confirms_it() {
    let scratch =
        changed_to(&Design { has_labels: false, ..Design::new(Shape::Cards, Classes::Generated) });
    scratch.wrapsmith("repair old new.html -o tried").ends_with(3, "unsure");
    scratch.wrapsmith("export tried -o tried.wrap").done();
    for wrapper in ["tried", "tried.wrap"] {
        run(&scratch, wrapper, "new.html").ends_with(3, "old_price: the repair was unsure");
        scratch.wrapsmith(&format!("run {wrapper} new.html --repair")).ends_with(3, "unsure");
        let again = format!("repair {wrapper} new.html -o {wrapper}-again");
        scratch.wrapsmith(&again).ends_with(3, "look at old_price");
        run(&scratch, &format!("{wrapper}-again"), "new.html").ends_with(3, "was unsure");

        scratch.wrapsmith(&format!("check {wrapper} new.html --approve")).done();
        run(&scratch, wrapper, "new.html").done();
    }
}

#[test]
fn a_login_wall_or_an_empty_file_is_no_redesign() {
    let scratch = changed_to(&Design::new(Shape::Cards, Classes::Plain));
    let wall = "<h1>Sign in</h1><form><p>Your name <input><p>Password <input type=password></form>";
    for (at, (page, words)) in [(wall, "like a login wall"), ("", "unsure")].into_iter().enumerate()
    {
        scratch.write("new.html", page);
        scratch.wrapsmith(&format!("repair old new.html -o tried-{at}")).ends_with(3, words);
    }
}

#[test]
fn a_wrapper_without_a_profile_and_an_unknown_field_are_refused() {
    let scratch = crate::shop();
    scratch
        .write("new.html", "<p>Mug")
        .wrapsmith("repair shop new.html -o out")
        .ends_with(1, "no profile");
    let scratch = changed_to(&Design::new(Shape::Cards, Classes::Plain));
    scratch.wrapsmith("repair old new.html -o out --accept colour").ends_with(2, "shop/item/maker");
}

#[test]
fn words_that_a_site_adds_to_its_values_are_for_the_author_to_judge() {
    let design = Design { has_labels: false, ..Design::new(Shape::Cards, Classes::Plain) };
    for (field, old, new) in [("code", ">CR-", ">XL CR-"), ("name", "</h3>", " offer</h3>")] {
        let scratch = learned(DTD, &design.page(0..8), &design.records(0..2));
        let page = design.page(20..27).replace(&format!("='{field}'"), &format!("='part-{field}'"));
        scratch.write("new.html", page.replace(old, new).replace("h3", "h2"));
        scratch.wrapsmith("repair old new.html -o tried").ends_with(3, &format!("look at {field}"));
    }
}
