//! `wrapsmith serve`, called as programs and browsers call it.

mod bounds;
mod browser;
mod sharing;

use std::{
    io::{BufRead, BufReader, Read, Write},
    net::TcpStream,
    process::{Child, Command, Stdio},
};

use serde_json::{Value, json};
use wrapsmith_tests::{Answer, Scratch, Server, Visit, answer, members};

use crate::{SHOP_RULES, shop, shop_page};

/// A running server, which ends with this.
struct Served {
    child: Child,
    /// Such as `127.0.0.1:8600`.
    host: String,
}

#[derive(Debug)]
struct Reply {
    status: u16,
    /// In lower case.
    head: String,
    body: String,
}

impl Served {
    fn new(scratch: &Scratch, arguments: &str) -> Self {
        Self::of(&mut scratch.command(&format!("serve --port 0 --retries 0 {arguments}")))
    }

    fn of(command: &mut Command) -> Self {
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let first = BufReader::new(child.stdout.take().unwrap()).lines().next();
        let host = first.expect("it starts").unwrap().split('/').nth(2).unwrap().to_owned();
        Self { child, host }
    }

    fn send(&self, line: &str, headers: &str) -> TcpStream {
        let host =
            if headers.contains("Host") { "".into() } else { format!("Host: {}\r\n", self.host) };
        let mut socket = TcpStream::connect(&self.host).unwrap();
        let request = format!("{line} HTTP/1.1\r\nConnection: close\r\n{host}{headers}\r\n\r\n");
        socket.write_all(request.replace("\r\n\r\n\r\n", "\r\n\r\n").as_bytes()).unwrap();
        socket
    }

    fn ask(&self, line: &str, headers: &str) -> Reply {
        Reply::on(self.send(line, headers))
    }

    fn get(&self, path: &str) -> Reply {
        self.ask(&format!("GET {path}"), "")
    }
}

impl Drop for Served {
    fn drop(&mut self) {
        let _ = self.child.kill().and(self.child.wait());
    }
}

impl Reply {
    fn on(mut socket: TcpStream) -> Self {
        let mut text = String::new();
        socket.read_to_string(&mut text).unwrap();
        let (head, body) = text.split_once("\r\n\r\n").unwrap();
        Self { status: head[9..12].parse().unwrap(), head: head.to_lowercase(), body: body.into() }
    }

    #[track_caller]
    fn is(self, status: u16, text: &str) -> Self {
        assert!(
            self.status == status && self.body.contains(text),
            "wanted {status} and {text:?}: {self:#?}"
        );
        self
    }

    #[track_caller]
    fn json(self) -> Value {
        serde_json::from_str(&self.is(200, "").body).unwrap()
    }
}

/// A site without a robots.txt.
fn site(respond: impl Fn(&Visit) -> Answer + Send + Sync + 'static) -> Server {
    Server::new(move |it| if it.path == "/robots.txt" { answer(404, &[], "") } else { respond(it) })
}

/// The project `shop`, which starts at the page of the parameter `town`.
fn shop_at(site: &Server, settings: &str) -> Scratch {
    let start = format!("param town = 'leeds'\nstart '{}/{{town}}'", site.address);
    let scratch = shop();
    scratch.write("shop/wrapper.wrap", format!("{start}\n{settings}\n{SHOP_RULES}"));
    scratch
}

#[test]
fn every_request_gets_fresh_output_in_the_shape_that_it_asks_for() {
    let site = site(|it| answer(200, &[], shop_page(&format!("{}#{}", it.path, it.earlier))));
    let scratch = shop_at(&site, "");
    scratch.wrapsmith("export shop -o other.wrap").done();
    let served = Served::new(&scratch, "shop other.wrap");
    assert!(served.host.starts_with("127.0.0.1:"));
    assert_eq!(served.get("/shop.json").json(), json!([{"name": "/leeds#0"}]));
    assert_eq!(served.get("/other.json").json(), json!([{"name": "/leeds#1"}]));
    assert_eq!(served.get("/shop.json?town=St+%C3%89").json()[0]["name"], "/St%20%C3%89#0");
    scratch.assert_valid(
        &served.get("/shop").is(200, "<name>/leeds#2</name>").body,
        "shop/schema.dtd",
    );
    assert!(served.get("/shop.csv").is(200, "/leeds#3").body.starts_with("town,name,price,link\n"));
    for (accepted, media_type) in [
        ("*/*", "application/xml"),
        ("application/json, text/plain, */*", "application/json"),
        ("text/html,application/xml;q=0.9", "text/html"),
        ("text/html;q=0.1, text/csv", "text/csv"),
    ] {
        let reply = served.ask("GET /shop", &format!("Accept: {accepted}")).is(200, "/leeds#");
        assert!(reply.head.contains(&format!("content-type: {media_type}")), "{reply:#?}");
    }
    assert_eq!(
        served.get("/").json(),
        json!({"shop": {"town": "leeds"}, "other": {"town": "leeds"}})
    );

    served.get("/shops").is(404, "there is /shop, /other");
    served.get("/shop?twon=york").is(400, "no parameter `twon`; there are: town");
    served.get("/shop?town=a&town=b").is(400, "twice");
    served.get("/shop?town=%E9").is(400, "UTF-8");
    served.ask("POST /shop", "").is(405, "GET");
}

