//! What must not get into a crawl's store.

use wrapsmith_tests::{Scratch, Server, answer};

use super::{
    finding::product,
    shop::{DTD, WRAPPER},
};

const HUSH: &str = "hush0123456789abcd";

fn project(settings: &str) -> Scratch {
    let scratch = Scratch::default();
    scratch
        .write("teas/wrapper.wrap", format!("{settings}\n{WRAPPER}"))
        .write("teas/schema.dtd", DTD);
    scratch
}

#[track_caller]
fn assert_hushed(scratch: &Scratch) {
    for name in scratch.list("").iter().filter(|name| name.starts_with("teas.sqlite")) {
        let bytes = std::fs::read(scratch.path(name)).unwrap();
        assert!(!String::from_utf8_lossy(&bytes).contains(HUSH), "{name}");
    }
}

#[test]
fn a_password_or_key_in_a_wrapper_a_parameter_or_a_start_is_refused() {
    let server = Server::new(|_| product("1"));
    let site = &server.address;
    let login =
        |value: &str| format!("login '{site}/in' {{ submit with 'user[password]' = {value} }}");
    for (settings, more) in [
        ("param api_key".into(), format!("-p api_key={HUSH}")),
        (format!("param maps_key = '{HUSH}'"), "-p maps_key=none".into()),
        (format!("param it\nstart '{site}/?key={{it}}'"), format!("-p it={HUSH}")),
        (format!("start '{}/'", site.replace("//", &format!("//me:{HUSH}@"))), String::new()),
        (login(&format!("'{HUSH}'")), String::new()),
        (format!("param it\n{}", login("$it")), format!("-p it={HUSH}")),
        (String::new(), format!("{site}/?key={HUSH}")),
    ] {
        let scratch = project(&settings);
        let refusal = scratch.wrapsmith(&format!("crawl teas {site}/ {more}"));
        assert!(!refusal.ends_with(1, "would be stored").stderr.contains(HUSH));
        assert_hushed(&scratch);
    }
    project("param sort_key")
        .wrapsmith(&format!("crawl teas {site}/ -p sort_key=price"))
        .ends_with(0, "1 record");
}

#[test]
fn a_login_leaves_neither_its_password_nor_its_cookie() {
    let server = Server::new(|visit| match (&*visit.method, &*visit.path) {
        ("GET", "/in") => {
            answer(200, &[], "<form method=post><input type=password name=pass></form></html>")
        }
        ("POST", _) => answer(200, &[&format!("Set-Cookie: id={HUSH}")], "Welcome"),
        (_, "/") => answer(302, &[&format!("Location: /tea/1?id={HUSH}")], ""),
        (_, path) if path.starts_with("/tea/") => product("1"),
        _ => answer(404, &[], ""),
    });
    let site = &server.address;
    let scratch = project(&format!("login '{site}/in' {{ submit with pass = secret password }}"));
    let mut crawl = scratch.command(&format!("crawl teas {site}/"));
    crawl.envs(wrapsmith_tests::members::secrets_for(&server, &format!("{HUSH}!")));
    scratch.start(crawl).finish().ends_with(0, "1 record");
    assert_hushed(&scratch);
}
