//! `next`, `follow`, `key` and a parameter, by clicking.

use serde_json::Value;
use wrapsmith_tests::Scratch;
use wrapsmith_tests::hotels::{CITIES, DTD, HotelSite};

use crate::wizard::Wizard;

fn text<'v>(hotel: &'v Value, field: &str) -> &'v str {
    hotel[field].as_str().unwrap()
}

#[test]
fn clicks_give_all_hotels_of_all_cities_each_with_its_own_page() {
    let (scratch, site) = (Scratch::default(), HotelSite::default());
    let hotels = site.records([0]);
    let (first, last) = (&hotels[0], &hotels[14]);
    scratch.write("hotels.dtd", DTD);
    let wizard = Wizard::start(&scratch, &format!("{} --schema hotels.dtd", site.city(0)));
    wizard.sees("click the name").click_page(text(first, "name")).sees("click the city");
    wizard.click("hotels/hotel/price").sees("click the price").click_page(text(first, "price"));
    wizard.counts("hotels/hotel/price", 6);

    let top = wizard.wait_for("the heading", |screen| screen.page_text("Ashford"));
    wizard.press("End").click_page("Next").click("Next page");
    wizard.sees("15 records from 3 pages").sees(text(last, "name"));

    wizard.press("Home").until("the top", |screen| screen.page_text("Ashford") == Some(top));
    wizard.click_page("Details").click("Follow").sees("The page of one hotel");
    wizard.until("the hotel's page", |screen| screen.page_text("Amenities").is_some());
    wizard.sees("click the city").click_page(text(first, "city"));
    wizard.sees("click the description").click_page(text(first, "description"));
    wizard.sees("click the amenity").click_page("Garden").counts("hotels/hotel/amenity", 3);
    wizard.sees("15 records from 18 pages").sees(text(last, "description"));
    wizard.picture("wizard-site", None);
    let requests = site.server.paths();
    for path in ["/city/0?page=3", "/hotel/0-14"] {
        assert_eq!(requests.iter().filter(|it| *it == path).count(), 1, "{requests:?}");
    }

    wizard.click("← Back to the list").sees_outline("Details", "clicked");
    wizard.click("Remove next").sees("6 records from 7 pages");
    wizard.click("Undo").sees("15 records from 18 pages");

    wizard.click("hotels/hotel/description").sees("The page of one hotel");
    wizard.click("Key: drop repeated records");
    wizard.click("+ Parameter").click("The part 0").enter("Name", "town").sees("town = 0");
    wizard.click("Export…").enter("Path", "guide.wrap").sees("Exported");
    assert_eq!(site.server.paths(), requests, "clicks fetch nothing again");

    assert!(scratch.read("guide.wrap").contains("key description"));
    let towns: String = (0..CITIES).map(|city| format!("{city}\n")).collect();
    scratch.write("towns.csv", format!("town\n{towns}"));
    let json = scratch.wrapsmith("run guide.wrap --params towns.csv --format json").done().stdout;
    assert_eq!(json.parse::<Value>().unwrap(), site.records(0..CITIES));
}
