//! The `wrapsmith` program, run as users run it.

mod archive;
mod as_saved;
mod auto;
mod bad_input;
mod check;
mod crawl;
mod export;
mod fetching;
mod json;
#[cfg(unix)]
mod killed_saves;
mod learn;
#[cfg(target_os = "linux")]
mod limits;
mod navigate;
#[cfg(target_os = "linux")]
mod reach;
mod reading;
mod repair;
mod run;
mod run_output;
mod samples;
mod serve;
mod stored_formats;
mod tables;
mod trace;
mod watch;
#[cfg(unix)]
mod wizard;
mod xquery;

use wrapsmith_tests::Scratch;

const SHOP_DTD: &str = "<!ELEMENT shop (item*)>
<!ATTLIST shop town CDATA #IMPLIED>
<!ELEMENT item (name, price?, link?)>
<!ELEMENT name (#PCDATA)>
<!ELEMENT price (#PCDATA)>
<!ELEMENT link (#PCDATA)>
";

const SHOP_RULES: &str = "shop {
  item in //li {
    name  = b
    price = i
    link  = a/@href
  }
}
";

/// A scratch folder with a project `shop`, written by hand.
fn shop() -> Scratch {
    let scratch = Scratch::default();
    scratch.write("shop/schema.dtd", SHOP_DTD).write("shop/wrapper.wrap", SHOP_RULES);
    scratch
}

/// A page for `shop` with an item for each word.
fn shop_page(names: &str) -> String {
    names.split_whitespace().map(|name| format!("<li><b>{name}</b></li>")).collect()
}

/// The names of the items in JSON, with spaces between.
fn names(finished: &wrapsmith_tests::Finished) -> String {
    let records = finished.json();
    let names =
        records.as_array().unwrap().iter().map(|record| record["name"].as_str().unwrap_or("?"));
    names.collect::<Vec<_>>().join(" ")
}

fn utf16(text: &str) -> Vec<u8> {
    format!("\u{FEFF}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
}
