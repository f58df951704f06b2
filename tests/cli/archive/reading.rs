//! Records as different writers leave them, whole and damaged.

use proptest::{prelude::*, test_runner::RngSeed};

use super::{SITE, chunked, gzip, page, record, reply};
use crate::{names, shop, shop_page};

const NOON: &str = "04T12:00:00";
/// `<li><b>brotli</b></li>` in one uncompressed block.
const BROTLI: &[u8] = b"\x50\x01\x10<li><b>brotli</b></li>\x03";

fn three_pages() -> [Vec<u8>; 3] {
    ["a", "b", "c"].map(|name| page(&format!("/{name}"), NOON, shop_page(name)))
}

#[test]
fn bodies_come_as_they_were_before_their_transfer() {
    let both = "200 OK\nTransfer-Encoding: chunked\nContent-Encoding: gzip";
    let records = [
        reply("/1", NOON, both, chunked(&gzip(shop_page("packed")))),
        reply("/2", NOON, both, shop_page("unpacked")),
        reply("/3", NOON, "200 OK\nContent-Encoding: br", BROTLI),
        reply(
            "/4",
            NOON,
            "200\ncontent-type: text/html;\n charset=koi8-r",
            b"<li><b>\xde\xc1\xca</b>",
        ),
        record("resource", "/5", NOON, "Content-Type: text/html\r\n", shop_page("bare")),
        reply("/6", NOON, "200 OK\nContent-Type: image/png", shop_page("picture")),
        reply("/7", NOON, "404 Not Found\nContent-Type: text/html", shop_page("missing")),
        page("/robots.txt", NOON, shop_page("robots")),
        record("metadata", "/8", NOON, "", shop_page("metadata")),
    ];
    let run = shop().write("a.warc", records.concat()).wrapsmith("run shop a.warc -f json").done();
    assert_eq!(names(&run), "packed unpacked brotli чай bare");
}

#[test]
fn a_file_may_be_packed_by_record_whole_or_in_blocks() {
    let (scratch, records) = (shop(), three_pages());
    let by_record: Vec<_> = records.iter().flat_map(gzip).collect();
    let in_blocks: Vec<_> = records.concat().chunks(100).flat_map(gzip).collect();
    for bytes in [records.concat(), gzip(records.concat()), by_record, in_blocks] {
        scratch.write("in/deep/A.WARC.GZ", bytes);
        assert_eq!(names(&scratch.wrapsmith("run shop in -f json").done()), "a b c");
    }
}

#[test]
fn a_file_that_is_cut_short_loses_only_its_last_record() {
    let scratch = shop();
    for bytes in [three_pages().concat(), three_pages().iter().flat_map(gzip).collect()] {
        scratch.write("cut.warc.gz", &bytes[..bytes.len() - 20]).write("empty.warc.gz", "");
        let run = scratch.wrapsmith("run shop cut.warc.gz empty.warc.gz -f json");
        let told =
            "cannot read cut.warc.gz: this WARC file is damaged: in record 3, it is cut short";
        assert_eq!(names(&run.ends_with(4, told)), "a b");
    }
    scratch
        .write("page.warc", "<html>")
        .wrapsmith("run shop page.warc")
        .ends_with(1, "starts with WARC/");
    scratch.wrapsmith("run shop none.warc").ends_with(1, "cannot read none.warc: no such file");
}

#[test]
fn a_part_of_a_page_never_passes_for_all_of_it() {
    let (scratch, html) = (shop(), shop_page("a b"));
    let revisit = "WARC-Profile: http://netpreserve.org/warc/1.1/revisit/identical-payload-digest\r\n\
                   WARC-Payload-Digest: sha1:OTHER\r\n";
    for (record, cause) in [
        (reply("/", NOON, "200 OK\nContent-Length: 900", &html), "only a part"),
        (
            reply("/", NOON, "200 OK\nTransfer-Encoding: chunked", &chunked(html.as_bytes())[..40]),
            "only a part",
        ),
        (record("resource", "/", NOON, "WARC-Truncated: length\r\n", &html), "only a part"),
        (record("revisit", "/", NOON, revisit, ""), "an earlier capture"),
        (reply("/", NOON, "304 Not Modified\nETag: \"2\"", ""), "an earlier capture"),
        (
            reply("/", NOON, "200 OK\nContent-Encoding: gzip", gzip(vec![b' '; 2 << 20])),
            "the limit of 1 MiB",
        ),
    ] {
        let older = reply("/", "03T12:00:00", "200 OK\nETag: \"1\"", shop_page("old"));
        scratch.write("a.warc", [older, record].concat());
        let run = scratch.wrapsmith("run shop a.warc -f json --max-size 1").ends_with(4, cause);
        assert_eq!(names(&run), "");
    }
}

#[test]
fn only_the_reply_to_a_plain_request_answers_for_its_address() {
    let exchange = |method: &str, id: &str, html: &str| {
        let (own, partner) =
            (format!("WARC-Record-ID: <{id}>\r\n"), format!("WARC-Concurrent-To: <{id}>\r\n"));
        let request =
            record("request", "/", NOON, &own, format!("{method} / HTTP/1.1\r\n\r\n{id}"));
        [request, record("response", "/", NOON, &partner, format!("HTTP/1.1 200 OK\r\n\r\n{html}"))]
            .concat()
    };
    let records = [
        exchange("GET", "a:1", &shop_page("got")),
        exchange("HEAD", "a:2", ""),
        exchange("POST", "a:3", &shop_page("sent")),
    ];
    let scratch = shop();
    scratch.write("a.warc", records.concat());
    assert_eq!(names(&scratch.wrapsmith("run shop a.warc -f json").done()), "got sent");
    assert_eq!(
        names(&scratch.wrapsmith(&format!("run shop a.warc#{SITE}/ -f json")).done()),
        "got"
    );
}

#[test]
fn a_command_for_one_page_is_told_which() {
    let scratch = shop();
    scratch.write("a.warc", three_pages().concat());
    scratch.wrapsmith("tree a.warc").ends_with(1, "FILE#ADDRESS");
    assert!(scratch.wrapsmith(&format!("tree a.warc#{SITE}/b")).done().stdout.contains(">b<"));
    scratch
        .wrapsmith(&format!("tree a.warc#{SITE}/d"))
        .ends_with(2, "the archive has no capture of");
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, rng_seed: RngSeed::Fixed(11), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn damage_to_a_packed_file_is_told_or_harmless(place: prop::sample::Index, flip in 1_u8..) {
        let mut bytes: Vec<_> = three_pages().iter().flat_map(gzip).collect();
        *place.get_mut(&mut bytes) ^= flip;
        let run = shop().write("a.warc.gz", bytes).wrapsmith("run shop a.warc.gz -f json");
        match run.status {
            Some(0) => prop_assert_eq!(names(&run), "a b c"),
            Some(4) => prop_assert!("a b c".starts_with(&names(&run)), "{:?}", run),
            _ => prop_assert!(run.status == Some(1) && run.stderr.contains("damaged"), "{:?}", run),
        }
    }
}
