use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use wrapsmith_page::{CssSelector, MAX_ATTRIBUTES, MAX_DEPTH, Node, NodeKind, Page, PageError};

use crate::{page, select, texts};

#[test]
fn broken_markup_is_mended_as_a_browser_mends_it() {
    assert_eq!(
        page("<table><tr><td>4</table>").locate("/html/body/table/tbody/tr/td").unwrap().text(),
        "4"
    );
    assert_eq!(select(&page("<ul><li>Ash<div><li>Elm<li>Fir</ul>"), "ul > li").len(), 3);
    assert!(select(&page("<template><p>later</p></template>"), "p").is_empty());
}

#[test]
fn deep_nesting_is_read_up_to_the_limit_and_refused_past_it() {
    let nested =
        |depth: u32| Page::from_html(&format!("\n{}deep", "<span>".repeat(depth as usize)));
    assert_eq!(nested(MAX_DEPTH - 10).unwrap().root().text(), "deep");
    assert_eq!(nested(MAX_DEPTH * 20).err(), Some(PageError::TooDeep { line: 2 }));
    let after_script = format!("<script>\n\r\n</script>{}", "<i>".repeat(2 * MAX_DEPTH as usize));
    assert_eq!(Page::from_html(&after_script).err(), Some(PageError::TooDeep { line: 3 }));
}

#[test]
fn an_element_with_too_many_attributes_is_refused() {
    let attributes: String = (0..=MAX_ATTRIBUTES).map(|number| format!(" a{number}")).collect();
    assert_eq!(
        Page::from_html(&format!("<p{attributes}>")).err(),
        Some(PageError::TooManyAttributes { line: 1 })
    );
}

#[test]
fn nodes_of_two_pages_are_never_the_same() {
    let (one, other) = (page("<p>Ash"), page("<p>Ash"));
    assert_ne!(one.root(), other.root());
    assert!(!one.root().contains(other.locate("/html").unwrap()));
}

#[test]
fn css_selectors_match_and_bad_ones_are_errors() {
    let page = page("<ul id=a><li class='x y'>1<li lang=en-GB>2<li><b>3</b></ul>");
    assert_eq!(texts(select(&page, "#a > .y + li[lang|=en], li:has(b):nth-child(3)")), ["2", "3"]);
    assert!(CssSelector::parse("li >").is_err());
    assert!(CssSelector::parse(&":is(".repeat(200)).is_err());
}

fn outline(node: Node) -> String {
    let mut attributes: Vec<_> = node.attributes().map(|a| (a.name(), a.value())).collect();
    attributes.sort();
    let inside: String = node.children().map(outline).collect();
    format!("({}{:?}{attributes:?}{inside})", node.name(), node.value())
}

fn reference_outline(element: scraper::ElementRef) -> String {
    let spelt = |name: &html5ever::QualName| match name.prefix.as_deref() {
        Some(prefix) if !prefix.is_empty() => format!("{prefix}:{}", name.local),
        _ => name.local.to_string(),
    };
    let mut attributes: Vec<_> =
        element.value().attrs.iter().map(|(name, value)| (spelt(name), &**value)).collect();
    attributes.sort();
    let child_outlines = element.children().map(|child| match child.value() {
        scraper::Node::Text(text) => format!("({:?}[])", &**text),
        scraper::Node::Comment(comment) => format!("({:?}[])", &**comment),
        _ => scraper::ElementRef::wrap(child).map(reference_outline).unwrap_or_default(),
    });
    format!("({}\"\"{attributes:?}{})", element.value().name(), child_outlines.collect::<String>())
}

fn tag_soup() -> impl Strategy<Value = String> {
    let tags = "p b i a div table tr td th li ul br svg select option template script body form h2 o:p a'b";
    let tag = prop::sample::select(tags.split(' ').collect::<Vec<_>>());
    let piece = prop_oneof![
        3 => (tag.clone(), "( class=[ab]| id=x| :x=1| rowspan=2)?").prop_map(|(tag, more)| format!("<{tag}{more}>")),
        2 => tag.prop_map(|tag| format!("</{tag}>")),
        3 => "(é| |\n|&nbsp;|&amp;|Fax:|x|<!--c-->){1,3}",
    ];
    prop::collection::vec(piece, 0..40).prop_map(|pieces| pieces.concat())
}

/// Tags of every kind that the tree builder treats in a way of its own, with attributes written in every way.
fn soup_with_attributes() -> impl Strategy<Value = String> {
    let tags = "a a A b font nobr p div table tr td caption colgroup col input select option form pre textarea \
                title script style svg path foreignObject math annotation-xml template image html head body \
                frameset frame meta br a-name-of-many-letters";
    let tag = prop::sample::select(tags.split_whitespace().collect::<Vec<_>>());
    let name = "id|ID|type|color|encoding|viewbox|xlink:href|data-of-sixteen-x|é|\"";
    let text = "(x|é|hidden|text/html| |\r\n|\r|&amp;|&nbsp;|&#39;|&#150;|&not|&copy=|&|>|/){0,3}";
    let attribute = format!("( |\r\n|/)?({name})( ?= ?(\"{text}\"|'{text}'|{text}))?");
    let attributes =
        prop::string::string_regex(&format!("( {attribute}){{0,2}}({attribute})?/?")).unwrap();
    let piece = prop_oneof![
        4 => (tag.clone(), attributes).prop_map(|(tag, more)| format!("<{tag} {more}>")),
        2 => tag.prop_map(|tag| format!("</{tag}>")),
        2 => text,
    ];
    prop::collection::vec(piece, 0..30).prop_map(|pieces| pieces.concat())
}

