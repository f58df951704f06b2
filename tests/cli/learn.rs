use serde_json::json;
use wrapsmith_tests::{Scratch, Server};

use crate::{SHOP_DTD, names};

const LEARN: &str = "learn --schema shop.dtd --page leeds.html --examples leeds.json --output shop";
const LEEDS: [(&str, &str); 4] =
    [("Blue mug", "£4"), ("Milk jug", ""), ("Café teapot", "£19"), ("Egg cup", "£2")];
const EXAMPLES: &str =
    r#"[{"name": "Blue mug", "price": "£4"}, {"name": "Café teapot", "price": "£19"}]"#;

fn page(items: &[(&str, &str)]) -> String {
    let card = |&(name, price): &(&str, &str)| {
        let price = if price.is_empty() {
            String::new()
        } else {
            format!("<span class=price>{price}</span>")
        };
        let advert = if name.starts_with("Advert") { " promoted" } else { "" };
        format!("<div class='card{advert}'><h3>{name}</h3>{price}</div>")
    };
    format!(
        "<!DOCTYPE html><h1>Crockery</h1><main>{}</main>",
        items.iter().map(card).collect::<String>()
    )
}

fn lesson() -> Scratch {
    let scratch = Scratch::default();
    scratch
        .write("shop.dtd", SHOP_DTD)
        .write("leeds.html", page(&LEEDS))
        .write("leeds.json", EXAMPLES);
    scratch
}

#[test]
fn two_examples_teach_a_wrapper_for_other_pages() {
    let scratch = lesson();
    let report = scratch.wrapsmith(LEARN).done().stdout;
    let row = |field| {
        report
            .lines()
            .map(|line| line.split_whitespace().collect::<Vec<_>>())
            .find(|row| row.first() == Some(&field))
            .unwrap()
    };
    assert_eq!([row("item*")[1], row("name")[1], row("price?")[1]], ["4", "4", "3"], "{report}");
    assert!(["sure", "likely", "unsure"].contains(&row("name")[2]), "{report}");
    assert!(scratch.read("shop/wrapper.wrap").contains(row("price?")[3]));
    assert_eq!(row("link?")[1..], ["0", "(no", "example)"]);

    scratch.write("york.html", page(&[("Soup bowl", ""), ("Side plate", "£3")]));
    let found = scratch.wrapsmith("run shop york.html -f json").done().json();
    assert_eq!(found, json!([{"name": "Soup bowl"}, {"name": "Side plate", "price": "£3"}]));
    scratch.assert_valid(
        &scratch.wrapsmith("run shop leeds.html york.html").done().stdout,
        "shop.dtd",
    );
}

