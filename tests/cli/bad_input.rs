//! Each kind of bad input gets a message that names the cause and the place.

use wrapsmith_tests::{Server, dead_address};

use crate::{SHOP_DTD, SHOP_RULES, shop};

const PICTURE: &[u8] = b"\x89PNG\r\n\x1A\n\0\0\0\rIHDR\0\0\0\x01\0\0\0\x01\x08\x06\0\0\0";

#[test]
fn missing_files() {
    let scratch = shop();
    scratch.write("other/notes.txt", "");
    scratch
        .wrapsmith("run shop gone.html")
        .ends_with(4, "cannot read gone.html: no such file or folder");
    scratch.wrapsmith("run gone a.html").ends_with(1, "cannot read gone: no such file or folder");
    scratch
        .wrapsmith("run other a.html")
        .ends_with(1, "other is not a project: it holds no wrapper.wrap");
    scratch.wrapsmith("run shop other").ends_with(1, "other holds no pages");
    scratch
        .wrapsmith("run shop a.html -o gone/out.xml")
        .ends_with(1, "cannot write gone/out.xml: no such folder");
}

#[test]
fn binary_files() {
    let scratch = shop();
    scratch.write("mug.png", PICTURE);
    scratch
        .wrapsmith("run shop mug.png")
        .ends_with(4, "cannot read mug.png: this is a binary file");
    scratch.wrapsmith("run mug.png").ends_with(1, "mug.png is a binary file");
}

#[test]
fn a_bad_dtd() {
    let scratch = shop();
    scratch.write("shop/schema.dtd", SHOP_DTD.replace("name, price?", "name price?"));
    scratch
        .wrapsmith("run shop a.html")
        .ends_with(1, "shop/schema.dtd, line 3, column 22: expected `,`, `|` or `)`");
    scratch.write("shop/schema.dtd", [SHOP_DTD.as_bytes(), b"<!-- Caf\xE9 -->"].concat());
    scratch.wrapsmith("run shop a.html").ends_with(1, "shop/schema.dtd, line 7: this is not UTF-8");
}

#[test]
fn a_bad_script() {
    let scratch = shop();
    scratch.write("shop/wrapper.wrap", SHOP_RULES.replace("price", "prise"));
    let told = scratch.wrapsmith("run shop a.html").ends_with(1, "did you mean `price`?").stderr;
    assert!(
        told.starts_with("error: in the DTD")
            && told.contains("shop/wrapper.wrap:4:5")
            && told.contains("^^^^^"),
        "{told}"
    );
    scratch.write("shop/wrapper.wrap", SHOP_RULES.replace("//li", "//li["));
    scratch.wrapsmith("export shop").ends_with(1, "shop/wrapper.wrap:2:");
    scratch
        .write("empty.wrap", "")
        .wrapsmith("run empty.wrap")
        .ends_with(1, "empty.wrap holds no script");
}

#[test]
fn a_dead_address_is_named_without_its_password() {
    let address = dead_address();
    let finished = shop()
        .wrapsmith(&format!("run shop --retries 1 {}", address.replace("//", "//ann:secret@")));
    let told = finished
        .ends_with(4, &format!("cannot read {address}/: cannot connect to the server"))
        .stderr;
    assert!(!told.contains("secret"));
}

#[test]
fn an_http_error() {
    let site = Server::of_pages(|_| None);
    shop()
        .wrapsmith(&format!("run shop {}/old", site.address))
        .ends_with(4, "/old: the server answered with HTTP status 404");
}

#[test]
fn wrong_usage() {
    let scratch = shop();
    scratch.wrapsmith("run").ends_with(2, "<WRAPPER>");
    scratch.wrapsmith("run shop --format yaml").ends_with(2, "xml, json, jsonl");
    scratch.wrapsmith("run shop --param town").ends_with(2, "NAME=VALUE");
    scratch.wrapsmith("run shop --base shop.example").ends_with(2, "starts with http://");
    scratch.wrapsmith("run shop - -").ends_with(2, "only once");
}
