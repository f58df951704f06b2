use std::{
    collections::HashSet,
    sync::atomic::{AtomicUsize, Ordering},
    thread,
    time::Duration,
};

use serde_json::Value;
use wrapsmith_tests::{
    Answer, answer,
    hotels::{CITIES, HotelSite},
};

use super::{guide, pages_asked};

#[test]
fn one_wrapper_gives_every_hotel_of_every_city_in_order() {
    let site = HotelSite::default();
    let (scratch, records) = (guide(&site), site.records(0..CITIES));
    assert_eq!(scratch.wrapsmith("run guide -f json").done().json(), records);
    let asked = pages_asked(&site.server);
    assert_eq!(asked.iter().collect::<HashSet<_>>().len(), asked.len(), "no page is fetched twice");

    let lines = scratch.wrapsmith("run guide -f jsonl").done().stdout;
    let lines = lines.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    assert_eq!(lines.collect::<Value>(), records);

    let xml = scratch.wrapsmith("run guide").done().stdout;
    scratch.assert_valid(&xml, "guide/schema.dtd");
    let descriptions = xml.lines().filter_map(|line| line.trim().strip_prefix("<description>"));
    let wanted = records.as_array().unwrap().iter().map(|it| it["description"].as_str().unwrap());
    assert!(descriptions.map(|it| it.trim_end_matches("</description>")).eq(wanted));
}

#[test]
fn pages_that_answer_out_of_order_give_records_in_page_order() {
    let site = HotelSite::new(|visit, _| {
        if visit.path.ends_with("-0") || visit.path == "/city/0" {
            thread::sleep(Duration::from_millis(40));
        }
        None
    });
    assert_eq!(guide(&site).wrapsmith("run guide -f json").done().json(), site.records(0..CITIES));
}

#[test]
fn a_tenth_of_the_replies_failing_changes_nothing() {
    let replies = AtomicUsize::new(0);
    let site = HotelSite::new(move |visit, page| {
        let number = replies.fetch_add(1, Ordering::Relaxed);
        let head = format!("HTTP/1.1 200 OK\r\nContent-Length: {}\r\n\r\n", page.len());
        let half = [head.as_bytes(), &page.as_bytes()[..page.len() / 2]].concat();
        (number % 10 == 3 && visit.earlier < 2).then(|| match number / 10 % 5 {
            0 => answer(429, &["Retry-After: 0"], ""),
            1 => answer(503, &[], ""),
            2 => Answer::Close(Vec::new()),
            3 => Answer::Stall(half),
            _ => Answer::Close(half),
        })
    });
    let finished = guide(&site).wrapsmith("run guide -f json --timeout 1 --per-host 16");
    assert_eq!(finished.done().json(), site.records(0..CITIES));
    let asked = pages_asked(&site.server);
    assert!(asked.iter().collect::<HashSet<_>>().len() <= asked.len() * 92 / 100);
}

#[test]
fn a_dead_page_is_named_and_its_record_keeps_what_the_list_gave() {
    let site =
        HotelSite::new(|visit, _| (visit.path == "/hotel/0-1").then(|| answer(500, &[], "")));
    let scratch = guide(&site);
    let finished = scratch.wrapsmith("run guide --retries 1 -o hotels.json");
    finished.ends_with(4, &format!("cannot read {}/hotel/0-1: ", site.server.address));
    let mut records = site.records(0..CITIES);
    records[1].as_object_mut().unwrap().retain(|key, _| key != "description" && key != "amenity");
    assert_eq!(scratch.read("hotels.partial.json").parse::<Value>().unwrap(), records);
    assert_eq!(scratch.list(""), ["guide", "hotels.partial.json"]);
}

#[test]
fn a_followed_page_that_breaks_the_dtd_does_not_fit() {
    let site =
        HotelSite::new(|it, _| (it.path == "/hotel/0-1").then(|| answer(200, &[], "Log in")));
    let finished = guide(&site).wrapsmith("run guide");
    finished.ends_with(3, "record 2: hotels/hotel/description is missing");
}

#[test]
fn max_pages_bounds_each_list() {
    let site = HotelSite::default();
    let finished = guide(&site).wrapsmith("run guide -f json --max-pages 1").done();
    site.redesign(|design| design.most_hotels = 6);
    assert_eq!(finished.json(), site.records(0..CITIES));
}
