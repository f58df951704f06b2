//! Against the real warcio and wget.

use std::{
    process::Command,
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
};

use wrapsmith_tests::{Answer, Finished, Scratch, Server, answer, checkout};

use super::{add_tour, chunked, gzip, list_page, prices};

/// A list of two pages with a redirect between them, and the price of its mug.
fn site() -> (Server, Arc<AtomicUsize>) {
    const HTML: &str = "Content-Type: text/html; charset=windows-1252";
    let price = Arc::new(AtomicUsize::new(4));
    let shown = price.clone();
    let server = Server::new(move |visit| match &*visit.path {
        "/robots.txt" => answer(200, &["Content-Type: text/plain"], "User-agent: *\nAllow: /\n"),
        "/list" => answer(
            200,
            &[HTML, "Set-Cookie: id=crumb"],
            list_page("mug", Some("/more")) + "<img src=/a.gif>",
        ),
        "/more" => answer(302, &["Location: /list?page=2"], ""),
        "/list?page=2" => {
            let (page, takes_gzip) =
                (list_page("jug", None).into_bytes(), visit.head.contains("gzip"));
            let coding = if takes_gzip { "Content-Encoding: gzip\r\n" } else { "" };
            let head =
                format!("HTTP/1.1 200 OK\r\n{HTML}\r\n{coding}Transfer-Encoding: chunked\r\n\r\n");
            Answer::Keep(
                [head.into_bytes(), chunked(&if takes_gzip { gzip(page) } else { page })].concat(),
            )
        }
        "/item/mug" => answer(200, &[HTML], format!("<i>{}</i>", shown.load(Relaxed))),
        "/item/jug" if visit.head.contains("if-none-match") => answer(304, &[], ""),
        "/item/jug" => answer(200, &[HTML, "ETag: \"1\""], b"<i>\xa37</i>"),
        _ => answer(200, &["Content-Type: image/gif"], "GIF89a"),
    });
    (server, price)
}

fn tool(scratch: &Scratch, mut command: Command, arguments: &str) -> String {
    command.current_dir(scratch.path("")).args(arguments.split_whitespace());
    let finished = Finished::from(command.output().expect("`make test` has installed it"));
    assert_eq!(finished.status, Some(0), "{finished:#?}");
    finished.stdout
}

fn warcio(scratch: &Scratch, arguments: &str) -> String {
    tool(scratch, Command::new(checkout().join("target/warcio/bin/warcio")), arguments)
}

fn wget(scratch: &Scratch, server: &Server, options: &str) {
    let arguments =
        format!("--no-config --no-proxy -q -r --delete-after {options} {}/list", server.address);
    tool(scratch, Command::new("wget"), &arguments);
}

#[test]
fn warcio_accepts_our_archive_and_we_read_it_back() {
    let (scratch, (server, price)) = (Scratch::default(), site());
    add_tour(&scratch, &format!("start '{}/list'", server.address));
    for mug in [4, 5] {
        price.store(mug, Relaxed);
        scratch.wrapsmith("run tour --warc kept --cache cache").done();
    }
    let files: Vec<_> =
        scratch.list("kept").into_iter().filter(|it| it.ends_with(".warc.gz")).collect();
    let files = format!("kept/{}", files.join(" kept/"));
    let verdicts = warcio(&scratch, &format!("check --verbose {files}"));
    let index =
        warcio(&scratch, &format!("index --fields warc-type,warc-profile,http:status {files}"));
    let count = |text: &str, part| text.matches(part).count();
    assert_eq!(count(&verdicts, "digest pass"), count(&index, "response") + 2, "{verdicts}");
    assert_eq!(
        ["identical-payload-digest", "server-not-modified", "302"].map(|it| count(&index, it)),
        [3, 1, 2]
    );

    let requests = server.visits().len();
    let run = scratch.wrapsmith("run tour kept -f json --all-captures").done();
    assert_eq!(prices(&run), "mug=4 jug=£7 mug=5 jug=£7");
    assert_eq!(server.visits().len(), requests);
}

#[test]
fn we_read_what_wget_writes() {
    let (scratch, (server, _)) = (Scratch::default(), site());
    add_tour(&scratch, "");
    wget(&scratch, &server, "--warc-file=plain --no-warc-compression");
    wget(&scratch, &server, "--warc-file=packed --compression=gzip");
    assert!(
        String::from_utf8_lossy(&std::fs::read(scratch.path("plain.warc")).unwrap())
            .contains("URI: <http")
    );
    for file in ["plain.warc", "packed.warc.gz"] {
        assert_eq!(
            prices(&scratch.wrapsmith(&format!("run tour {file} -f json")).done()),
            "mug=4 jug=£7"
        );
    }
}

#[test]
fn we_read_the_revisits_of_wget() {
    let (scratch, (server, price)) = (Scratch::default(), site());
    add_tour(&scratch, &format!("start '{}/list'", server.address));
    wget(&scratch, &server, "--warc-file=first --warc-cdx");
    price.store(5, Relaxed);
    wget(&scratch, &server, "--warc-file=second --warc-dedup=first.cdx");
    assert!(warcio(&scratch, "index second.warc.gz").contains("revisit"));

    let run =
        scratch.wrapsmith("run tour first.warc.gz second.warc.gz -f json --all-captures").done();
    assert_eq!(prices(&run), "mug=4 jug=£7 mug=5 jug=£7");
    scratch.wrapsmith("run tour second.warc.gz").ends_with(4, "an earlier capture");
}

#[test]
fn a_drawn_page_is_kept_as_it_was_drawn() {
    let script = "<ul></ul><script>document.querySelector('ul').innerHTML = '<li><b>mug</b><i>' + 2 * 2</script>";
    let server = Server::of_pages(move |path| (path == "/").then(|| ("text/html", script.into())));
    let scratch = crate::shop();
    scratch.write(
        "shop/wrapper.wrap",
        format!("start '{}/'\nrender\n{}", server.address, crate::SHOP_RULES),
    );
    scratch.wrapsmith("run shop --warc kept").done();
    warcio(&scratch, &format!("check kept/{}", scratch.list("kept")[0]));
    assert_eq!(prices(&scratch.wrapsmith("run shop kept -f json").done()), "mug=4");
}
