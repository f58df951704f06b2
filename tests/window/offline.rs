use std::io::ErrorKind;
use std::net::TcpListener;

use wrapsmith_tests::{OUTGOING, Scratch};

use crate::wizard::Wizard;

#[test]
fn a_saved_page_opens_no_connection_and_runs_no_script() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    listener.set_nonblocking(true).unwrap();
    let on_site =
        |text: &str| text.replace("SITE", &format!("http://{}", listener.local_addr().unwrap()));
    let scratch = Scratch::default();
    scratch.write("page.html", on_site(OUTGOING));
    scratch.write(
        "page_files/own.css",
        on_site("@import 'SITE/a.css'; .unwanted { display: none } p { background: url(SITE/b) }"),
    );
    scratch.write(
        "page_files/own.svg",
        on_site(r#"<svg xmlns="http://www.w3.org/2000/svg"><image href="SITE/c"/></svg>"#),
    );

    let wizard = Wizard::start(&scratch, "page.html");
    for text in ["Heading", "A link", "A new window", "A form"] {
        wizard.click_page(text).sees(&format!("“{text}”")).click("Close").sees_no("Hide this");
    }
    wizard.until("the page in its own style", |screen| {
        screen.page_text("Heading").is_some() && screen.page_text("Unstyled").is_none()
    });
    wizard.press("ctrl+q");
    wizard.ends_well();
    assert_eq!(
        listener.accept().map(drop).map_err(|error| error.kind()),
        Err(ErrorKind::WouldBlock)
    );
}
