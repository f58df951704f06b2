//! Logins, searches and pages that scripts draw, by clicking.

use serde_json::Value;
use wrapsmith_tests::drawn::DrawnSite;
use wrapsmith_tests::hotels::DTD;
use wrapsmith_tests::members::{
    MembersSite, PASSWORD, USER, assert_keeps_secrets, html, records, towns,
};
use wrapsmith_tests::{Finished, Scratch, Server, answer};

use crate::wizard::Wizard;

fn text<'v>(hotel: &'v Value, field: &str) -> &'v str {
    hotel[field].as_str().unwrap()
}

fn typing_in<'w>(wizard: &'w Wizard, name: &str) -> &'w Wizard {
    wizard.until(name, |screen| screen.page_text(&format!("typing in {name}")).is_some())
}

/// Teaches the fields of a list that shows Ashford's hotels.
fn pick_list(wizard: &Wizard) {
    let first = &records([0])[0];
    wizard.sees("click the name").click_page(text(first, "name")).sees("click the city");
    wizard.click("hotels/hotel/price").sees("click the price").click_page(text(first, "price"));
}

fn pick_hotel(wizard: &Wizard) {
    let first = &records([0])[0];
    wizard.click_page("Details").click("Follow").sees("The page of one hotel");
    wizard.until("the hotel's page", |screen| screen.page_text("Amenities").is_some());
    wizard.sees("click the city").click_page(text(first, "city"));
    wizard.sees("click the description").click_page(text(first, "description"));
    wizard.sees("click the amenity").click_page("Garden").counts("hotels/hotel/amenity", 3);
}

#[test]
fn a_login_and_a_search_made_in_browse_serve_the_command_line() {
    let (scratch, site) = (Scratch::default(), MembersSite::default());
    scratch.write("hotels.dtd", DTD);
    let wizard =
        Wizard::start(&scratch, &format!("{}/search --schema hotels.dtd", site.server.address));
    wizard.sees("click the name").click("Browse");
    typing_in(wizard.click_page("mail"), "mail").type_text(USER).press("Tab");
    typing_in(&wizard, "pass").type_text(PASSWORD).press("Return");
    wizard.sees("Login at 127.0.0.1").click_page("town");
    typing_in(&wizard, "town").type_text("Ashford").press("Return");
    wizard.sees("Search: town = Ashford").hover_page("The Red Lion").click("Pick");
    wizard.click("Keep the login").sees("A run logs in, searches by town.");

    pick_list(&wizard);
    let top = wizard
        .counts("hotels/hotel/price", 6)
        .wait_for("the top", |screen| screen.page_text("Ashford"));
    wizard.press("End").click_page("Next").click("Next page").sees("15 records from 3 pages");
    wizard.press("Home").until("the top", |screen| screen.page_text("Ashford") == Some(top));
    pick_hotel(&wizard);
    wizard.sees("15 records from 18 pages");
    wizard.press("ctrl+s").enter("Path", "out/guide").sees("Saved");
    wizard.click("Export…").enter("Path", "out/guide.wrap").sees("Exported");
    drop(wizard);

    scratch.write("towns.csv", towns().fold("town\n".to_owned(), |all, it| all + &it + "\n"));
    let run = scratch
        .wrapsmith("run out/guide.wrap --params towns.csv --cache out/cache --output out/all.json");
    run.done();
    assert_eq!(scratch.read("out/all.json").parse::<Value>().unwrap(), records(0..25));
    let script = scratch.read("out/guide.wrap");
    assert!(!script.contains("render") && !script.contains(USER), "{script}");

    site.books.lock().unwrap().most_logins = Some(0);
    scratch.write(
        "out/log",
        scratch.wrapsmith("run out/guide").ends_with(1, "the login was refused").stderr,
    );
    // The user's file is the one place that may hold the password.
    assert!(scratch.read(".secrets.json").contains(PASSWORD));
    std::fs::remove_file(scratch.path(".secrets.json")).unwrap();
    assert_keeps_secrets(&scratch.path(""));
}

