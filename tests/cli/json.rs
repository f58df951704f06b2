//! JSON replies, and JSON inside pages.

use serde_json::{Value, json};
use wrapsmith_tests::{Finished, Scratch, Server, answer};

use crate::{SHOP_DTD, names, utf16};

fn run(rules: &str, page: impl AsRef<[u8]>) -> Finished {
    let scratch = Scratch::default();
    scratch.write("w.wrap", rules).write("page", page);
    scratch.wrapsmith("run w.wrap page --format json --base https://shop.example/a/")
}

/// What one path finds.
fn values(path: &str, page: &str) -> Value {
    let found = run(&format!("page {{\n value* = {path}\n}}"), page);
    found.json()[0].get("value").cloned().unwrap_or(json!([]))
}

#[test]
fn a_reply_is_a_tree_of_its_keys() {
    let reply = r#"{"id": 90071992547409930, "ID": "upper", "price": 12.50, "sold": false, "fax": null,
        "style": "Art d\u00e9co \ud83c\udffa", "first name": "<b>Ann</b>", "tags": ["a", "b"],
        "rows": [["x", null, "z"]], "shop": {"town": "Leeds", "street": "Mill Lane"}}"#;
    for (path, expected) in [
        ("/json/id", json!(["90071992547409930"])),
        ("//ID", json!(["upper"])),
        ("//price | //sold | //fax", json!(["12.50", "false"])),
        ("//style", json!(["Art déco 🏺"])),
        ("//*[name() = 'first name']", json!(["<b>Ann</b>"])),
        ("json()/tags", json!(["a", "b"])),
        ("//rows/item[3]", json!(["z"])),
        ("//shop", json!(["Leeds Mill Lane"])),
    ] {
        assert_eq!(values(path, reply), expected, "{path}");
    }
}

#[test]
fn a_reply_reads_the_same_however_it_was_saved() {
    let (rules, reply) =
        ("shop { item in /json/item { name = n } }", "[{\"n\":\r\n \"Café\"}]\r\n");
    let latin: Vec<u8> = reply.chars().map(|c| c as u8).collect();
    let marked = ["\u{FEFF}", ")]}',\n"].map(|mark| format!("{mark}{reply}").into_bytes());
    for bytes in [reply.into(), utf16(reply), latin].into_iter().chain(marked) {
        assert_eq!(names(&run(rules, bytes).done()), "Café");
    }
}

#[test]
fn a_damaged_reply_is_unreadable_and_a_page_with_a_note_on_top_is_not() {
    let rules = "shop { item in //item | //li { name = . } }";
    run(rules, "[\"a\",\n\"b").ends_with(4, "line 2: the JSON is cut short");
    run(rules, "[\"a\"]\n[\"b\"]").ends_with(4, "line 2: the JSON has a sign");
    run(rules, "[".repeat(100_000)).ends_with(4, "nested deeper than the limit");
    run(rules, format!("{}1{}", "[".repeat(500), "]".repeat(500))).done();
    for note in ["[an error occurred]", "{\"debug\": 1}"] {
        assert_eq!(names(&run(rules, format!("{note}<li>Mug")).done()), "Mug");
    }
}

#[test]
fn json_is_found_wherever_a_page_keeps_it() {
    let page = r#"<script type="application/ld+json">/*<![CDATA[*/ {"@graph": [
            {"@type": "WebSite", "name": "Site"}, {"@type": ["Thing", "Product"], "name": "Two
            lines",}]} /*]]>*/</script>
        <script id="__NEXT_DATA__" type="application/json">{"props": {"pageProps": {"n": "next"}}}</script>
        <script>
          // window.state = {n: 'comment'};
          var note = "state = {n: 'string'}", empty = x == [];
          window.state = {n: 'it\'s', sum: "a" + b, made: new Date(1, 2), f() {}, };
          window["app"].data = {on: !0, gone: undefined, made: new Date(1, 2), sum: "a" + b, n: 'it\'s',};
          const packed = JSON.parse("{\"n\": \"\\u00e9\"}"); mapped = [1, 2].map(f);
        </script>
        <div data-props='{"n": "attribute"}'><pre>{"n": "shown"}</pre></div>"#;
    for (path, expected) in [
        ("json()//*[@type = 'Product']/name", json!(["Two lines"])),
        ("json('__NEXT_DATA__')/props/pageProps/n", json!(["next"])),
        ("json('window.app.data')/*", json!(["true", "it's"])),
        ("json('state')/*", json!(["it's"])),
        ("json('packed')/n", json!(["é"])),
        ("json('mapped') | json('ata')", json!([])),
        ("json(//@data-props)/n | json(//div)/n", json!(["attribute", "shown"])),
        ("json()//n", json!(["next", "it's", "it's", "é"])),
    ] {
        assert_eq!(values(path, page), expected, "{path}");
    }
}

fn page_with_state(items: &Value) -> String {
    format!("<h1>Leeds</h1><script>window.state = {}</script>", json!({ "items": items }))
}

fn items(title: &str, price: &str) -> Value {
    let item = |(n, name)| json!({title: name, price: format!("{n}.50"), "url": format!("/i/{n}")});
    (11..).zip(["Blue mug", "Milk jug", "Soup bowl", "Tea pot", "Egg cup"]).map(item).collect()
}

#[test]
fn records_from_embedded_json_are_checked_like_any_other() {
    let rules = "shop {\n @town = //h1\n item in json('state')/items {
        name = title\n price = cost => number\n link = url => link\n }\n}";
    let scratch = Scratch::default();
    scratch.write("shop/schema.dtd", SHOP_DTD).write("shop/wrapper.wrap", rules);
    let run = |page: String| {
        scratch.write("a.html", page).wrapsmith("run shop a.html -f json --base http://s.example")
    };
    assert_eq!(
        run(page_with_state(&items("title", "cost"))).done().json()[0],
        json!({"town": "Leeds", "name": "Blue mug", "price": "11.50", "link": "http://s.example/i/11"})
    );
    scratch.wrapsmith("check shop a.html --approve --base http://s.example");
    run(page_with_state(&json!([{"title": "Pan", "cost": 7, "url": "/i/3"}]))).done();
    run(page_with_state(&items("title", "amount"))).ends_with(3, "price");
    run(page_with_state(&items("cost", "title"))).ends_with(3, "name");
    run(page_with_state(&items("title", "cost")).replace("items", "goods")).ends_with(3, "item");
}

