//! Any bytes as a page: HTML against scraper's tree, JSON against serde_json, and all that is read from a tree.
#![no_main]

use wrapsmith_page::{Node, Origin, Page, PageError};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let origin = Origin { address: "https://shop.example/a/b".parse().ok(), charset: None };
    if let Ok(page) = Page::parse(bytes, &origin) {
        look_at(&page);
    }
    let Ok(text) = str::from_utf8(bytes) else { return };
    match Page::from_html(text) {
        Ok(page) if !page.is_json() && !misleads_the_reference(text) => compare(&page, text),
        Err(fault @ PageError::Json { .. }) => {
            assert!(serde_json::from_str::<serde_json::Value>(text).is_err(), "{fault}");
        }
        _ => {}
    }
});

/// html5ever's own tokenizer drops a U+FEFF after each script, and keeps a `<?…` that the page's end cuts off.
fn misleads_the_reference(html: &str) -> bool {
    html.contains('\u{feff}') || html.rsplit('>').next().is_some_and(|end| end.contains("<?"))
}

fn look_at(page: &Page) {
    let whole = page.root().region();
    for region in whole.lines().into_iter().chain(whole.after("a:")).chain([whole]) {
        assert_eq!(page.text_map().text_of(region), region.text());
        assert_eq!(page.region(region.id()), Some(region));
    }
    let _ = (page.json(), page.json_onward(), whole.column("a"));
    for node in page.root().descendants().take(50) {
        assert_eq!(page.locate(&node.location()), Some(node));
    }
}

fn compare(page: &Page, html: &str) {
    let reference = scraper::Html::parse_document(html);
    let root = page.locate("/html").expect("every page has an html element");
    assert_eq!(outline(root), reference_outline(reference.root_element()));
}

fn outline(node: Node) -> String {
    let mut attributes: Vec<_> = node.attributes().map(|it| (it.name(), it.value())).collect();
    attributes.sort();
    let inside: String = node.children().map(outline).collect();
    format!("({}{:?}{attributes:?}{inside})", node.name(), node.value())
}

fn reference_outline(element: scraper::ElementRef) -> String {
    let attributes =
        element.value().attrs.iter().map(|(name, value)| match name.prefix.as_deref() {
            Some(prefix) if !prefix.is_empty() => (format!("{prefix}:{}", name.local), &**value),
            _ => (name.local.to_string(), &**value),
        });
    let mut attributes: Vec<_> = attributes.collect();
    attributes.sort();
    let inside = element.children().map(|child| match child.value() {
        scraper::Node::Text(text) => format!("({:?}[])", &**text),
        scraper::Node::Comment(comment) => format!("({:?}[])", &**comment),
        _ => scraper::ElementRef::wrap(child).map(reference_outline).unwrap_or_default(),
    });
    format!("({}\"\"{attributes:?}{})", element.value().name(), inside.collect::<String>())
}
