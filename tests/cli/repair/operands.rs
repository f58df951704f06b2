//! Paths in `let`, `where` and `call` break like those of fields.

use serde_json::json;
use wrapsmith_tests::Scratch;

use super::{mended, run};

const DTD: &str = "<!ELEMENT shop (item*)> <!ELEMENT item (name, price?, note?)>
    <!ELEMENT name (#PCDATA)> <!ELEMENT price (#PCDATA)> <!ELEMENT note (#PCDATA)>";
const NOTE: &str = "schema 'note.dtd'\nparam of\nstart 'note.html'\nnote = concat(//p, $of)\n";

fn page(names: [&str; 5], price_class: &str) -> String {
    let item = |(at, name): (usize, &&str)| {
        format!("<li class=item><b>{name}</b> <i class={price_class}>£{}.50</i></li>", 3 + 7 * at)
    };
    format!("<ul>{}</ul>", names.iter().enumerate().map(item).collect::<String>())
}

/// An approved wrapper `old` with these lines, and a page on which the prices have another class.
fn shop(lines: &str) -> (Scratch, String) {
    let scratch = Scratch::default();
    let script = format!(
        "schema 'schema.dtd'\nshop {{\n  item in //li {{\n    {lines}\n    name = b\n  }}\n}}\n"
    );
    scratch.write("old/schema.dtd", DTD).write("old/wrapper.wrap", script);
    scratch.write("old/note.wrap", NOTE).write("old/note.html", "<p>Notes");
    scratch.write(
        "old.html",
        page(["Blue mug", "Milk jug", "Teapot", "Egg cup", "Soup bowl"], "price"),
    );
    scratch.write("old/note.dtd", "<!ELEMENT note (#PCDATA)>");
    scratch.wrapsmith("check old old.html --approve").done();
    (scratch, page(["Ladle", "Whisk", "Frying pan", "Cake tin", "Pepper mill"], "price-now"))
}

#[track_caller]
fn assert_only_the_class_changed(scratch: &Scratch) {
    let old = scratch.read("old/wrapper.wrap").replace("'note.wrap'", "\"../old/note.wrap\"");
    assert_eq!(scratch.read("mended/wrapper.wrap"), old.replace("'price'", "'price-now'"));
}

#[test]
fn a_condition_that_lost_its_path_lets_nothing_through_unnoticed() {
    let (scratch, page) = shop("where not(starts-with(i[has-class('price')], '£1'))");
    let kept = json!([{"name": "Ladle"}, {"name": "Cake tin"}, {"name": "Pepper mill"}]);
    assert_eq!(mended(&scratch, &page), kept);
    assert_only_the_class_changed(&scratch);
}

#[test]
fn a_variable_is_mended_and_the_rules_that_read_it_stay() {
    let (scratch, page) =
        shop("let cost = i[has-class('price')] => number\n    where $cost < 12\n    price = $cost");
    let cheap = json!([{"name": "Ladle", "price": "3.50"}, {"name": "Whisk", "price": "10.50"}]);
    assert_eq!(mended(&scratch, &page), cheap);
    assert_only_the_class_changed(&scratch);
}

#[test]
fn the_argument_of_a_call_is_mended() {
    let (scratch, page) = shop("note = call 'note.wrap' with of = i[has-class('price')]");
    scratch.write("new.html", page);
    run(&scratch, "old", "new.html").ends_with(3, "path-in-call-note");
    scratch.wrapsmith("repair old new.html -o mended").done();
    assert_only_the_class_changed(&scratch);
}
