//! Sorts pages into kinds, by the markup that holds their text.

use std::collections::HashMap;

use wrapsmith_page::Page;

use super::outline::{Outline, Placed, texts_of};
use crate::lesson::spread;

/// Pages that share less of their markup than this are of different kinds.
const ONE_KIND: f32 = 0.42;
/// With how many pages of a kind a new page is compared.
const MODELS: usize = 4;
/// What a text counts that all pages have. The site's frame tells no kind from another.
const FRAME: f32 = 0.01;

/// The numbers of each kind's pages. The kind with the most pages comes first.
pub fn kinds_of_pages(pages: &[&Page]) -> Vec<Vec<usize>> {
    let outlines = outlines(pages);
    let mut kinds: Vec<Vec<usize>> = Vec::new();
    for (page, outline) in outlines.iter().enumerate() {
        let likeness = |kind: &Vec<usize>| {
            spread(kind, MODELS)
                .map(|other| outline.likeness(&outlines[*other]))
                .fold(0.0, f32::max)
        };
        let rated = kinds.iter_mut().map(|kind| (likeness(kind), kind));
        match rated.filter(|it| it.0 >= ONE_KIND).max_by(|a, b| a.0.total_cmp(&b.0)) {
            Some((_, kind)) => kind.push(page),
            None => kinds.push(vec![page]),
        }
    }
    kinds.sort_by_key(|kind| std::cmp::Reverse(kind.len()));
    kinds
}

fn outlines(pages: &[&Page]) -> Vec<Outline> {
    let texts: Vec<Vec<Placed>> =
        pages.iter().map(|page| texts_of(page.root()).collect()).collect();
    let mut pages_with: HashMap<Placed, (usize, usize)> = HashMap::new();
    for (page, texts) in texts.iter().enumerate() {
        for text in texts {
            let (last, count) = pages_with.entry(*text).or_insert((page, 1));
            *count += usize::from(std::mem::replace(last, page) != page);
        }
    }
    let weight = |text| if pages_with[text].1 == pages.len() { FRAME } else { 1.0 };
    texts.iter().map(|texts| Outline::of(texts.iter().map(|text| (*text, weight(text))))).collect()
}
