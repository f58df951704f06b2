use wrapsmith_page::{Origin, Page};

use crate::select;

fn page_at(address: Option<&str>, html: &str) -> Page {
    Page::parse(
        html.as_bytes(),
        &Origin { address: address.map(|a| a.parse().unwrap()), charset: None },
    )
    .unwrap()
}

fn link(address: Option<&str>, head: &str) -> String {
    page_at(address, &format!("{head}<a href=' ../a b '>x</a>"))
        .locate("/html/body/a/@href")
        .unwrap()
        .region()
        .value()
}

#[test]
fn links_are_absolute_by_base_and_address() {
    let address = Some("https://me:secret@guide.example/x/y/list");
    assert_eq!(link(address, ""), "https://guide.example/x/a%20b");
    assert_eq!(link(address, "<base href='/p/q/'>"), "https://guide.example/p/a%20b");
    assert_eq!(
        link(None, "<!-- saved from url=(0026)https://guide.example/s/t/ -->"),
        "https://guide.example/s/a%20b"
    );
}

#[test]
fn without_a_web_address_links_stay_as_written() {
    assert_eq!(link(None, ""), "../a b");
    assert_eq!(link(Some("file:///pages/list.html"), "<base href='file:///pages/'>"), "../a b");
}

#[test]
fn a_picture_is_its_real_address_not_the_placeholder() {
    for attributes in [
        "data-src=/mug.jpg",
        "srcset='/w_1,h_1/small.jpg 320w, /mug.jpg 640w'",
        "data-srcset=/mug.jpg",
    ] {
        let page = page_at(
            Some("https://shop.example/"),
            &format!("<img src='data:image/gif;base64,R0lG' {attributes}>"),
        );
        let picture = select(&page, "img")[0].first().picture().unwrap();
        assert_eq!(picture.region().value(), "https://shop.example/mug.jpg");
    }
}

#[test]
fn a_browsers_copy_of_a_picture_has_no_address_at_the_site() {
    let page =
        wrapsmith_page::Page::from_html("<!-- saved from url=(0022)https://guide.example/ -->")
            .unwrap();
    assert_eq!(page.resolve("./Guide_files/a.png"), "./Guide_files/a.png");
    assert_eq!(page.resolve("./a.png"), "https://guide.example/a.png");
}
