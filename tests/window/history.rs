use wrapsmith_tests::Scratch;

use crate::wizard::Wizard;

const RULES: &str = "start \"teas.html\"
shop {
  tea in //li {
    name  = b
    price = i
  }
}
";

fn show(scratch: &Scratch, teas: &[(&str, &str)]) {
    let rows = teas.iter().map(|(name, price)| format!("<li><b>{name}</b> <i>${price}</i></li>"));
    scratch.write("shop/teas.html", rows.collect::<String>());
}

#[test]
fn versions_are_compared_plotted_and_subscribed_to() {
    let scratch = Scratch::default();
    show(&scratch, &[("Sencha", "8.00"), ("Assam", "5.50")]);
    scratch.write("shop/wrapper.wrap", RULES).wrapsmith("check shop --approve").done();
    let wizard = Wizard::start(&scratch, "shop");
    wizard.click("View").click("History").sees("No version is stored yet");
    wizard.click("Check now").sees("The records of version 1").sees("Assam");

    show(&scratch, &[("Sencha", "7.50"), ("Assam", "5.50"), ("Matcha", "14.00")]);
    wizard.click("Check now").sees("shop: 1 new, 1 changed").sees("$8.00 → $7.50").sees_no("Assam");
    show(&scratch, &[("Sencha", "7.00"), ("Matcha", "14.00")]);
    wizard.click("Check now").sees("From version 2 to version 3").sees("Assam").sees_no("Matcha");
    wizard.xdotool(&["keydown", "shift"]).click("Version 1").sees("From version 1 to version 3");
    wizard.xdotool(&["keyup", "shift"]).sees("Matcha: 14");

    wizard.click("$8.00 → $7.00").sees("Sencha: 8, 7.5, 7").sees_no("Matcha: 14");
    wizard.click("Subscribe…").click("price falls").sees("where name = 'Sencha' and fall(");
    wizard.click("E-mail").click("Subscribe").sees("not an e-mail address");
    wizard.click("Feed").click("Subscribe").sees("1 subscription").sees_no("price falls");

    scratch.write("shop/teas.html", "<h1>Back soon</h1>");
    wizard.click("Check now").sees("The wrapper is broken").sees("3 versions");
    show(&scratch, &[("Sencha", "6.30"), ("Matcha", "7.00")]);
    scratch.wrapsmith("watch shop --once").ends_with(0, "version 4");
    let feed = scratch.read("shop/price-falls.atom");
    assert!(feed.contains("$7.00 → $6.30") && !feed.contains("Matcha"), "{feed}");
    wizard.click("Back to the page").sees("File").press("ctrl+s").sees("Saved").close();
    wizard.ends_well();
}
