use wrapsmith_tests::{Finished, Scratch, dead_address, program};

use crate::hotels;

#[test]
fn bad_input_is_named_and_costs_no_work() {
    let (scratch, site) = (Scratch::default(), hotels::site());
    scratch.write("picture.html", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\x01\0\0\0\x01");
    scratch.write("bad.dtd", "<!ELEMENT hotels (hotel*)>\n<!ELEMENT hotel (name phone)>");
    scratch
        .write("broken/schema.dtd", hotels::DTD)
        .write("broken/wrapper.wrap", "hotels {\n  hotel in //div[ {\n}");
    scratch.write("taken/wrapper.wrap", "somebody else's");
    let wizard = hotels::with_names(&scratch, &site);

    for (place, message) in [
        ("absent.html", "absent.html: no such file"),
        ("picture.html", "binary"),
        (&dead_address(), "cannot connect"),
        (&format!("{}/atlantis.html", site.address), "status 404"),
        ("bad.dtd", "bad.dtd, line 2"),
        ("broken", "wrapper.wrap:2:"),
    ] {
        wizard.open(place).sees(message).click("Dismiss").sees_no(message);
    }
    wizard
        .click("Save")
        .enter("Path", "taken")
        .sees("holds other work")
        .click("Cancel")
        .sees_no("Save the project");
    assert_eq!(scratch.read("taken/wrapper.wrap"), "somebody else's");

    wizard
        .click("Rules")
        .click("Script")
        .until("the editor", |screen| screen.widget("Script").is_some_and(|edit| edit.focused));
    wizard
        .press("ctrl+End")
        .type_text("]")
        .sees("Line 10: expected a setting or a block")
        .click("Discard this edit")
        .sees_no("Discard this edit");

    wizard.counts("hotels/hotel/name", 8).sees_outline("The Wattle House", "clicked");
    wizard.click("Save").enter("Path", "guide").sees("Saved");
    let run = scratch.wrapsmith("run guide --format json").ends_with(3, "phone");
    assert_eq!(run.json()[7]["name"], "Café Verde Rooms");
}

#[test]
fn without_a_display_the_wizard_says_so() {
    let output =
        std::process::Command::new(program("wrapsmith-wizard")).env_remove("DISPLAY").output();
    Finished::from(output.unwrap()).ends_with(1, "needs an X11 or XWayland display");
}
