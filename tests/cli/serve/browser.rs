//! The table and a stylesheet, in real Chromium.

use std::process::Command;

use serde_json::json;
use wrapsmith_tests::{Finished, answer};

use super::{Served, shop_at, site};

const HOSTILE: &str =
    "<img src=x onerror=\"document.title='ran'\"></td><script>document.write('ran')</script>&amp;";

const STYLESHEET: &str = "<x:stylesheet version='1.0' xmlns:x='http://www.w3.org/1999/XSL/Transform'>
  <x:template match='/'><html><h1><x:value-of select='count(//item)'/> items</h1></html></x:template>
</x:stylesheet>";

#[test]
fn a_browser_gets_a_table_in_which_all_text_stays_text() {
    let site = site(|it| {
        let name = HOSTILE.replace('&', "&amp;").replace('<', "&lt;");
        let page = format!(
            "<li><b>{name}</b><a href='javascript:go()'></a><li><b>Café {}</b><i>4</i>",
            it.path
        );
        answer(200, &[], page)
    });
    let scratch = shop_at(&site, "");
    let served = Served::new(&scratch, "shop");
    // A wrapper that renders is how Chromium is driven here: it opens the table, and sends its form.
    let reader = format!(
        "start 'http://{}/shop'\nrender\nsubmit with town = '\"><script>x</script>'
        table {{
          title = //title
          town = //input/@value
          heading* = //th
          foreign = count(//img | //script | //td/*)
          row in //tbody/tr {{ cell* = td }}
        }}",
        served.host
    );
    let seen =
        scratch.write("reader.wrap", reader).wrapsmith("run reader.wrap -f json").done().json();
    assert_eq!(
        seen[0],
        json!({
            "title": "shop · Wrapsmith", "town": "\"><script>x</script>", "foreign": "0",
            "heading": ["town", "name", "price", "link"], "cell": [HOSTILE, "javascript:go()"]
        })
    );
    assert_eq!(seen[1]["cell"], json!(["Café /%22%3E%3Cscript%3Ex%3C%2Fscript%3E", "4"]));
}

#[test]
fn a_stylesheet_is_attached_to_the_xml() {
    let site = site(|_| answer(200, &[], crate::shop_page("Mug Jug")));
    let scratch = shop_at(&site, "");
    scratch.write("count.xsl", STYLESHEET).wrapsmith("export shop -o other.wrap").done();
    let served = Served::new(&scratch, "shop other.wrap --xslt shop=count.xsl");
    assert!(!served.get("/other.xml").is(200, "Mug").body.contains("stylesheet"));
    // Saxon finds the stylesheet by the document's own link to it, as a browser does.
    let mut saxon = Command::new("java");
    saxon.args(["-cp", "/usr/share/java/Saxon-HE.jar", "net.sf.saxon.Transform", "-a:on"]);
    let saxon = saxon.arg(format!("-s:http://{}/shop.xml", served.host)).output().unwrap();
    let shown = Finished::from(saxon);
    assert!(shown.stdout.contains("<h1>2 items</h1>"), "{shown:#?}");
}
