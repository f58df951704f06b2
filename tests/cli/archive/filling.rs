//! A watch breaks, its wrapper is mended, and the archive fills the gap.

use std::{
    sync::{Arc, Mutex},
    thread,
    time::Duration,
};

use wrapsmith_tests::{Scratch, Server};

use super::{add_tour, list_page};

#[test]
fn a_mended_wrapper_fills_what_the_archive_has_of_the_gap() {
    // The list, and the page of any item.
    let site = Arc::new(Mutex::new([String::new(), String::new()]));
    let shown = site.clone();
    let server = Server::of_pages(move |path| {
        let [list, item] = shown.lock().unwrap().clone();
        (path != "/robots.txt")
            .then(|| ("text/html", if path == "/list" { list } else { item }.into()))
    });
    let scratch = Scratch::default();
    add_tour(&scratch, &format!("start '{}/list'", server.address));
    scratch.write("tour/schema.dtd", crate::SHOP_DTD.replace("price?", "price"));
    scratch.write("shop.watch", "source shop = 'tour'");
    let visit = |list: &str, item: &str| {
        *site.lock().unwrap() = [list.into(), item.into()];
        let status = scratch.wrapsmith("watch shop.watch --once --warc kept").status;
        // History counts in seconds.
        thread::sleep(Duration::from_secs(1));
        status
    };
    let (list, new_list) = (list_page("mug", None), list_page("mug", None).replace("li>", "p>"));
    assert_eq!(visit(&list, "<i>4</i>"), Some(0));
    assert_eq!(visit(&list, "<em>5</em>"), Some(3));
    assert_eq!(visit(&new_list, "<em>6</em>"), Some(3));
    scratch.wrapsmith("history fill shop.watch shop kept").ends_with(3, "price");

    let mended =
        scratch.read("tour/wrapper.wrap").replace("//li", "//li | //p").replace("//i ", "//em ");
    scratch.write("tour/wrapper.wrap", mended);
    assert_eq!(visit(&new_list, "<em>7</em>"), Some(0));
    let requests = server.visits().len();
    // The broken wrapper found no link on the new list, so that visit cannot be had.
    let fill = scratch.wrapsmith("history fill shop.watch shop kept");
    let fill = fill.ends_with(4, "/item/mug: the archive has no capture of it from this visit");
    assert!(fill.stdout.contains("1 new version from 2 archived visits"), "{fill:#?}");
    assert_eq!(server.visits().len(), requests);
    for (version, price) in [(1, "4\n"), (2, "5\n"), (3, "7\n")] {
        let query = format!("history query shop.watch shop */price --at {version}");
        assert_eq!(scratch.wrapsmith(&query).done().stdout, price);
    }
}
