//! From the start screen to a file of records, with no DTD.

use std::process::Command;

use wrapsmith_tests::{Scratch, program};

use crate::hotels;
use crate::wizard::Wizard;

pub const FIELDS: [(&str, &str); 4] = [
    ("The Wattle House", "name"),
    ("14 Lantern Lane, Carlton", "address"),
    ("(03) 5550 0141", "phone"),
    ("A$189", "price"),
];

pub fn name(wizard: &Wizard, text: &str, name: &str) {
    wizard.click_page(text).enter("Name a new field", name).sees_outline(text, "clicked");
}

#[test]
fn a_list_of_four_fields_is_a_csv_file_within_eight_clicks() {
    let (scratch, site) = (Scratch::default(), hotels::site());
    let wizard = Wizard::start(&scratch, "");
    wizard.sees("Turn a page into data").open(&format!("{}/melbourne.html", site.address));
    FIELDS.iter().for_each(|(text, field)| name(&wizard, text, field));
    wizard.click("Run…").click("Run").sees("8 records from 1 page saved in melbourne.csv");
    assert!(wizard.clicks() <= 8, "{} clicks", wizard.clicks());

    let csv = scratch.read("melbourne.csv");
    let rows: Vec<_> = csv.trim_start_matches('\u{feff}').lines().collect();
    assert_eq!((rows.len(), rows[0]), (9, "name,address,phone,price"));
    assert_eq!(rows[2], "Yarra Bend Lodge,\"220 Boathouse Road, Abbotsford\",(03) 5550 0177,A$142");

    wizard.click("Copy the command").sees("Exported");
    let command = wizard.wait_for("the command", |screen| {
        screen
            .widgets
            .iter()
            .find_map(|it| it.name.strip_prefix("wrapsmith run").map(str::to_owned))
    });
    std::fs::remove_file(scratch.path("melbourne.csv")).unwrap();
    let mut shell = Command::new("sh");
    shell
        .args(["-c", &format!("\"$0\" run {command}")])
        .arg(program("wrapsmith"))
        .env("NO_PROXY", "*");
    assert!(shell.status().unwrap().success());
    assert_eq!(scratch.read("melbourne.csv"), csv);
}

#[test]
fn a_wrapper_made_with_no_dtd_has_one_that_its_output_follows() {
    let (scratch, site) = (Scratch::default(), hotels::site());
    let wizard = Wizard::start(&scratch, &format!("{}/melbourne.html", site.address));
    name(&wizard, "The Wattle House", "name");
    name(&wizard, "A$189", "price");
    wizard
        .click("Clean the values")
        .sees("A$189  →  189")
        .click("Clean: Number")
        .sees("<price>142</price>");
    for (path, new_name) in [("records/record", "hotel"), ("records", "hotels")] {
        wizard.click(path).press("F2").enter("New name", new_name).sees(&format!("<{new_name}>"));
    }
    wizard.click("hotels/hotel/price").click("Field settings").click("Make it an attribute");
    wizard.sees("<hotel price=\"189\">").click("Add a field").enter("Add a field", "fax");
    wizard
        .press("Escape")
        .drag_to_page("hotels/hotel/fax", "(03) 5550 0142")
        .counts("hotels/hotel/fax", 5);
    wizard.click("+ Sample").enter("Path", &format!("{}/toronto.html", site.address));
    wizard.until("both samples to pass", |screen| {
        ["melbourne", "toronto"]
            .iter()
            .all(|name| screen.widget(name).is_some_and(|it| it.value == "passes"))
    });
    wizard.click("Save").enter("Path", "guide").sees("Saved");

    let xml =
        scratch.wrapsmith(&format!("run guide {}/edinburgh.html", site.address)).done().stdout;
    scratch.assert_valid(&xml, "guide/schema.dtd");
    assert!(scratch.read("guide/schema.dtd").contains("<!ELEMENT hotel (name, fax?)>"));
    assert!(xml.matches("<hotel price=").count() > 2 && xml.contains("<fax>"), "{xml}");
}