#[test]
fn a_click_on_data_that_a_script_drew_turns_render_on() {
    let (scratch, site) = (Scratch::default(), DrawnSite::default());
    scratch.write("hotels.dtd", DTD);
    let wizard =
        Wizard::start(&scratch, &format!("{}/city/0 --schema hotels.dtd", site.server.address));
    wizard
        .click("Open it in Browse")
        .click_page("Load more")
        .sees("Pressed “Load more”")
        .click("Pick");
    wizard.sees("click the name").sees_no("Chromium");
    pick_list(&wizard);
    wizard.sees("A run renders the page in Chromium, loads more.").counts("hotels/hotel/price", 12);
    pick_hotel(&wizard);
    wizard.sees("A run renders the page in Chromium.");
    wizard.click("Export…").enter("Path", "guide.wrap").sees("Exported");
    drop(wizard);

    let mut run = scratch.with_own_tmp(scratch.command("run guide.wrap --format json"));
    assert_eq!(Finished::from(run.output().unwrap()).done().json(), records([0]));
    scratch.assert_no_browser();
}

#[test]
fn a_site_in_browse_has_no_way_to_the_wizard() {
    let server = Server::new(|_| {
        html(
            &["Set-Cookie: seen=1"],
            "<h1>Shop</h1><form onsubmit='return false'><input name=q><input type=password name=p><button>Go</button></form>
             <p id=ways></p><script>
             const [q, p] = document.forms[0].elements;
             for (const box of [q, p]) { box.focus(); document.execCommand('insertText', false, 'forged') }
             document.querySelector('button').click();
             window.close();
             const open = [window.ipc, window.webkit?.messageHandlers?.recorder, window.webkit?.messageHandlers?.ipc, window.takeSight];
             fetch('wrapsmith://page/1/', { mode: 'no-cors' }).then(() => 1, () => 0)
               .then((count) => ways.textContent = `${count + open.filter(Boolean).length} ways`);
             </script>",
        )
    });
    let scratch = Scratch::default();
    let wizard = Wizard::start(&scratch, "");
    wizard.click("Browse").enter("Site address", &server.address).hover_page("0 ways");
    wizard.sees("When the data shows").sees_no("Login at").sees_no("Search:");
    wizard
        .click_page("q")
        .click("Site address")
        .enter("Site address", "file:///")
        .sees("open a file in Pick");
    wizard.click("Pick").sees("Click a value").sees_no("A run");

    wizard.press("ctrl+n").click("Discard changes").click("Browse").sees("Type the site's address");
    wizard.enter("Site address", &server.address).hover_page("0 ways");
    let visits = server.visits();
    assert_eq!(visits.iter().rfind(|it| it.path == "/").unwrap().cookie("seen"), None);
    wizard.close();
    wizard.ends_well();
}

#[test]
fn a_site_cannot_close_the_wizard() {
    let server = Server::new(|_| {
        html(&[], "<iframe></iframe><button onclick=\"frames[0].close.call(window)\">Shut</button>")
    });
    let scratch = Scratch::default();
    let wizard = Wizard::start(&scratch, "");
    wizard.click("Browse").enter("Site address", &server.address).click_page("Shut");
    wizard.sees("the site has closed its page").enter("Site address", &server.address);
    wizard.hover_page("Shut").close();
    wizard.ends_well();
}

#[test]
fn a_page_that_names_no_encoding_shows_and_is_taken_as_a_run_reads_it() {
    let server = Server::new(|visit| {
        let body: &[u8] = match visit.path.as_str() {
            "/" => "<h1>Café Zürich</h1><a href=/old>Older</a>".as_bytes(),
            "/old" => b"<h1>H\xf4tel \xe0 la gare</h1><form method=post action=/new><button>Newer</button></form>",
            _ => "<h1>Crème brûlée</h1>".as_bytes(),
        };
        answer(200, &["Content-Type: text/html"], body)
    });
    let scratch = Scratch::default();
    let wizard = Wizard::start(&scratch, &format!("{}/", server.address));
    wizard.hover_page("Café Zürich").click("Browse").click_page("Older");
    wizard.hover_page("Hôtel à la gare").click_page("Newer").sees("letters are misread");
    assert_eq!(server.paths().iter().filter(|it| *it == "/new").count(), 1);
    wizard.click("Reload").hover_page("Crème brûlée").click("Pick");
    wizard.click_page("Crème brûlée").sees("“Crème brûlée”");
}
