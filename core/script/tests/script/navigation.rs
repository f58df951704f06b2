//! `next` and `follow`: as data, and under edits.

use wrapsmith_script::{Next, Outcome, Params, Script, Visit};

use crate::{compile, field, hotels, outline, page};

#[test]
fn requests_travel_as_data_and_their_replies_merge_in_the_order_of_the_dtd() {
    let script = "next //a[@rel]\nhotels {\n hotel in //p {\n let short = .//b\n price = i\n follow .//b {\n name = concat($short, ' ', //h1)\n amenity = //li\n }\n }\n}";
    let (program, params) = (compile(script, &hotels()), Params::new());
    let list = "<p><a href=ash><b>Ash</b></a><i>1</i><p><b>Elm</b><i>2</i><p><b>Fir<a href=fir></a></b><hr><a rel href=2><img></a>";
    let stored =
        serde_json::to_string(&program.read(&page(list), &params, &Visit::default())).unwrap();
    let mut outcome: Outcome = serde_json::from_str(&stored).unwrap();
    assert_eq!(outcome.next, Next::Page { link: "2".into(), is_guess: false });
    let links: Vec<_> = outcome.requests.iter().map(|it| (it.link.as_deref(), it.record)).collect();
    assert_eq!(links, [(Some("ash"), Some(1)), (Some("fir"), Some(3))]);

    let first = outcome.requests[0].clone();
    let visit = Visit { errand: Some(first.errand), carried: first.values, ..Visit::default() };
    let reply = program.read(&page("<h1>Inn</h1><li>Bar"), &params, &visit);
    program.merge(&mut outcome, vec![Some(reply), None]);
    assert_eq!(
        outline(&outcome.root),
        "hotels(hotel(name(Ash Inn) price(1) amenity(Bar)) hotel(price(2)) hotel())"
    );
    let (gaps, name) = (program.gaps(&outcome), field("hotels/hotel/name"));
    assert_eq!([1, 2, 3].map(|record| gaps.explain(Some(record), &name)), [false, false, true]);
}

#[test]
fn edits_build_next_and_follow_and_leave_the_rest() {
    let (schema, hotel) = (hotels(), field("hotels/hotel"));
    let plain = "start 'a.html' # first\n\nhotels {\n  hotel in //p {\n    name = b # kept\n    phone = i\n  }\n}\n";
    let script = Script::parse(plain).unwrap().with_next(None, "//a[1]").unwrap();
    let (script, id) = script.with_new_follow(&schema, None, &hotel, "a/@href").unwrap();
    let on_page = |script: Script, name: &str, body| {
        script
            .with_rule_on(&schema, Some(&id), &field(&format!("hotels/hotel/{name}")), body)
            .unwrap()
    };
    let script = on_page(on_page(script, "rooms/single", "//s"), "phone", "//u");
    let script =
        script.with_next(Some(&id), "//a[2]").unwrap().with_follow_rule(&id, "b/a").unwrap();
    assert_eq!(
        script.source(),
        "start 'a.html' # first
next //a[1]

hotels {
  hotel in //p {
    name = b # kept
    follow b/a {
      next //a[2]
      phone   = //u
      rooms {
        single = //s
      }
    }
  }
}
"
    );
    assert_eq!(script.page_of(&field("hotels/hotel/rooms/single")).as_ref(), Some(&id));
    assert_eq!(script.page_of(&field("hotels/hotel/name")), None);
    assert_eq!(
        script.without_follow(&id).without_next(None).source(),
        plain.replace("    phone = i\n", "")
    );
}

#[test]
fn a_new_rule_for_next_keeps_its_condition() {
    let script = Script::parse("next //a until //b # old\n").unwrap();
    assert_eq!(script.with_next(None, "//i").unwrap().source(), "next //i until //b # old\n");
}
