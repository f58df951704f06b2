//! A shop on loopback, followed through all that happens to shops.

use std::{
    fs,
    sync::{Arc, Mutex},
    time::{Duration, Instant},
};

use serde_json::{Value, json};
use wrapsmith_tests::{Finished, Scratch, Server, answer};

use super::receivers::{Smtp, Webhook, feed_entries, json_lines};

const WRAPPER: &str = "shop {
  tea in //div[has-class('card')] {
    name  = h2
    price = .//span[has-class('price')] => number
  }
}
";

type Teas<'a> = &'a [(&'a str, &'a str)];

const FIRST: Teas = &[
    ("Sencha Green", "8.00"),
    ("Assam Black", "5.50"),
    ("Milk Oolong", "9.20"),
    ("Earl Grey", "4.75"),
];

fn framed(main: &str) -> String {
    format!(
        "<!doctype html><meta charset=utf-8><title>The Leaf Shop</title><h1>The Leaf Shop</h1><main>{main}</main>\
         <footer>Open from nine to five</footer>"
    )
}

fn cards(teas: Teas) -> String {
    let card = |(name, price): &(&str, &str)| {
        format!(
            "<div class=card><h2>{name}</h2><p>Price: <span class=price>£{price}</span></p></div>"
        )
    };
    framed(&teas.iter().map(card).collect::<String>())
}

fn redesigned(teas: Teas) -> String {
    let row =
        |(name, price): &(&str, &str)| format!("<tr><td class=name>{name}<td class=cost>£{price}");
    framed(&format!(
        "<table><tr><th>Name<th>Price{}</table>",
        teas.iter().map(row).collect::<String>()
    ))
}

struct World {
    scratch: Scratch,
    reply: Arc<Mutex<(u16, String)>>,
    smtp: Smtp,
    hook: Webhook,
    password: &'static str,
}

impl World {
    fn new(subscriptions: &str) -> Self {
        let (scratch, reply) = (Scratch::default(), Arc::new(Mutex::new((200, cards(FIRST)))));
        let shown = reply.clone();
        let server = Server::new(move |visit| match &*shown.lock().unwrap() {
            (status, page) if visit.path == "/teas" => answer(*status, &[], page),
            _ => answer(404, &[], ""),
        });
        scratch.write("shop/wrapper.wrap", format!("start \"{}/teas\"\n{WRAPPER}", server.address));
        scratch.wrapsmith("check shop --approve").done();
        scratch.write("shop.watch", format!("source shop = \"shop\" {subscriptions}"));
        let smtp = Smtp::start(scratch.path("mails"));
        Self { scratch, reply, smtp, hook: Webhook::start(), password: "open-sesame" }
    }

    fn visit(&self, status: u16, page: String) -> Finished {
        *self.reply.lock().unwrap() = (status, page);
        let mut watch = self.scratch.command("watch shop.watch --once --force --retries 0");
        watch.env(
            "WRAPSMITH_SMTP",
            format!("smtp://me:{}@127.0.0.1:{}", self.password, self.smtp.port),
        );
        watch.env("HOOK", format!("{}/open-sesame", self.hook.address)).env("TOKEN", "open-sesame");
        let finished = Finished::from(watch.output().unwrap());
        assert!(!format!("{finished:?}").contains("sesame"), "{finished:?}");
        finished
    }
}

fn column<'v>(rows: &'v [Value], key: &str) -> Vec<&'v str> {
    rows.iter().map(|row| row[key].as_str().unwrap()).collect()
}

