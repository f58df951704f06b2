mod encodings;
mod labels;
mod links;
mod tables;
mod text;
mod tree;

use wrapsmith_page::{CssSelector, Page, Region};

fn page(html: &str) -> Page {
    Page::from_html(html).unwrap()
}

fn select<'p>(page: &'p Page, css: &str) -> Vec<Region<'p>> {
    page.root().region().select(&CssSelector::parse(css).unwrap())
}

fn texts<'p>(regions: impl IntoIterator<Item = Region<'p>>) -> Vec<String> {
    regions.into_iter().map(Region::text).collect()
}