#[test]
fn the_copies_of_a_misnested_link_keep_its_attributes() {
    let page = page("<p><a href=/ash>Ash<p>tree</a><table><td><a href=/elm>Elm</table>");
    let targets: Vec<_> =
        select(&page, "a").into_iter().map(|it| it.first().attribute("href")).collect();
    assert_eq!(targets, [Some("/ash"), Some("/ash"), Some("/elm")]);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn the_tree_equals_scrapers(html in tag_soup()) {
        let ours = page(&html);
        let reference = scraper::Html::parse_document(&html);
        prop_assert_eq!(outline(ours.locate("/html").unwrap()), reference_outline(reference.root_element()));
    }

    #[test]
    fn attributes_equal_scrapers(html in soup_with_attributes()) {
        let reference = scraper::Html::parse_document(&html);
        prop_assert_eq!(outline(page(&html).locate("/html").unwrap()), reference_outline(reference.root_element()));
    }

    #[test]
    fn white_space_collapses_as_unicode_defines_it(text in "(a|bcdefghijklmno| |\n|\x0b|\x01|é|“|\u{85}|\u{a0}|\u{1680}|\u{2003}|\u{3000}){0,24}") {
        prop_assert_eq!(wrapsmith_page::collapse_whitespace(&text), text.split_whitespace().collect::<Vec<_>>().join(" "));
    }

    #[test]
    fn scripts_and_styles_equal_scrapers(
        html in "<p>x{64}(<script>|<style>|<noscript>|<svg>|</[sS]cript>|</style ?>|</scripts|</|<|<!--|-->|\r|\n|\0|é){0,16}"
    ) {
        let reference = scraper::Html::parse_document(&html);
        prop_assert_eq!(outline(page(&html).locate("/html").unwrap()), reference_outline(reference.root_element()));
    }

    #[test]
    fn the_tokenizer_agrees_with_scrapers(
        html in r#"(<!DOCTYPE html( PUBLIC ['"]-//W3C//DTD HTML 4.0 Frameset//['"])?>)?(<|</|>|/>|<!--|-->|-|<\?|\?>|<\?php |<!\[CDATA\[|\]\]>|<svg>|<pre>|<title>|</title>|<textarea>|<plaintext>|<p>|<table>|<a |B|c|é|=|"|'|&amp|&lt;|&#x80;|&#|&not|;| |\n|\r|\x00){0,40}"#
    ) {
        // Enough text around the NULs that the page does not pass for a binary file.
let html = format!("{html}{}>", " ".repeat(900));
        let (ours, reference) = (page(&html), scraper::Html::parse_document(&html));
        prop_assert_eq!(outline(ours.locate("/html").unwrap()), reference_outline(reference.root_element()));
        prop_assert_eq!(ours.is_quirks(), reference.quirks_mode == html5ever::tree_builder::QuirksMode::Quirks);
    }

    #[test]
    fn every_node_is_found_again_by_its_location(html in tag_soup()) {
        let page = page(&html);
        for node in page.root().descendants().flat_map(|node| node.attributes().chain([node])) {
            prop_assert_eq!(page.locate(&node.location()), Some(node));
        }
    }

    #[test]
    fn the_text_map_agrees_with_each_region(html in tag_soup()) {
        let page = page(&html);
        let whole = page.root().region();
        let seen = whole.descendants().filter(|region| !region.first().is_unseen() && region.first().kind() != NodeKind::Comment);
        for region in seen.chain(whole.lines()).chain(whole.after("Fax:")) {
            prop_assert_eq!(page.text_map().text_of(region), region.text());
            prop_assert_eq!(page.region(region.id()), Some(region));
        }
    }
}

/// Holds the tree against scraper's on the `.html` files, at any depth, of the folder in `WRAPSMITH_PAGES`.
#[test]
#[ignore = "needs a folder of pages"]
fn the_tree_of_saved_pages_equals_scrapers() {
    let mut paths = vec![std::path::PathBuf::from(std::env::var("WRAPSMITH_PAGES").unwrap())];
    let mut count = 0;
    while let Some(path) = paths.pop() {
        paths.extend(path.read_dir().into_iter().flatten().map(|entry| entry.unwrap().path()));
        if path.extension().is_some_and(|it| it == "html") {
            let html = String::from_utf8_lossy(&std::fs::read(&path).unwrap()).into_owned();
            let reference = scraper::Html::parse_document(&html);
            let ours = outline(page(&html).locate("/html").unwrap());
            assert!(ours == reference_outline(reference.root_element()), "{}", path.display());
            count += 1;
        }
    }
    assert!(count > 0, "the folder holds no pages");
    println!("{count} pages have scraper's tree");
}