#[test]
fn each_channel_gets_exactly_the_right_notices() {
    let world = World::new(
        r#"
        subscribe teas to shop {
          mail "Ann <ann@reader.example>"
          webhook env "HOOK" token env "TOKEN"
          feed "teas.atom"
          command "sh", "-c", "cat >> commanded"
        }
        subscribe bargains to shop {
          on changed price
          where fall($old/price, price) >= 0.1
          feed "teas.atom"
        }"#,
    );
    let (scratch, mut teas) = (&world.scratch, FIRST.to_vec());
    world.visit(200, cards(&teas)).ends_with(0, "version 1, 4 records");
    assert!(feed_entries(&scratch.path("teas.atom")).is_empty());
    teas.extend([("Jasmine Pearl", "7.10"), ("Smoky Lapsang", "6.30")]);
    world.visit(200, cards(&teas)).ends_with(0, "2 new");
    teas[0].1 = "7.20";
    world.visit(200, cards(&teas)).ends_with(0, "1 changed");
    teas.reverse();
    world.visit(200, cards(&teas)).ends_with(0, "5 moved");
    world.visit(503, "Busy".into()).ends_with(4, "503");
    world
        .visit(200, "<title>Maintenance</title><h1>We will be back soon</h1>".into())
        .ends_with(3, "broken");
    world.visit(200, cards(&teas)).ends_with(0, "no change");
    teas.remove(0);
    world.visit(200, redesigned(&teas)).ends_with(3, "shop.repaired");
    world.visit(200, redesigned(&teas)).ends_with(3, "broken");
    assert!(scratch.wrapsmith("status shop.watch").done().stdout.contains("version 4 "));
    fs::remove_dir_all(scratch.path("shop")).unwrap();
    fs::rename(scratch.path("shop.repaired"), scratch.path("shop")).unwrap();
    world.visit(200, redesigned(&teas)).ends_with(0, "1 gone");

    let (broken, well) =
        ("teas: The wrapper of shop is broken", "teas: The wrapper of shop is well again");
    let (cut, gone) =
        ("teas: Changed in shop: Sencha Green", "teas: Gone from shop: Smoky Lapsang");
    let mut titles = vec!["teas: 2 new", cut, broken, well, broken, well, gone];
    let mails = world.smtp.mails();
    assert_eq!(column(&mails, "title"), titles);
    assert!(column(&mails, "text")[1].contains("price: 8.00 → 7.20"));
    assert!(column(&mails, "text")[4].contains("-  tea in //div[has-class('card')] {"));
    assert!(mails[4]["attached"][0].as_str().unwrap().contains("What changed in the page"));

    let posts = world.hook.posts();
    let notices: Vec<Value> = posts.iter().map(|post| post.notice.clone()).collect();
    let kinds = notices.iter().map(|it| column(it["events"].as_array().unwrap(), "kind").join(" "));
    assert_eq!(
        kinds.collect::<Vec<_>>(),
        ["new new", "changed", "broken", "well", "broken", "well", "gone"]
    );
    let event = &notices[1]["events"][0];
    assert_eq!(
        (&event["id"], &event["old"]["price"], &event["fields"]),
        (&json!(1), &json!("8.00"), &json!(["price"]))
    );
    assert_eq!(json_lines(&scratch.read("commanded")), notices);

    let mut entries = feed_entries(&scratch.path("teas.atom"));
    titles.insert(2, "bargains: Changed in shop: Sencha Green");
    assert_eq!(column(&entries, "title"), titles);
    entries.remove(2);
    for ((post, mail), entry) in posts.iter().zip(&mails).zip(&entries) {
        assert_eq!(
            (&post.notice["id"], post.authorization.as_str()),
            (&json!(post.key), "bearer open-sesame")
        );
        assert_eq!(mail["id"], format!("<{}@wrapsmith.invalid>", post.key));
        assert_eq!(entry["id"], format!("urn:wrapsmith:{}", post.key));
    }
    assert!(
        !String::from_utf8_lossy(&fs::read(scratch.path("shop.sqlite")).unwrap())
            .contains("sesame")
    );
}

