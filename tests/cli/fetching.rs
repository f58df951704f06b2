//! The flags for fetching, saved pages, and `path`.

use std::{io::Write, time::Duration};

use flate2::{Compression, write::GzEncoder};
use wrapsmith_tests::{Answer, Server, answer};

use crate::{SHOP_DTD, names, shop, shop_page};

#[test]
fn robots_txt_is_obeyed_unless_the_user_says_otherwise() {
    let server = Server::new(|visit| match visit.path.as_str() {
        "/robots.txt" => answer(200, &[], "\u{FEFF}User-agent: *\nDisallow: /"),
        _ => answer(200, &[], shop_page("Mug")),
    });
    let run = format!("run shop {}/a -f json", server.address);
    shop().wrapsmith(&run).ends_with(4, "/a: the site's robots.txt forbids it");
    assert_eq!(names(&shop().wrapsmith(&format!("{run} --ignore-robots")).done()), "Mug");
}

#[test]
fn the_flags_reach_the_server() {
    let server = Server::new(|visit| match visit.head.contains("if-none-match") {
        true => answer(304, &[], ""),
        false => answer(200, &["ETag: \"1\""], shop_page("Mug")),
    });
    let (scratch, address) = (shop(), &server.address);
    let run = format!(
        "run shop {address}/a -f json --ignore-robots --cache c -H X-Key:hush --user-agent Tester"
    );
    for more in ["", "", "--max-age 1h"] {
        assert_eq!(names(&scratch.wrapsmith(&format!("{run} {more}")).done()), "Mug");
    }
    let visits = server.visits();
    assert_eq!(visits.len(), 2);
    assert!(
        ["x-key: hush", "user-agent: tester", "if-none-match"]
            .iter()
            .all(|it| visits[1].head.contains(it))
    );

    let start = std::time::Instant::now();
    scratch.wrapsmith(&format!("run shop {address}/b {address}/c --delay 300ms")).done();
    assert!(server.visits().last().unwrap().time - start >= Duration::from_millis(600));
    let told = scratch.wrapsmith("run shop a.html -H hush").ends_with(2, "'Name: value'").stderr;
    assert!(!told.contains("hush"));
    scratch.wrapsmith("run shop a.html --proxy ftp://127.0.0.1").ends_with(2, "a proxy's address");
    scratch.wrapsmith("run shop a.html --delay soon").ends_with(2, "500ms");
}

#[cfg(unix)]
#[test]
fn an_interrupted_run_leaves_the_old_output_and_no_temporary_file() {
    use std::{os::unix::process::ExitStatusExt, process::Command, sync::mpsc};

    for signal in [2, 15] {
        let (asked, is_asked) = mpsc::channel();
        let server = Server::new(move |_| {
            asked.send(()).unwrap();
            Answer::Stall(Vec::new())
        });
        let scratch = shop();
        scratch.write("out/a.xlsx", "last week");
        let mut run =
            scratch.command(&format!("run shop {} -o out/a.xlsx", server.address)).spawn().unwrap();
        is_asked.recv_timeout(Duration::from_secs(60)).unwrap();
        assert_eq!(scratch.list("out").len(), 2);
        Command::new("sh").args(["-c", &format!("kill -{signal} {}", run.id())]).status().unwrap();
        assert_eq!(run.wait().unwrap().signal(), Some(signal));
        assert_eq!(scratch.list("out"), ["a.xlsx"]);
        assert_eq!(scratch.read("out/a.xlsx"), "last week");
    }
}

#[test]
fn archives_and_packed_pages_are_run_and_learned_from() {
    let archive = "MIME-Version: 1.0\nContent-Type: multipart/related; boundary=B\n\n--B\n\
        Content-Type: text/html; charset=utf-8\nContent-Location: https://shop.example/\n\n\
        <link rel=stylesheet href=s.css><li><b>Mug</b><a href=mug>Buy</a><li><b>Jug</b><a href=jug>Buy</a>\n--B\n\
        Content-Type: text/css\nContent-Location: https://shop.example/s.css\n\nb { color: red }\n--B--\n";
    let mut packer = GzEncoder::new(Vec::new(), Compression::fast());
    packer.write_all(shop_page("Pot").as_bytes()).unwrap();
    let scratch = shop();
    scratch.write("saved/1.mhtml", archive).write("saved/2.html.gz", packer.finish().unwrap());
    scratch.write("saved/2_files/advert.html", shop_page("Advert"));
    let finished = scratch.wrapsmith("run shop saved -f json").done();
    assert_eq!(names(&finished), "Mug Jug Pot");
    assert_eq!(finished.json()[1]["link"], "https://shop.example/jug");

    scratch
        .write("s.dtd", SHOP_DTD)
        .write("e.json", r#"[{"name": "Mug", "link": "https://shop.example/mug"}]"#);
    scratch
        .wrapsmith("learn --schema s.dtd --page saved/1.mhtml --examples e.json -o learned")
        .done();
    assert_eq!(scratch.read("learned/samples/1.files/1.css"), "b { color: red }");
    assert_eq!(names(&scratch.wrapsmith("run learned saved/1.mhtml -f json").done()), "Mug Jug");
}

#[test]
fn path_prints_the_rule_and_what_it_takes() {
    let scratch = shop();
    scratch.write("a.html", shop_page("Mug 1.299"));
    let expected = "value = /html/body/descendant::b[1]\n# 1 value\n#   Mug\n";
    assert_eq!(scratch.wrapsmith("path html.body->b.txt a.html").done().stdout, expected);
    assert_eq!(
        scratch.wrapsmith("path a.html html.body.li.b --syntax w4f").done().stdout.lines().count(),
        3
    );
    assert_eq!(scratch.wrapsmith("path li>b").done().stdout, "value = css('li>b')\n");
    assert_eq!(
        scratch.wrapsmith("path //td a.html").ends_with(3, "").stdout,
        "value = //td\n# 0 values\n"
    );
    scratch.wrapsmith("path //li[2]=>number a.html").ends_with(3, "is ambiguous");
    scratch.wrapsmith("path html..td[ a.html").ends_with(1, "expected an index");
}
