//! Watch files and stores as users really have them.

use wrapsmith_engine::Fetcher;
use wrapsmith_watch::{Error, Pace, Round, Watch};

use crate::Shop;

#[test]
fn each_fault_is_named_with_its_line() {
    let faults = [
        ("subscribe s to shpo", "did you mean `shop`?"),
        ("subscribe s to shop { where prise < 3 }", "did you mean `price`?"),
        ("subscribe s to shop { where @price < 3 }", "no field `@price`"),
        ("subscribe s to shop { on changed nmae }", "did you mean `name`?"),
        ("subscribe s to shop { where $olde/price }", "needs nodes"),
        ("subscribe s to shop { where price > '2027-01-01' }", "this is no number"),
        ("subscribe s to shop { select item[name = $who] }", "no variable `who`"),
        ("subscribe s to shop { select shop/item }", "no field `shop`"),
        ("subscribe s to shop { mail 'me' }", "not an e-mail address"),
        ("subscribe s to shop { webhook 'ftp://a.example' }", "starts with http"),
        ("subscribe s to shop { webhook 'https://a.example/?token=1' }", "holds a secret"),
        ("subscribe s to shop { cron '0 8 * *' }", "not a cron line"),
        ("subscribe s to shop { cron '0 8 30 2 *' }", "never comes"),
        ("subscribe s to shop { every 0 days }", "less than a second"),
        ("subscribe s to shop { on new", "never closed"),
        ("source shop = 'shop.wrap'", "given twice"),
        ("source b = 'none.wrap'", "no such file"),
        ("source b = 'shop.wrap' { with city = 'York' }", "no parameter `city`"),
        ("source b = 'shop.wrap' { every 2 monts }", "a unit of time"),
        ("source b = 'shop.wrap' { adaptive from 1 day to 1 hour }", "shorter time comes first"),
        ("format 2", "has format 2"),
    ];
    for (line, message) in faults {
        let shop = Shop::new("name price", &format!("\n{line}"));
        let fault = Watch::open(&shop.scratch.path("shop.watch")).err().expect(line).to_string();
        assert!(fault.contains(message) && fault.contains("shop.watch:3:"), "{line}: {fault}");
    }
}

#[test]
fn any_line_ending_and_a_byte_order_mark_are_read() {
    let text = "source shop = 'shop.wrap'\n\nsubscribe thé to shop {\n  on new # only\n}\n";
    let utf16 = format!("\u{FEFF}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let others = [text.replace('\n', "\r\n"), text.replace('\n', "\r"), format!("\u{FEFF}{text}")];
    for bytes in others.map(String::into_bytes).into_iter().chain([utf16]) {
        let shop = Shop::new("name", "");
        shop.scratch.write("shop.watch", bytes);
        shop.visit("Mug");
        assert_eq!(shop.told("Jug"), "thé: new Jug");
    }
}

fn run(shop: &Shop, report: impl FnMut(wrapsmith_watch::Report)) -> Result<jiff::Timestamp, Error> {
    let (watch, fetcher) = (shop.watch(), Fetcher::default());
    Round { watch: &watch, fetcher: &fetcher, jobs: 1, now: shop.now.get(), pace: Pace::Once }
        .run(report)
}

#[test]
fn a_round_shuts_out_another_but_no_reader() {
    let (shop, mut seen) = (Shop::new("name", ""), Vec::new());
    let during = |_: wrapsmith_watch::Report| {
        seen.push((run(&shop, |_| {}).is_err_and(|it| it.is_busy()), shop.ids()));
    };
    run(shop.show("Mug"), during).unwrap();
    assert_eq!(seen, [(true, vec![1])]);
}

#[test]
fn a_feed_replaces_no_other_file() {
    let shop = Shop::new("name", "\nsubscribe s to shop { feed 'notes.txt' }");
    shop.scratch.write("notes.txt", "Mine");
    shop.visit("Mug");
    assert_eq!(shop.show("Jug").round(Pace::Once).undelivered, 1);
    assert_eq!(shop.scratch.read("notes.txt"), "Mine");
}

#[test]
fn a_project_without_a_watch_file_is_told_the_line_that_it_needs() {
    let shop = Shop::new("name", "");
    shop.scratch.write("wrapper.wrap", shop.scratch.read("shop.wrap"));
    let open = || Watch::open(&shop.scratch.path(""));
    let message = open().err().unwrap().to_string();
    shop.scratch.write("wrapper.watch", message.split_once("into it: ").unwrap().1);
    assert!(open().is_ok());
}
