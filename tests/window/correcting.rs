use wrapsmith_tests::Scratch;

use crate::hotels;
use crate::wizard::Wizard;

const LIST: &str = r#"<!doctype html><style>div { margin: 24px }</style><main>
<div class="item"><h3>Kettle</h3><p><b>Price:</b> <span>24</span></p></div>
<div class="item"><h3>Teapot</h3><p><b>Price:</b> <span>31</span></p></div>
<div class="item"><h3>Holidays</h3><em class="advert">Sponsored</em><p><b>Price:</b> <span>900</span></p></div>
<div class="item"><h3>Strainer</h3><p><b>Price:</b> <span>6</span></p></div></main>"#;

#[test]
fn a_wrong_record_is_rejected_and_that_can_be_undone() {
    let scratch = Scratch::default();
    scratch.write("list.html", LIST);
    let wizard = Wizard::start(&scratch, "list.html");
    wizard.click_page("Kettle").enter("Name a new field", "title").counts("records/record", 4);
    wizard.click_page("Holidays").click("✗ Wrong record").counts("records/record", 3);
    wizard.sees_outline("Holidays", "rejected").sees_no("<title>Holidays</title>");
    wizard.press("ctrl+z").counts("records/record", 4);
    wizard.press("ctrl+shift+z").counts("records/record", 3);
    wizard.click("<title>Strainer</title>").sees_outline("Strainer", "spotlight");
}

#[test]
fn a_rule_edited_by_hand_changes_only_through_an_accepted_diff() {
    let (scratch, site) = (Scratch::default(), hotels::site());
    let wizard = hotels::with_names(&scratch, &site);
    wizard
        .click("Rules")
        .click("Script")
        .until("the editor", |screen| screen.widget("Script").is_some_and(|edit| edit.focused));
    wizard
        .press("ctrl+a")
        .type_text("hotels { hotel in //div[has-class('card')] { name = .//h3 } }");
    wizard.sees("name = .//h3 } }").counts("hotels/hotel/name", 8);

    wizard.sees("click the phone").click_page("(03) 5550 0141").counts("hotels/hotel/phone", 8);
    wizard
        .click("hotels/hotel/name")
        .sees("Click any name")
        .click_page("Hotel Bluestone")
        .sees("another rule for name");
    wizard.click("XML").sees("<name>Yarra Bend Lodge ★★★</name>");
    wizard.click("Rules").click("Accept").sees_no("another rule for name");
    wizard.click("XML").sees("<name>Yarra Bend Lodge</name>");
}
