use wrapsmith_tests::Scratch;

use crate::hotels;
use crate::wizard::Wizard;

#[test]
fn closing_asks_first_and_the_project_reopens_offline() {
    let (scratch, site) = (Scratch::default(), hotels::site());
    let wizard = hotels::with_names(&scratch, &site);
    // The dialogs and the menu lie over the page. A click reaches them only if the view makes way.
    wizard.close().sees("Save your work first?").click("Cancel").sees_no("Save your work first?");
    assert!(wizard.title().starts_with("● Untitled"));
    wizard.click("Edit").click("Remove this page from the project").sees("Turn a page into data");
    wizard.click("Undo").sees_outline("The Wattle House", "clicked");
    wizard.close().click("Save first").enter("Path", "guide");
    wizard.ends_well();

    let requests = site.requests();
    let wizard = Wizard::start(&scratch, "guide");
    wizard.sees_outline("The Wattle House", "clicked").sees_outline("Hotel Bluestone", "inferred");
    wizard.sees("click the phone").click_page("(03) 5550 0177").counts("hotels/hotel/phone", 8);
    wizard.press("ctrl+s").sees("Saved").close();
    wizard.ends_well();
    assert!(scratch.read("guide/wrapper.wrap").contains("phone"));
    assert_eq!(site.requests(), requests);
}
