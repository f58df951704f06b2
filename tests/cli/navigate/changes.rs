//! `next` and `follow` on a site that changes.

use wrapsmith_tests::{
    Scratch,
    hotels::{CITIES, HotelSite},
};

use super::guide;

/// The guide's wrapper for one city at a time, with a profile.
fn approved(site: &HotelSite) -> Scratch {
    let scratch = guide(site);
    let script = "next //a[has-class('next')]
hotels {
  hotel in //div[has-class('card')] {
    name  = h3
    price = after('From:')
    follow a[has-class('more')] {
      city        = //address
      description = //*[@id='about']
      amenity     = //ul[has-class('amenities')]/li
    }
  }
}
";
    scratch.write("guide/wrapper.wrap", script);
    scratch.wrapsmith(&format!("check guide --approve {}", site.city(0))).done();
    scratch
}

fn all_cities(site: &HotelSite) -> String {
    (0..CITIES).map(|city| site.city(city)).collect::<Vec<_>>().join(" ")
}

#[test]
fn a_renamed_next_link_is_noticed_and_mended() {
    for next in [("class='fwd'", "More results"), ("", "Onwards!"), ("", "")] {
        let site = HotelSite::default();
        let scratch = approved(&site);
        site.redesign(|design| design.next = next);
        let city = site.city(2);
        scratch
            .wrapsmith(&format!("run guide {city}"))
            .ends_with(3, "`next` finds no link, but the list goes on");
        scratch.wrapsmith(&format!("repair guide {city} -o mended")).done();
        let finished = scratch.wrapsmith(&format!("run mended -f json {}", all_cities(&site)));
        assert_eq!(
            finished.done().json(),
            site.records(0..CITIES),
            "{}",
            scratch.read("mended/wrapper.wrap")
        );
    }
}

#[test]
fn a_catalogue_that_has_become_shorter_is_no_break() {
    let site = HotelSite::default();
    let scratch = approved(&site);
    for most in [7, 6, 1] {
        site.redesign(|design| design.most_hotels = most);
        let finished = scratch.wrapsmith(&format!("run guide -f json {}", all_cities(&site)));
        assert_eq!(finished.done().json(), site.records(0..CITIES));
    }
}

#[test]
fn a_renamed_link_to_follow_is_noticed_and_mended() {
    let site = HotelSite::default();
    let (scratch, city) = (approved(&site), site.city(0));
    site.redesign(|design| design.link = "read-on");
    scratch.wrapsmith(&format!("run guide {city}")).ends_with(3, "link-to-follow: 0 of 6 found");
    scratch.wrapsmith(&format!("repair guide {city} -o mended")).done();
    assert_eq!(
        scratch.wrapsmith(&format!("run mended -f json {city}")).done().json(),
        site.records([0])
    );
}

#[test]
fn approving_a_list_approves_the_pages_behind_it() {
    let site = HotelSite::default();
    let (scratch, city) = (approved(&site), site.city(1));
    scratch.wrapsmith("export guide -o guide.wrap").done();
    site.redesign(|design| design.about = ("<p id='about'>Book now and save!</p><p>", "</p>"));
    for wrapper in ["guide", "guide.wrap"] {
        let run = format!("run {wrapper} {city} {}", site.city(0));
        scratch.wrapsmith(&run).ends_with(3, "Book now and save!");
    }
}
