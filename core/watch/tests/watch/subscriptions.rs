use std::collections::BTreeSet;

use fastrand::Rng;
use wrapsmith_tests::{Server, answer};
use wrapsmith_watch::{Destination, Interest, Wish};

use crate::{Shop, page, summary};

#[test]
fn a_field_can_be_new_gone_or_changed() {
    let lines = ["new price", "gone price", "changed price", "new tag", "gone tag", "changed"];
    let block = |on: &str| format!("\nsubscribe {} to shop {{ on {on} }}", on.replace(' ', "-"));
    let shop = Shop::new("name price tag*", &lines.map(block).concat());
    let who = |records| shop.told(records).replace(": changed Mug", "");
    shop.visit("Mug||red");
    assert_eq!(who("Mug|9|red"), "new-price, changed-price, changed");
    assert_eq!(who("Mug|8|red,tall"), "changed-price, new-tag, changed");
    assert_eq!(who("Mug||tall"), "gone-price, changed-price, gone-tag, changed");
}

#[test]
fn a_fall_of_exactly_a_tenth_counts_however_the_price_is_spelt() {
    let shop =
        Shop::new("name price", "\nsubscribe s to shop { where fall($old/price, price) >= 0.1 }");
    shop.visit("Mug|£0.70;Jug|1.299,00 €;Cup|10;Pot|5");
    let told = shop.told("Mug|£0.63;Jug|1.169,10 €;Cup|9.01;Pot|sold out;Pan|1");
    assert_eq!(told, "s: changed Mug, s: changed Jug");
}

#[test]
fn a_condition_that_cannot_read_a_number_says_so() {
    let shop = Shop::new("name price", "\nsubscribe s to shop { where price < 9 }");
    shop.visit("Mug|$12;Jug|$12");
    let notices = shop.visit("Mug|$8;Jug|$7");
    assert_eq!(summary(&notices), "s: doubt");
    assert!(notices[0].text().contains("write amount(price)"));
}

/// `boolean()` hides a condition's guard, so its twin is evaluated for every change.
#[test]
fn the_index_finds_just_what_asking_each_condition_would() {
    const WORDS: [&str; 4] = ["red", "Tall", "blue", "茶"];
    let mut random = Rng::with_seed(7);
    let test = |random: &mut Rng| {
        let (word, number) = (random.choice(WORDS).unwrap(), random.u8(..6));
        let sign = random.choice(["=", "!=", "<", "<=", ">", ">="]).unwrap();
        match random.u8(..8) {
            0 => format!("tag = '{word}'"),
            1 => format!("has-words(., '{} {word}')", random.choice(WORDS).unwrap()),
            2 => format!("count(tag) = '{number}'"),
            3 => format!("$old/price - price {sign} {number}"),
            4 => format!("string(price) {sign} {number}"),
            5 => format!("(price > 2) = {number}"),
            _ => format!("price {sign} {number}"),
        }
    };
    let blocks = (0..150).map(|number| {
        let tests: Vec<_> = (0..random.u8(1..3)).map(|_| test(&mut random)).collect();
        let all = tests.join(if number % 5 == 0 { " or " } else { " and " });
        format!("\nsubscribe a{number} to shop {{ where {all} }}\nsubscribe b{number} to shop {{ where boolean({all}) }}")
    });
    let shop = Shop::new("id price tag*", &blocks.collect::<String>());
    let mut heard = 0;
    for _ in 0..4 {
        let records = (0..6).map(|id| {
            let tags: Vec<_> = WORDS.into_iter().filter(|_| random.bool()).collect();
            format!("{id}|{}|{}", random.u8(..6), tags.join(","))
        });
        let notices = shop.visit(&records.collect::<Vec<_>>().join(";"));
        let events_of = |letter| -> BTreeSet<_> {
            let own =
                notices.iter().filter_map(|it| Some((it.subscription.strip_prefix(letter)?, it)));
            own.flat_map(|(name, it)| it.events.iter().map(move |event| (name, event.id))).collect()
        };
        assert_eq!(events_of('a'), events_of('b'));
        heard += events_of('a').len();
    }
    assert!(heard > 300, "{heard}");
}

#[test]
fn an_event_starts_a_query_or_a_wrapper_with_its_values() {
    let select = "select item[maker = $who]/name with who = maker";
    let call = "call 'maker.wrap' with who = maker";
    let shop = Shop::new(
        "name maker",
        &format!(
            "\nsubscribe a to shop {{ on new\n{select} }}\nsubscribe b to shop {{ on new\n{call} }}"
        ),
    );
    shop.scratch.write("maker.wrap", "param who\nstart '{who}.html'\nmaker { town = //td }");
    shop.scratch.write("Ash.html", page("Stoke"));
    shop.visit("Mug|Ash;Jug|Elm");
    let notices = shop.visit("Mug|Ash;Jug|Elm;Cup|Ash;Pot|../Ash");
    assert_eq!(notices[0].events[0].answer, Some(vec!["Mug".into(), "Cup".into()]));
    assert_eq!(notices[1].events[0].answer, Some(vec![serde_json::json!({"town": "Stoke"})]));
    assert!(notices[1].events[1].problem.as_ref().unwrap().contains("would lead away"));
}

#[test]
fn a_link_in_a_record_leads_only_where_a_follow_could() {
    let server = Server::new(|_| answer(200, &[], page("Private")));
    let shop = Shop::new("name", "");
    let text = "source shop = 'shop.wrap' { on 'site/page.html' }
        subscribe s to shop { on new\n call 'shop.wrap' on name }";
    shop.scratch.write("shop.watch", text).write("site/page.html", page("Mug"));
    shop.visit("Private");
    shop.scratch.write("site/page.html", page(&format!("Mug;../page.html;{}/", server.address)));
    let events = &shop.visit("Private")[0].events;
    assert!(events[0].problem.as_ref().unwrap().contains("its own folder"), "{events:?}");
    assert!(events[1].problem.as_ref().unwrap().contains("private address"), "{events:?}");
    assert!(server.paths().is_empty());
}

#[test]
fn a_wish_becomes_lines_that_work_and_a_faulty_one_changes_nothing() {
    let shop = Shop::new("name price", "# Mine.");
    let wish = Wish {
        source: "shop".into(),
        interest: Interest::Falls { field: "price".into(), percent: 10 },
        only: Some(("name".into(), "Ann's \"mug\"".into())),
        is_weekly: false,
        destination: Destination::Feed,
    };
    let watch = shop.watch().subscribe(&wish).unwrap().subscribe(&wish).unwrap();
    assert_eq!(watch.subscriptions_to("shop"), ["price-falls", "price-falls-2"]);
    let text = shop.scratch.read("shop.watch");
    assert!(
        watch.subscribe(&Wish { destination: Destination::Mail("me".into()), ..wish }).is_err()
    );
    assert!(shop.scratch.read("shop.watch") == text && text.contains("# Mine."));

    shop.visit("Ann's \"mug\"|$10;Jug|$10");
    shop.visit("Ann's \"mug\"|$9;Jug|$5");
    let feed = shop.scratch.read("price-falls.atom");
    assert!(feed.contains("$10 → $9") && !feed.contains("Jug"), "{feed}");
}
