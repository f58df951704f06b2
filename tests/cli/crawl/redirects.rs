//! Sites that let no one in without a cookie.

use std::collections::BTreeSet;

use wrapsmith_tests::{Answer, Server, answer};

use super::{
    finding::{crawl, product},
    shop::{link, page, teas},
};

const COOKIE: &str = "Set-Cookie: seen=1; Path=/";

fn lead(to: &str, headers: &[&str]) -> Answer {
    answer(302, &[&[&*format!("Location: {to}")], headers].concat(), "")
}

/// The teas that a crawl finds where `gate` answers each request without the cookie.
fn found_behind(gate: fn(&str) -> Answer) -> BTreeSet<usize> {
    let server = Server::new(move |visit| match visit.path.split('?').next().unwrap() {
        "/robots.txt" | "/sitemap.xml" => answer(404, &[], ""),
        _ if !visit.head.contains("seen=1") => gate(&visit.path),
        "/" => page("Home", &["/tea/1", "/tea/2"].map(link).concat()),
        path => path.strip_prefix("/tea/").map_or_else(|| answer(404, &[], ""), product),
    });
    teas(&crawl(&server, "").ends_with(0, "records").json())
}

#[test]
fn a_page_is_had_by_way_of_the_redirect_that_gives_its_cookie() {
    let gates: [fn(&str) -> Answer; 4] = [
        |path| lead(path, &[COOKIE]),
        |path| match path.ends_with("?cookie=set") {
            true => page("Please allow cookies", ""),
            false => lead(&format!("{path}?cookie=set"), &[COOKIE]),
        },
        |path| match path.strip_prefix("/gate?back=") {
            Some(back) => lead(back, &[COOKIE]),
            None => lead(&format!("/gate?back={path}"), &[]),
        },
        |path| match path.strip_prefix("/gate") {
            Some(back) => lead(back, &[COOKIE]),
            None => lead(&format!("/gate{path}"), &[]),
        },
    ];
    for (number, gate) in gates.into_iter().enumerate() {
        assert_eq!(found_behind(gate), BTreeSet::from([1, 2]), "gate {number}");
    }
}

#[test]
fn a_redirect_that_does_not_lead_back_is_a_link_though_it_sets_a_cookie() {
    let server = Server::new(|visit| match visit.path.as_str() {
        "/" => page("Home", &["/tea/1", "/tea/2", "/tea/3", "/tea/4"].map(link).concat()),
        "/tea/2" => lead("/about", &[COOKIE]),
        "/tea/3" => lead("/missing", &[COOKIE]),
        "/tea/4" => lead("/tea/5", &[COOKIE]),
        "/about" => page("About us", ""),
        path => path.strip_prefix("/tea/").map_or_else(|| answer(404, &[], ""), product),
    });
    assert_eq!(teas(&crawl(&server, "").ends_with(0, "records").json()), BTreeSet::from([1, 5]));
}