#[test]
fn next_and_follow_lead_through_replies() {
    let api = Server::new(|visit| {
        let reply = match visit.path.as_str() {
            "/list" => json!({"items": [{"n": "Mug", "url": "/1"}], "cursor": "a+b&c"}),
            "/list?after=a%2Bb%26c" => {
                json!({"items": [{"n": "Jug", "url": "/2"}], "cursor": null})
            }
            "/moved" => json!({"items": [{"n": "Mug", "url": "/1"}], "next_page": 2}),
            "/1" => json!({"cost": 4}),
            "/2" => json!({"cost": 9}),
            _ => return answer(404, &[], ""),
        };
        answer(200, &["Content-Type: application/json"], reply.to_string())
    });
    let rules = "next encode-for-uri(/json/cursor) => replace('.+', '?after=$0')
        shop { item in /json/items {\n name = n\n follow url { price = /json/cost } } }";
    let scratch = Scratch::default();
    let run = |path| {
        scratch
            .write("w.wrap", rules)
            .wrapsmith(&format!("run w.wrap {}{path} -f json", api.address))
    };
    assert_eq!(
        run("/list").done().json(),
        json!([{"name": "Mug", "price": "4"}, {"name": "Jug", "price": "9"}])
    );
    run("/moved").ends_with(3, "the list goes on behind \"next_page\"");
}

#[test]
fn a_wrapper_is_learned_from_a_reply_and_mended_when_its_keys_change() {
    let scratch = Scratch::default();
    let reply =
        |title, price| json!({"count": 5, "data": {"hits": items(title, price)}}).to_string();
    scratch.write("schema.dtd", SHOP_DTD).write("old.json", reply("title", "cost"));
    scratch.write("e.json", r#"[{"name": "Milk jug", "price": "12.50"}]"#);
    scratch.wrapsmith("learn --schema schema.dtd --page old.json --examples e.json -o shop");
    let records = scratch.wrapsmith("run shop old.json -f json").done().json();
    assert_eq!(records.as_array().unwrap().len(), 5);
    assert_eq!(records[4], json!({"name": "Egg cup", "price": "15.50"}));

    scratch
        .write("new.json", reply("title", "amount"))
        .wrapsmith("run shop new.json")
        .ends_with(3, "price");
    let run = |reply| scratch.write("none.json", reply).wrapsmith("run shop none.json");
    run(r#"{"count": 0, "data": {"hits": []}, "errors": []}"#).done();
    run(r#"{"count": 0, "data": {"found": []}}"#).ends_with(3, "no record");
    run(r#"{"data": {"hits": []}, "error": "quota"}"#).ends_with(3, "no record");

    scratch.wrapsmith("repair shop new.json -o mended");
    assert_eq!(scratch.wrapsmith("run mended new.json -f json").done().json(), records);
}

#[test]
fn a_learned_rule_names_the_key_of_the_value_itself() {
    let scratch = Scratch::default();
    let item = |n: u8| json!({"seller": {"name": format!("Shop {n}")}, "name": format!("Mug {n}"), "offer": {"eur": n * 7}});
    scratch.write("schema.dtd", SHOP_DTD).write("a.json", json!([2, 3, 4].map(item)).to_string());
    scratch.write("e.json", r#"[{"name": "Mug 2", "price": "14"}]"#);
    scratch.wrapsmith("learn --schema schema.dtd --page a.json --examples e.json -o shop");
    scratch.write("b.json", r#"[{"name": "Mug 9", "offer": {"tax": 5, "eur": 63}}]"#);
    let records = scratch.wrapsmith("run shop b.json -f json").json();
    assert_eq!(records, json!([{"name": "Mug 9", "price": "63"}]));
}
