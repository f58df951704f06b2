//! A page that tries all it can to run, to read local files and to reach a host, wherever Wrapsmith shows one.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use wrapsmith_tests::Server;

use crate::desktop::Running;
use crate::screen::Page;
use crate::trap::{Harm, Trap};
use crate::wizard::Wizard;

/// Its scripts would have replaced the heading, and only its own stylesheet hides the other text.
fn is_still_and_styled(page: &Page) -> bool {
    page.shows("Heading") && !page.shows("Unstyled")
}

#[test]
fn it_does_no_harm_in_pick_or_in_a_repair() {
    let trap = Trap::taught();
    let wizard = Wizard::start(&trap.scratch, "saved/page.html");
    for text in ["Heading", "A link", "A new window", "A form", "A script's link", "A file's link"]
    {
        wizard.click_page(text).sees(&format!("“{text}”")).click("Close").sees_no("Hide this");
    }
    wizard.until("the page in its own style", |screen| is_still_and_styled(&screen.page));

    wizard.open("shop").counts("shop/tea/name", 3).open("saved/new.html");
    wizard.click("Repair…").sees("Old page").hover_page("A link").press("Home");
    wizard.until("both pages", |it| [&it.page, &it.old_page].into_iter().all(is_still_and_styled));
    wizard.close().click("Discard changes");
    wizard.ends_well();
    assert_eq!(trap.harm(), Harm::default());
}

#[test]
fn it_does_no_harm_in_the_report_of_a_diff() {
    let trap = Trap::taught();
    trap.scratch.wrapsmith("diff shop saved/new.html --html report.html").ends_with(3, "");
    let (report, harm) = trap.in_chromium(&trap.file_address("report.html"));
    assert!(report.matches("A new window").count() >= 2, "both pages are in {report}");
    assert_eq!(harm, Harm::default());
}

#[test]
fn it_does_no_harm_in_the_table_that_is_served() {
    let trap = Trap::new();
    let rules =
        "page { part in /html/*/* {\n markup = . => outer-html\n link = (@href | @src)[1] } }";
    trap.scratch.write("parts.wrap", format!("start 'saved/page.html'\n{rules}"));
    let mut serve = trap.scratch.command("serve --port 0 parts.wrap");
    let mut served = Running(serve.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap());
    let greeting = BufReader::new(served.0.stdout.as_mut().unwrap()).lines().next();
    let host = greeting.expect("it starts").unwrap().split('/').nth(2).unwrap().to_owned();
    let (table, harm) = trap.in_chromium(&format!("http://{host}/parts"));
    assert!(table.contains("\">&lt;script") && table.contains("\">&lt;iframe"), "{table}");
    assert_eq!(harm, Harm::default());
}

#[test]
fn a_browser_that_opens_it_as_it_is_springs_every_trap() {
    let trap = Trap::new();
    let (_, harm) = trap.in_chromium(&trap.file_address("saved/page.html"));
    assert!(harm.has_run && !harm.files_read.is_empty() && harm.connections > 0, "{harm:?}");
}

#[test]
fn in_browse_it_runs_in_a_sandbox_and_reads_no_file() {
    let trap = Trap::new();
    // It stays where it is, so that there is something to see.
    let page =
        trap.scratch.read("saved/page.html").replace("refresh", "").replace("location =", "");
    let site = Server::of_pages(move |_| Some(("text/html", page.clone().into())));
    let wizard = Wizard::start(&trap.scratch, "");
    wizard.click("Browse").enter("Site address", &site.address);
    wizard.until("the page", |screen| screen.page.shows("A link"));
    assert_eq!(wizard.has_sandbox(), can_make_sandboxes());
    let harm = trap.harm();
    assert!(harm.connections > 0 && harm.files_read.is_empty(), "{harm:?}");
}

#[test]
fn without_a_sandbox_browse_asks_nothing_of_the_site() {
    let (trap, site) = (Trap::new(), Server::of_pages(|_| None));
    let wizard = Wizard::start_with(&trap.scratch, "", ("PATH", "/nowhere"));
    wizard.click("Browse").enter("Site address", &site.address);
    wizard.sees("bubblewrap does not work here");
    assert!(site.paths().is_empty());
}

fn can_make_sandboxes() -> bool {
    let mut bwrap = Command::new("bwrap");
    bwrap.args([
        "--unshare-all",
        "--ro-bind",
        "/",
        "/",
        "--proc",
        "/proc",
        "--dev",
        "/dev",
        "true",
    ]);
    bwrap.output().is_ok_and(|output| output.status.success())
}
