//! `next`, `follow` and the pages behind it.

use serde_json::{Value, json};
use wrapsmith_tests::Scratch;

use super::run;

const GOODS: [&str; 8] = [
    "Blue mug",
    "Milk jug",
    "Brown teapot",
    "Egg cup",
    "Soup bowl",
    "Butter dish",
    "Side plate",
    "Gravy boat",
];

const SCRIPT: &str = "next //a[. = 'Next']/@href

shop {
  item in //li {
    name = b
    follow a[has-class('more')]/@href {
      price = //p[@id='price']
    }
  }
}
";

fn price(at: usize) -> String {
    format!("£{}.50", 3 + 2 * at)
}

/// Two pages of goods, each with a page of its own.
fn write_site(scratch: &Scratch, item: &str, next: &str, detail: &str) {
    let item =
        |at: usize| item.replace("NAME", GOODS[at]).replace("LINK", &format!("item-{at}.html"));
    let list = |from: usize| {
        format!("<h1>Crockery</h1><ul>{}</ul>", (from..from + 4).map(item).collect::<String>())
    };
    scratch.write("site/page-1.html", list(0) + next).write("site/page-2.html", list(4));
    for (at, name) in GOODS.iter().enumerate() {
        scratch.write(
            &format!("site/item-{at}.html"),
            format!("<h1>{name}</h1>{}", detail.replace("PRICE", &price(at))),
        );
    }
}

#[test]
fn a_renamed_next_link_and_a_moved_follow_link_are_mended() {
    let scratch = Scratch::default();
    scratch.write("shop/schema.dtd", crate::SHOP_DTD).write("shop/wrapper.wrap", SCRIPT);
    let detail = "<p id=price>PRICE</p>";
    write_site(
        &scratch,
        "<li><b>NAME</b> <a class=more href=LINK>Details</a></li>",
        "<a href=page-2.html>Next</a>",
        detail,
    );
    scratch.wrapsmith("check shop site/page-1.html --approve").done();

    write_site(
        &scratch,
        "<li><b>NAME</b> <p><a href=LINK>Details</a></p></li>",
        "<a rel=next href=page-2.html>Older</a>",
        detail,
    );
    run(&scratch, "shop", "site/page-1.html").ends_with(3, "`next` finds no link");
    scratch.wrapsmith("repair shop site/page-1.html -o mended").done();
    let all: Value = GOODS
        .iter()
        .enumerate()
        .map(|(at, name)| json!({"name": name, "price": price(at)}))
        .collect();
    assert_eq!(run(&scratch, "mended", "site/page-1.html").done().json(), all);
}