#[test]
fn a_rejected_record_belongs_to_the_page_before_it() {
    let scratch = lesson();
    scratch.write(
        "york.html",
        page(&[("Soup bowl", "£5"), ("Advert sale", "£1"), ("Side plate", "£3")]),
    );
    scratch
        .write("york.json", r#"[{"name": "Soup bowl"}]"#)
        .write("no.json", r#"[{"name": "Advert sale", "price": "£1"}]"#);
    scratch
        .wrapsmith(&format!("{LEARN} --page york.html --examples york.json --reject no.json"))
        .done();
    assert_eq!(
        names(&scratch.wrapsmith("run shop york.html -f json").done()),
        "Soup bowl Side plate"
    );
    assert_eq!(
        scratch.list("shop/samples"),
        ["leeds.html", "leeds.json", "york.html", "york.json"]
    );
}

#[test]
fn a_page_by_address_becomes_the_start_and_leaves_no_secret() {
    let site = Server::of_pages(|_| Some(("text/html; charset=utf-8", page(&LEEDS).into())));
    let scratch = lesson();
    let address =
        format!("{}/leeds?api_key=hush&sort=name", site.address.replace("//", "//ann:hush@"));
    scratch.wrapsmith(&LEARN.replace("leeds.html", &address)).done();
    for file in ["wrapper.wrap", "project.json", "samples/leeds.json"] {
        let text = scratch.read(&format!("shop/{file}"));
        assert!(
            !text.contains("hush") && !text.contains(scratch.path("").to_str().unwrap()),
            "{text}"
        );
    }
    assert_eq!(
        names(&scratch.wrapsmith("run shop -f json").done()),
        "Blue mug Milk jug Café teapot Egg cup"
    );
    assert_eq!(site.paths().last().unwrap(), "/leeds?sort=name");
}

#[test]
fn learning_again_replaces_the_examples_and_keeps_hand_edits() {
    let scratch = lesson();
    scratch.wrapsmith(LEARN).done();
    let script = scratch.read("shop/wrapper.wrap");
    let price = script.lines().find(|line| line.trim_start().starts_with("price")).unwrap();
    let edited = format!("# Mine.\n{}", script.replace(price, &format!("{price} => upper")));
    scratch
        .write("shop/wrapper.wrap", &edited)
        .write("shop/notes.txt", "mine")
        .write("york.html", page(&LEEDS[..3]));

    let report = scratch.wrapsmith(&LEARN.replace("leeds.html", "york.html")).done().stdout;
    assert!(
        report.contains("The rule for shop/item/price was edited by hand, and stays"),
        "{report}"
    );
    assert_eq!(scratch.read("shop/wrapper.wrap"), edited);
    assert_eq!(scratch.read("shop/notes.txt"), "mine");
    assert_eq!(scratch.list("shop/samples"), ["york.html", "york.json"]);
}

#[test]
fn a_new_dtd_replaces_the_copy_unless_that_was_edited() {
    let scratch = lesson();
    scratch.wrapsmith(LEARN).done();
    let renamed = SHOP_DTD.replace("shop", "store").replace("item", "ware");
    scratch.write("shop.dtd", &renamed).wrapsmith(LEARN).done();
    scratch.assert_valid(&scratch.wrapsmith("run shop leeds.html").done().stdout, "shop.dtd");

    let edited = renamed + "<!-- Mine. -->";
    scratch
        .write("shop/schema.dtd", &edited)
        .wrapsmith(LEARN)
        .ends_with(1, "shop/schema.dtd has edits");
    scratch.wrapsmith(&LEARN.replace("shop.dtd", "shop/schema.dtd")).done();
    scratch.wrapsmith(LEARN).ends_with(1, "shop/schema.dtd has edits");
    assert_eq!(scratch.read("shop/schema.dtd"), edited);
}

#[test]
fn a_folder_that_holds_something_else_is_refused() {
    let scratch = lesson();
    scratch
        .write("shop/notes.txt", "mine")
        .wrapsmith(LEARN)
        .ends_with(1, "shop already holds notes.txt");
    assert_eq!(scratch.list("shop"), ["notes.txt"]);
}

#[test]
fn examples_as_windows_saves_them_teach_the_same() {
    let scratch = lesson();
    let expected = scratch.wrapsmith(LEARN).done().stdout;
    scratch.write("leeds.json", crate::utf16(&EXAMPLES.replace(", ", ",\r\n")));
    assert_eq!(scratch.wrapsmith(LEARN).done().stdout, expected);
}

#[test]
fn bad_input_is_named_and_nothing_is_written() {
    for (file, content, message) in [
        (
            "leeds.json",
            r#"[{"name": "Blue mugs"}]"#,
            "\"Blue mugs\" is not on the page; the nearest text is \"Blue mug\"",
        ),
        ("leeds.json", r#"[{"nome": "Blue mug"}]"#, "the DTD has no field `nome`"),
        ("leeds.json", "[\n{\"name\": }]", "leeds.json: expected value at line 2 column 10"),
        ("no.json", r#"[{"name": "Spoon"}]"#, "no.json: "),
        (
            "shop.dtd",
            "<!ELEMENT shop (item*)>",
            "shop.dtd, line 1, column 17: the element `item` is never declared",
        ),
        ("leeds.html", "%PDF-1.7\0", "cannot read leeds.html: this is a PDF document"),
    ] {
        let scratch = lesson();
        scratch
            .write("no.json", "[]")
            .write(file, content)
            .wrapsmith(&format!("{LEARN} --reject no.json"))
            .ends_with(1, message);
        assert!(!scratch.path("shop").exists());
    }
    lesson()
        .wrapsmith(&LEARN.replace("leeds.json", "gone.json"))
        .ends_with(1, "cannot read gone.json: no such file");
    lesson().wrapsmith(&format!("{LEARN} --page leeds.html")).ends_with(2, "go in pairs");
}
