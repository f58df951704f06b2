use serde_json::json;
use wrapsmith_tests::Scratch;

use super::{pages_asked, serving};

const TREE: &str = "schema \"\"\"
<!ELEMENT topic (name, topic*)> <!ELEMENT name (#PCDATA)>
\"\"\"
param depth = 0
topic {
  name  = //h1
  topic = call self on //a";

fn topic(name: &str, links: &str) -> String {
    let links: String =
        links.split_whitespace().map(|it| format!("<a href='/{it}'></a>")).collect();
    format!("<h1>{name}</h1>{links}")
}

#[test]
fn a_wrapper_calls_another_with_parameters_and_takes_its_records() {
    let scratch = Scratch::default();
    scratch
        .write("towns.html", "<li>leeds<li>york")
        .write("inns/leeds.html", "<p>Swan<a href=more.html></a>");
    scratch.write("inns/more.html", "<p>Hart").write("inns/york.html", "<p>Lion");
    scratch.write(
        "inns/inns.wrap",
        "param town\nparam mark = '?'\nstart '{town}.html'\nnext //a\ninns {\n inn in //p {\n name = concat(., $mark)\n }\n}",
    );
    let dtd = "<!ELEMENT towns (town*)> <!ELEMENT town (inn*, name)> <!ELEMENT inn (name)> <!ELEMENT name (#PCDATA)>";
    let calling = |call: &str| {
        let script = format!("towns {{\n town in //li {{\n name = .\n inn = {call}\n }}\n}}");
        scratch.write("towns/schema.dtd", dtd).write("towns/wrapper.wrap", script);
        scratch.wrapsmith("run towns towns.html -f json")
    };
    assert_eq!(
        calling("call '../inns/inns.wrap' with town = ., mark = '!'").done().json(),
        json!([
            {"inn": [{"name": "Swan!"}, {"name": "Hart!"}], "name": "leeds"},
            {"inn": [{"name": "Lion!"}], "name": "york"},
        ])
    );
    calling("call '../inns/inns.wrap' with town = 'hull'").ends_with(4, "hull.html: no such file");
    calling("call '../inns/inns.wrap'").ends_with(1, "the called wrapper needs `with town = ...`");
    calling("call '../inns/inns.wrap' with town = ., marc = 1")
        .ends_with(1, "did you mean `mark`?");
    calling("call 'lost.wrap'").ends_with(1, "lost.wrap: no such file");
    calling("call self").ends_with(1, "has no `start`");
}

#[test]
fn a_recursive_wrapper_reads_each_page_once_however_they_link() {
    let server = serving(|path| match path {
        "/all" => Some(topic("All", "trees herbs")),
        "/trees" => Some(topic("Trees", "all herbs oaks")),
        "/herbs" => Some(topic("Herbs", "trees oaks herbs")),
        "/oaks" => Some(topic("Oaks", "all")),
        _ => None,
    });
    let scratch = Scratch::default();
    scratch.write("tree.wrap", format!("{TREE}\n}}"));
    assert_eq!(
        scratch.wrapsmith(&format!("run tree.wrap {}/all -f json", server.address)).done().json(),
        json!([{"name": "All", "topic": [{"name": "Trees", "topic": [{"name": "Oaks"}]}, {"name": "Herbs"}]}])
    );
    assert_eq!(pages_asked(&server).len(), 4);
}

#[test]
fn calls_that_never_repeat_themselves_end_too() {
    let server = serving(|path| (path == "/loop").then(|| topic("Loop", "loop")));
    let scratch = Scratch::default();
    scratch.write("tree.wrap", format!("{TREE} with depth = $depth + 1\n}}"));
    let finished = scratch.wrapsmith(&format!("run tree.wrap {}/loop", server.address));
    finished.ends_with(3, "calls nest more than 64 deep");
}