#[test]
fn a_channel_that_fails_keeps_its_notice_and_holds_up_no_other() {
    let mut world = World::new(
        "\nsubscribe s to shop { mail 'a@reader.example'\nwebhook env 'HOOK'\nfeed 'f.atom' }",
    );
    world.visit(200, cards(FIRST));
    world.hook.answer_with(500);
    world.password = "closed-sesame";
    let failed = world
        .visit(200, cards(&FIRST[1..]))
        .ends_with(1, "the webhook of s failed: the server answered");
    failed.ends_with(1, "the mail of s failed");
    assert_eq!(feed_entries(&world.scratch.path("f.atom")).len(), 1);
    let status = world.scratch.wrapsmith("status shop.watch").done();
    assert!(status.stdout.contains("s: 1 notice not delivered by webhook"), "{status:?}");

    world.hook.answer_with(204);
    world.password = "open-sesame";
    world.visit(200, cards(&FIRST[1..])).ends_with(0, "no change");
    let posts = world.hook.posts();
    assert!(posts.len() == 2 && posts[0].notice == posts[1].notice && posts[0].key == posts[1].key);
    assert_eq!(
        (world.smtp.mails().len(), feed_entries(&world.scratch.path("f.atom")).len()),
        (1, 1)
    );
}

#[test]
fn a_pages_text_stays_text() {
    let world = World::new(
        "\nsubscribe s to shop { mail 'a@reader.example'\nfeed 'f.atom'\ncommand 'tee', 'json' }",
    );
    world.scratch.write(
        "plain.wrap",
        format!(
            "{}\nshop {{ tea in //div {{ name = . => paragraphs }} }}",
            world.scratch.read("shop/wrapper.wrap").lines().next().unwrap()
        ),
    );
    world
        .scratch
        .write("shop.watch", world.scratch.read("shop.watch").replace("\"shop\"", "'plain.wrap'"));
    world.visit(200, "<div>Tea</div>".into());
    let page = "<div>Tea</div><div>é<br>Bcc: b@other.example<br>.<br>&lt;script>$(touch run)&lt;/script>&#1;</div>";
    world.visit(200, format!("<meta charset=utf-8>{page}")).ends_with(0, "1 new");

    let mail = &world.smtp.mails()[0];
    assert_eq!(mail["to"], json!(["a@reader.example"]));
    assert!(!mail["headers"].to_string().contains("Bcc"), "{mail}");
    assert!(
        mail["title"].as_str().unwrap().contains("é Bcc: b@other.example . <script>"),
        "{mail}"
    );
    let entries = feed_entries(&world.scratch.path("f.atom"));
    assert!(column(&entries, "text")[0].contains("&lt;script&gt;$(touch run)"), "{entries:?}");
    assert!(
        world.scratch.read("json").contains("$(touch run)") && !world.scratch.path("run").exists()
    );
}

#[test]
fn a_standing_watch_keeps_visiting_and_takes_up_an_edit() {
    let world = World::new("{ every second }");
    let mut command = world.scratch.command("watch shop.watch");
    let mut watch = command
        .env("HOOK", &world.hook.address)
        .stderr(std::process::Stdio::null())
        .spawn()
        .unwrap();
    let until = |holds: &dyn Fn() -> bool| {
        let deadline = Instant::now() + Duration::from_secs(60);
        while !holds() && Instant::now() < deadline {
            std::thread::sleep(Duration::from_millis(50));
        }
    };
    until(&|| world.scratch.wrapsmith("history versions shop.watch shop").stdout.contains("4 new"));
    let edited = world.scratch.read("shop.watch")
        + "\nsubscribe s to shop { webhook env 'HOOK'\nfeed 'f.atom' }";
    world.scratch.write("shop.watch", edited);
    until(&|| world.scratch.path("f.atom").exists());
    *world.reply.lock().unwrap() = (200, cards(&FIRST[1..]));
    until(&|| !world.hook.posts().is_empty());
    watch.kill().and_then(|()| watch.wait()).unwrap();
    assert_eq!(world.hook.posts()[0].notice["events"][0]["title"], "Sencha Green");
}
