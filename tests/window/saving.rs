use wrapsmith_tests::Scratch;

use crate::wizard::Wizard;
use crate::{hotels, samples};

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

    let requests = site.paths();
    let wizard = Wizard::start(&scratch, "guide");
    wizard.sees_outline("The Wattle House", "clicked").sees_outline("Hotel Bluestone", "inferred");
    wizard.sees("click the phone").click_page("(03) 5550 0177").counts("hotels/hotel/phone", 8);
    wizard.press("ctrl+s").sees("Saved").close();
    wizard.ends_well();
    assert!(scratch.read("guide/wrapper.wrap").contains("phone"));
    assert_eq!(site.paths(), requests);
}

#[test]
fn text_that_is_typed_but_not_applied_is_asked_about_recovered_and_saved() {
    let scratch = samples::copied("hotel-guide", "guide");
    let wizard = Wizard::start(&scratch, "guide");
    wizard.click("The DTD's text").click("DTD text").press("ctrl+End").type_text("<!-- mine -->");
    wizard.sees("<!-- mine -->").close().sees("typed, but not applied").click("Cancel");
    wizard.until("the copy to be written", |_| {
        let copies = scratch.path(".home/recovery").read_dir().into_iter().flatten().flatten();
        let mut notes = copies.flat_map(|it| std::fs::read_to_string(it.path().join("note.json")));
        notes.any(|note| note.contains("<!-- mine -->"))
    });
    wizard.kill();

    let wizard = Wizard::start(&scratch, "");
    wizard.click("Recover").sees("<!-- mine -->").close().click("Save first");
    wizard.ends_well();
    assert!(scratch.read("guide/schema.dtd").contains("<!-- mine -->"));
}

#[test]
fn unsaved_work_and_the_settings_outlive_kill_9() {
    let (scratch, site) = (Scratch::default(), hotels::site());
    let wizard = hotels::with_names(&scratch, &site);
    wizard.click("The DTD's text").sees("<!ELEMENT hotels");
    wizard.sees("click the phone").click_page("(03) 5550 0141").counts("hotels/hotel/phone", 8);
    let holds = |file: &str, text: &str| {
        std::fs::read_to_string(scratch.path(file)).is_ok_and(|it| it.contains(text))
    };
    wizard.until("the copy and the settings to be written", |_| {
        wizard.hover_page("A$189").hover_page("A$142");
        let folder = format!(".home/recovery/{}", scratch.list(".home/recovery")[0]);
        let is_whole = |copy| {
            holds(&format!("{folder}/{copy}/script.txt"), "phone")
                && holds(&format!("{folder}/note.json"), &format!("\"copy\": {copy}"))
        };
        (is_whole(0) || is_whole(1)) && holds(".home/wizard.json", "\"shows_dtd\": true")
    });
    wizard.kill();

    let requests = site.paths();
    let wizard = Wizard::start(&scratch, "");
    wizard.sees("was left unsaved").click("Recover").counts("hotels/hotel/phone", 8);
    wizard.sees_outline("The Wattle House", "clicked").sees("<!ELEMENT hotels");
    assert!(wizard.title().starts_with('●'));
    wizard.close().click("Save first").enter("Path", "guide");
    wizard.ends_well();
    assert_eq!((site.paths(), scratch.list(".home/recovery").len()), (requests, 0));

    let wizard = Wizard::start(&scratch, "");
    wizard.click("Open guide").counts("hotels/hotel/phone", 8);
    scratch
        .write("guide/wrapper.wrap", scratch.read("guide/wrapper.wrap") + "# edited elsewhere\n");
    wizard.until("the warning", |screen| {
        wizard.hover_page("A$189").hover_page("A$142");
        screen.says("wrapper.wrap has changed on the disk")
    });
    wizard.click("Reload").click("Rules").sees("# edited elsewhere");
}
