//! The video shop after its redesign.

use wrapsmith_tests::Scratch;

use crate::samples;
use crate::screen::Page;
use crate::wizard::Wizard;

const REDESIGNED: &str = "shop/site/redesigned/drama.html";
const MISFIT: &str = "The wrapper does not fit this page";

fn with_shop() -> Scratch {
    samples::copied("video-shop", "shop")
}

fn draws(page: &Page, look: &str) -> bool {
    page.outlines.iter().any(|(own, _)| own == look)
}

#[track_caller]
fn sees_state(wizard: &Wizard, field: &str, state: &str) {
    wizard.until(&format!("{field} to be {state}"), |screen| {
        screen.widget(field).is_some_and(|card| card.value == state)
    });
}

#[test]
fn the_redesigned_shop_is_repaired_corrected_and_saved() {
    let scratch = with_shop();
    let records = |page: &str| scratch.wrapsmith(&format!("run shop {page} --format json")).done();
    let expected = records("shop/site/comedy.html").json();
    let wizard = Wizard::start(&scratch, "shop");
    wizard.counts("VideoList/Video/Name", 6).sees_no(MISFIT);
    wizard.open(REDESIGNED).sees(MISFIT).sees("no record was found");
    wizard.click("Repair…").sees("Old page").click("Cancel").sees(MISFIT);

    wizard.click("Repair…");
    sees_state(&wizard, "VideoList/Video/Name", "moved");
    sees_state(&wizard, "VideoList/Video/Actors", "kept");
    wizard.sees_outline("Ines Varnhagen", "inferred").until("the changes on both pages", |it| {
        draws(&it.old_page, "inferred")
            && draws(&it.old_page, "tinted")
            && draws(&it.page, "tinted")
    });
    wizard.picture("repair", None);
    wizard.press("End").until("the old page to follow", |it| !it.old_page.shows("Second Reel"));
    wizard.press("Home").until("it to come back", |it| it.old_page.shows("Second Reel"));

    wizard.click("1 Features").sees("like “Ines Varnhagen”");
    wizard.click("Next step").sees("6 items").click("Next step").sees("6 complete");
    wizard.sees_outline("Ines Varnhagen", "block").click("Next step").sees("has-class('film')");
    wizard.click("Rules").sees("has-class('catalogue')").click("Records");

    // The first click misses, and the second replaces it.
    let actors = "Hattie Quill, Osric Denholme";
    wizard.click("VideoList/Video/Director").sees_outline("Ines Varnhagen", "spotlight");
    wizard.click_page(actors).sees_outline(actors, "clicked").sees("corrected");
    wizard.until("the new records to lose their directors", |screen| {
        screen.widgets.iter().filter(|cell| cell.name == "Noor Halvessen").count() == 1
    });
    wizard.click_page("Edmund Tarrow").sees_outline("Edmund Tarrow", "clicked");
    wizard
        .click("Apply")
        .sees("1 old page left")
        .counts("VideoList/Video/Director", 6)
        .sees_no(MISFIT);
    wizard.press("ctrl+z").sees(MISFIT).press("ctrl+shift+z").sees_no(MISFIT);
    wizard.press("ctrl+s").sees("Saved").close();
    wizard.ends_well();
    assert_eq!(records("shop/site/redesigned/comedy.html").json(), expected);
}

#[test]
fn an_exported_wrapper_is_repaired_alone_and_a_gone_field_becomes_optional() {
    let scratch = with_shop();
    scratch.wrapsmith("export shop --output shop.wrap").done();
    let page = scratch.read(REDESIGNED);
    let without_actors: Vec<_> = page.lines().filter(|it| !it.contains("Featuring")).collect();
    scratch.write("new.html", without_actors.join("\n"));

    let wizard = Wizard::start(&scratch, "shop.wrap");
    wizard.open("new.html").click("Repair…").sees("no sample of the old page");
    sees_state(&wizard, "VideoList/Video/Actors", "gone");
    wizard.sees("Apply anyway").click("Accept Actors").sees("now optional");
    wizard.click("Apply").sees("6 records, valid");
    wizard.press("ctrl+s").enter("Path", "mended").sees("Saved").close();
    wizard.ends_well();
    let films = scratch.wrapsmith("run mended new.html --format json").done().json();
    assert_eq!(films[0]["Name"], "The Salt Orchard");
    assert!(films[0].get("Actors").is_none());
}

#[test]
fn a_page_whose_output_is_right_can_be_approved() {
    let scratch = with_shop();
    let page = scratch.read("shop/site/drama.html");
    let unpriced = page.lines().map(|line| match line.contains("<b>VHS</b>") {
        true => "<div><b>VHS</b> <span>ask at the counter</span></div>",
        false => line,
    });
    scratch.write("news.html", unpriced.collect::<Vec<_>>().join("\n"));
    scratch.wrapsmith("check shop news.html").ends_with(3, "VHSPrice");

    let wizard = Wizard::start(&scratch, "shop");
    wizard.open("news.html").sees(MISFIT).click("Approve this page").sees_no(MISFIT);
    wizard.press("ctrl+s").sees("Saved").close();
    wizard.ends_well();
    scratch.wrapsmith("check shop news.html").done();
}