#[test]
fn a_broken_wrapper_or_an_incomplete_run_is_an_error_without_records() {
    let site = site(|it| match it.path.as_str() {
        "/redesigned" => answer(200, &[], "<li><b>Mug</b><li><strong>Jug</strong><i>4</i>"),
        "/paged" => answer(200, &[], shop_page("Mug") + "<a rel=next href=/down>Next</a>"),
        "/down" => answer(500, &[], ""),
        "/slow" => Answer::Stall(Vec::new()),
        _ => answer(200, &[], shop_page("Mug")),
    });
    let served = Served::new(&shop_at(&site, "next //a[@rel='next']"), "shop --time-limit 3s");
    for shape in ["xml", "json", "csv", "html"] {
        for (town, cause) in [("redesigned", "does not fit"), ("paged", "HTTP status 500")] {
            let reply = served.get(&format!("/shop.{shape}?town={town}")).is(502, cause);
            assert!(!reply.body.contains("Mug"), "{reply:#?}");
        }
    }
    served.get("/shop?town=slow").is(504, "did not end");
    served.get("/shop").is(200, "Mug");
}

#[test]
fn a_fixed_parameter_is_neither_shown_nor_set() {
    let site = site(|_| answer(404, &[], ""));
    let served = Served::new(&shop_at(&site, ""), "shop --param town=hush&hush");
    for reply in [served.get("/shop.html").is(502, "404"), served.get("/").is(200, "shop")] {
        assert!(!reply.body.contains("hush"), "{reply:#?}");
    }
    served.get("/shop?town=york").is(400, "no parameter `town`");
    assert_eq!(site.paths(), ["/robots.txt", "/hush%26hush"]);
}

#[test]
fn a_fixed_key_is_hidden_in_the_output_and_a_fixed_word_is_not() {
    let site =
        site(|visit| answer(200, &[], format!("<li><b>{}</b><a href='#top'></a>", visit.path)));
    for (value, shown) in [("9f8e7d6c5b4a3921", "/HIDDEN"), ("Wolverhampton", "/Wolverhampton")] {
        let served = Served::new(&shop_at(&site, ""), &format!("shop --param town={value}"));
        let record = &served.get("/shop.json").json()[0];
        assert_eq!(
            [&record["name"], &record["link"]],
            [shown, &format!("{}{shown}#top", site.address)]
        );
    }
}

#[test]
fn callers_share_one_login_and_each_gets_its_own_search() {
    let (site, scratch) = (members::MembersSite::default(), Scratch::default());
    scratch
        .write("w/wrapper.wrap", site.script())
        .write("w/schema.dtd", wrapsmith_tests::hotels::DTD);
    let secrets = members::secrets_for(&site.server, members::PASSWORD);
    let served = Served::of(scratch.command("serve w --port 0").envs(secrets));
    let towns = members::towns()
        .take(3)
        .map(|it| served.send(&format!("GET /w.json?town={}", it.replace(' ', "+")), ""));
    for (town, socket) in towns.collect::<Vec<_>>().into_iter().enumerate() {
        assert_eq!(Reply::on(socket).json(), members::records([town]));
    }
    assert_eq!(site.books.lock().unwrap().logins, 1);
}

#[test]
fn what_cannot_be_served_is_refused_at_the_start() {
    let (scratch, site) = (shop(), site(|_| answer(404, &[], "")));
    scratch.wrapsmith("serve shop --port 0").ends_with(1, "cannot serve shop: it has no `start`");
    let scratch = shop_at(&site, "");
    scratch.wrapsmith("serve shop ./shop --port 0").ends_with(2, "two wrappers");
    scratch.wrapsmith("serve shop --port 0 -p twon=a").ends_with(2, "no wrapper has a parameter");
    scratch.wrapsmith("serve shop --port 0 --xslt a.xsl").ends_with(1, "cannot read a.xsl");
    let port = site.address.rsplit(':').next().unwrap();
    scratch.wrapsmith(&format!("serve shop --port {port}")).ends_with(1, "cannot serve on port");
}
