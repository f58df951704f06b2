//! Checking, with a project `shop` that was learned from a price table.

mod command;
mod diff;
mod profile;

use wrapsmith_tests::Scratch;

use crate::SHOP_DTD;

const GOODS: [&str; 6] = ["Blue mug", "Milk jug", "Teapot", "Egg cup", "Soup bowl", "Butter dish"];

fn table(price_class: &str) -> String {
    let row =
        |(at, name)| format!("<tr><td class=name>{name}<td class={price_class}>£{}.50", 3 * at + 2);
    let rows: String = GOODS.iter().enumerate().map(row).collect();
    format!("<!DOCTYPE html><title>Crockery</title><h1>Crockery</h1><table id=goods>{rows}</table>")
}

/// `broken.html` has the prices under another class.
fn learned() -> Scratch {
    let examples =
        r#"[{"name": "Blue mug", "price": "£2.50"}, {"name": "Milk jug", "price": "£5.50"}]"#;
    let scratch = Scratch::default();
    scratch.write("shop.dtd", SHOP_DTD).write("examples.json", examples);
    scratch.write("old.html", table("price")).write("broken.html", table("cost"));
    scratch
        .wrapsmith("learn --schema shop.dtd --page old.html --examples examples.json -o shop")
        .done();
    scratch
}
