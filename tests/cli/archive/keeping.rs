//! What `--warc` keeps of pages that take more than an address to reach.

use std::{fs::File, io};

use flate2::read::MultiGzDecoder;
use wrapsmith_tests::{
    Finished, Scratch, Server, answer, hotels,
    members::{MembersSite, PASSWORD, secrets_for},
};

use super::{add_tour, list_page, prices};
use crate::{SHOP_RULES, names, shop, shop_page};

fn unpacked(scratch: &Scratch) -> String {
    let files = scratch.list("kept").into_iter().filter(|name| name.ends_with(".gz"));
    let open = |name| MultiGzDecoder::new(File::open(scratch.path("kept").join(name)).unwrap());
    files.map(|name| io::read_to_string(open(name)).unwrap()).collect()
}

#[test]
fn nothing_from_behind_a_login_is_kept() {
    let (scratch, site) = (Scratch::default(), MembersSite::default());
    scratch.write("w/wrapper.wrap", site.script()).write("w/schema.dtd", hotels::DTD);
    let mut command = scratch.command("run w -f json --warc kept");
    let run = Finished::from(command.envs(secrets_for(&site.server, PASSWORD)).output().unwrap());
    let records = run.ends_with(0, "note: pages behind a login are not archived").json();
    let kept = unpacked(&scratch);
    assert!(kept.contains("<form"), "the login's own page is there");
    for secret in [PASSWORD, "POST /", "cookie", records[0]["name"].as_str().unwrap()] {
        assert!(!kept.contains(secret), "{secret} is in {kept}");
    }
}

#[test]
fn the_results_of_each_search_are_kept() {
    let server = Server::new(|visit| match &*visit.body {
        [] => answer(200, &[], "<form method=post><input name=q></form>"),
        form => answer(200, &[], shop_page(str::from_utf8(&form[2..]).unwrap())),
    });
    let scratch = shop();
    let steps = format!("param q = 'mug'\nstart '{}/'\nsubmit with q = $q\n", server.address);
    scratch.write("shop/wrapper.wrap", steps + SHOP_RULES);
    for word in ["mug", "jug"] {
        scratch.wrapsmith(&format!("run shop -p q={word} --warc kept")).done();
    }
    let run = scratch.wrapsmith("run shop kept -f json");
    assert_eq!((run.status, &*names(&run)), (Some(0), "mug jug"), "{run:#?}");
    scratch.write("shop.watch", "source shop = 'shop'").wrapsmith("watch shop.watch --once");
    scratch.wrapsmith("history fill shop.watch shop kept").ends_with(1, "which search");
}

#[test]
fn links_still_lead_on_when_a_key_has_been_taken_out_of_them() {
    let server = Server::of_pages(|path| {
        let page = match path {
            "/list?apikey=open-sesame" => list_page("mug", Some("?apikey=open-sesame&token=2")),
            "/list?apikey=open-sesame&token=2" => list_page("jug", None),
            _ => "<i>4</i>".into(),
        };
        Some(("text/html", page.into()))
    });
    let scratch = Scratch::default();
    add_tour(&scratch, &format!("start '{}/list?apikey=open-sesame'", server.address));
    scratch.wrapsmith("run tour --warc kept").done();
    assert!(!unpacked(&scratch).contains("sesame"));
    assert_eq!(prices(&scratch.wrapsmith("run tour kept -f json").done()), "mug=4 jug=4");
}
