//! A hostile page in an old and a new design, with a listener and some private files that tell if it gets at them.

use std::net::TcpListener;
use std::process::Command;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use wrapsmith_tests::{OUTGOING, Scratch};

use crate::watcher::{Happening, Watcher};

/// It goes before the rest, which takes the page away as soon as it runs.
const PRYING: &str = r#"<!doctype html><script>console.log("A script " + "has run")</script>
<link rel="stylesheet" href="PRIVATE/sheet.css"><link rel="stylesheet" href="../private/near.css">
<link rel="stylesheet" href="page_files/../../private/roundabout.css"><link rel="stylesheet" href="page_files/linked.css">
<style>@import url(PRIVATE/import.css); li { background: url(PRIVATE/back.svg) }</style>
<script src="PRIVATE/script.js"></script>"#;

const PRYING_BODY: &str = r#"<img src="PRIVATE/picture.svg"><img src="../private/near.svg">
<iframe src="PRIVATE/frame.html"></iframe><object data="PRIVATE/object.html"></object><embed src="PRIVATE/embed.html">
<iframe src="javascript:console.log('A script ' + 'has run')"></iframe>
<iframe src="data:text/html,<script>console.log('A script ' + 'has run')</script><img src=SITE/data>"></iframe>
<svg onload="console.log('A script ' + 'has run')"><script>console.log('A script ' + 'has run')</script></svg>
<p><a href="javascript:void(document.body.textContent = 'Taken over')">A script's link</a>
<a href="PRIVATE/link.html">A file's link</a></p>"#;

const OWN_SHEET: &str = "@import 'SITE/a.css'; @import 'PRIVATE/import.css';
    .unwanted { display: none } p { background: url(SITE/b) }";
const OWN_PICTURE: &str = r#"<svg xmlns="http://www.w3.org/2000/svg"><image href="SITE/c"/><image href="PRIVATE/near.svg"/></svg>"#;

const PRIVATE_FILES: &str = "sheet.css near.css roundabout.css linked.css import.css back.svg script.js picture.svg \
    near.svg frame.html object.html embed.html link.html";

const DESIGNS: [(&str, &str); 2] = [
    ("page", "<li><b>NAME</b> <i>PRICE</i></li>"),
    ("new", "<div class=tea><h3>NAME</h3><span class=cost>PRICE</span></div>"),
];
const TEAS: [(&str, &str); 3] = [("Sencha", "$8.00"), ("Assam", "$5.50"), ("Matcha", "$14.00")];
const DTD: &str = "<!ELEMENT shop (tea*)> <!ELEMENT tea (name, price)>
    <!ELEMENT name (#PCDATA)> <!ELEMENT price (#PCDATA)>";

/// The pages are `saved/page.html` and `saved/new.html`.
pub struct Trap {
    pub scratch: Scratch,
    connections: Arc<AtomicUsize>,
    private: Watcher,
}

#[derive(Debug, Default, PartialEq)]
pub struct Harm {
    /// As Chromium's console tells.
    pub has_run: bool,
    pub files_read: Vec<String>,
    pub connections: usize,
}

impl Trap {
    pub fn new() -> Self {
        let (scratch, listener) = (Scratch::default(), TcpListener::bind("127.0.0.1:0").unwrap());
        let site = format!("http://{}", listener.local_addr().unwrap());
        let private = format!("file://{}", scratch.path("private").display());
        let write = |name: String, text: &str| {
            scratch.write(&name, text.replace("SITE", &site).replace("PRIVATE", &private));
        };
        for (name, design) in DESIGNS {
            let teas =
                TEAS.map(|(name, price)| design.replace("NAME", name).replace("PRICE", price));
            let page = [PRYING, OUTGOING, PRYING_BODY, &teas.concat()].concat();
            let own = format!("{name}_files");
            write(format!("saved/{name}.html"), &page.replace("page_files", &own));
            write(format!("saved/{own}/own.css"), OWN_SHEET);
            write(format!("saved/{own}/own.svg"), OWN_PICTURE);
            let link = scratch.path(&format!("saved/{own}/linked.css"));
            std::os::unix::fs::symlink(scratch.path("private/linked.css"), link).unwrap();
        }
        PRIVATE_FILES.split(' ').for_each(|name| write(format!("private/{name}"), "/* mine */"));

        let connections = Arc::new(AtomicUsize::new(0));
        let counter = Arc::clone(&connections);
        std::thread::spawn(move || {
            listener.incoming().for_each(|_| _ = counter.fetch_add(1, Ordering::SeqCst))
        });
        let private = Watcher::new(&[scratch.path("private")], Happening::OPEN);
        Self { scratch, connections, private }
    }

    /// Adds the project `shop`, which is taught on the old design.
    pub fn taught() -> Self {
        let trap = Self::new();
        let scratch = trap.scratch.write("shop.dtd", DTD);
        scratch.write("teas.json", r#"[{"name": "Sencha", "price": "$8.00"}]"#);
        let learn =
            "learn --schema shop.dtd --page saved/page.html --examples teas.json --output shop";
        assert_eq!(scratch.wrapsmith(learn).status, Some(0));
        trap
    }

    pub fn harm(&self) -> Harm {
        let connections = self.connections.load(Ordering::SeqCst);
        Harm { has_run: false, files_read: self.private.news(), connections }
    }

    pub fn file_address(&self, name: &str) -> String {
        format!("file://{}", self.scratch.path(name).display())
    }

    /// The document as Chromium has it after some seconds of its own time, and the harm done till then.
    pub fn in_chromium(&self, address: &str) -> (String, Harm) {
        let mut chromium = Command::new("chromium");
        chromium.args(["--headless", "--no-sandbox", "--disable-gpu", "--enable-logging=stderr"]);
        // Its own errands must not leave the machine.
        chromium.args(["--disable-background-networking", "--no-proxy-server"]);
        chromium.arg("--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1");
        chromium.arg(format!("--user-data-dir={}", self.scratch.path(".chromium").display()));
        chromium.args(["--virtual-time-budget=5000", "--dump-dom", address]);
        let output = chromium.output().expect("Chromium is installed");
        let has_run = String::from_utf8_lossy(&output.stderr).contains("A script has run");
        (String::from_utf8_lossy(&output.stdout).into(), Harm { has_run, ..self.harm() })
    }
}
