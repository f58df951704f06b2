use wrapsmith_tests::{Scratch, checkout};

use crate::hotels;
use crate::wizard::Wizard;

#[test]
fn four_clicks_give_a_wrapper_that_runs_on_another_page() {
    let (scratch, site) = (Scratch::default(), hotels::site());
    scratch.write("hotels.dtd", hotels::DTD);
    let wizard = Wizard::start(&scratch, "");
    wizard.open(&format!("{}/melbourne.html", site.address));
    wizard.until("the page", |screen| screen.page_text("The Wattle House").is_some());
    wizard.click("Load a DTD…").enter("Path", "hotels.dtd");

    let clicks = [
        ("name", "The Wattle House"),
        ("phone", "(03) 5550 0141"),
        ("fax", "(03) 5550 0142"),
        ("price", "A$189"),
    ];
    for (field, text) in clicks {
        wizard.sees(&format!("click the {field}")).click_page(text).sees_outline(text, "clicked");
    }
    wizard.sees("8 records, valid against the DTD").sees("<price>A$142</price>");
    wizard.sees_outline("Yarra Bend Lodge", "inferred").sees_outline("Yarra Bend Lodge", "record");

    // The finished sample, whose rules are written by hand, tells what is right.
    let by_hand = |city: &str| {
        let mut run = scratch.command(&format!("run --format json --param city={city}"));
        let output = run.arg(checkout().join("sample-projects/hotel-guide")).output().unwrap();
        serde_json::from_slice::<Vec<serde_json::Value>>(&output.stdout).unwrap()
    };
    wizard.click("Table");
    let melbourne = by_hand("melbourne");
    assert_eq!(melbourne.len(), 8);
    for hotel in melbourne {
        wizard.sees(hotel["name"].as_str().unwrap());
    }

    step_through_the_second_hotel(&wizard);

    wizard.click("Save").enter("Path", "guide").sees("Saved");
    wizard.click("Export…").enter("Path", "guide.wrap").sees("Exported");
    wizard.press("ctrl+q");
    wizard.ends_well();

    let xml =
        scratch.wrapsmith(&format!("run guide.wrap {}/edinburgh.html", site.address)).done().stdout;
    assert_eq!(xml, expected_xml(&by_hand("edinburgh")));
    scratch.assert_valid(&xml, "hotels.dtd");
}

fn step_through_the_second_hotel(wizard: &Wizard) {
    wizard.click("Steps").click("Next record").sees("Enters hotel 1.");
    wizard.press("Right").sees("Enters hotel 2.").sees_outline("(03) 5550 0177", "spotlight");
    wizard.click("In").click("Out").sees("name takes “Yarra Bend Lodge”.");
    wizard.click("Over").sees("phone takes").click("Over").sees("Why is this empty?");
    wizard.click("Over").sees("price takes “A$142”.").sees_outline("A$142", "spotlight");
    wizard.click("Back").sees("The path reaches").press("shift+F8").sees("Why is this empty?");
    wizard.press("Left").sees("Enters hotel 1.").press("Right").sees("Enters hotel 2.");
    wizard.press("F11").press("shift+F11").press("F10");
    wizard.sees("phone takes “(03) 5550 0177”.");
    wizard
        .sees_outline("(03) 5550 0177", "spotlight")
        .until("the price to go dark", |screen| !screen.outlines("A$142", "spotlight"));
}

fn expected_xml(hotels: &[serde_json::Value]) -> String {
    assert!(hotels.iter().any(|hotel| hotel["fax"].is_null()) && hotels.len() > 2);
    let mut xml = String::from("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<hotels>\n");
    for hotel in hotels {
        xml += "  <hotel>\n";
        for field in ["name", "phone", "fax", "price"] {
            let text = hotel[field].as_str().map(|text| text.replace('&', "&amp;"));
            xml.extend(text.map(|text| format!("    <{field}>{text}</{field}>\n")));
        }
        xml += "  </hotel>\n";
    }
    xml + "</hotels>\n"
}
