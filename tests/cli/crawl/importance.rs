//! The importance that a real crawl works out, against exact PageRank.

use wrapsmith_tests::{Scratch, Server, answer};

use super::finding::lines;

const PAGES: usize = 1500;

/// Each page has a link from an earlier one. The others go by preferential attachment, and a tenth of the pages have none.
fn graph() -> Vec<Vec<usize>> {
    let mut random = fastrand::Rng::with_seed(7);
    let (mut links, mut targets) = (vec![Vec::new(); PAGES], Vec::new());
    for page in 0..PAGES {
        for _ in 0..if page % 10 == 9 { 0 } else { random.usize(1..12) } {
            let copied = random.choice(&targets).copied().filter(|_| random.f64() < 0.6);
            targets.push(copied.unwrap_or_else(|| random.usize(..PAGES)));
            links[page].extend(targets.last());
        }
        if page > 0 {
            let parent = random.usize(..page);
            links[parent - usize::from(parent % 10 == 9)].push(page);
        }
    }
    for own in &mut links {
        own.sort();
        own.dedup();
    }
    links
}

fn pagerank(links: &[Vec<usize>]) -> Vec<f64> {
    (0..200).fold(vec![1.0 / PAGES as f64; PAGES], |ranks, _| {
        let dangling: f64 =
            links.iter().zip(&ranks).filter(|(own, _)| own.is_empty()).map(|it| it.1).sum();
        let mut next = vec![(0.15 + 0.85 * dangling) / PAGES as f64; PAGES];
        for (own, rank) in links.iter().zip(&ranks) {
            own.iter().for_each(|link| next[*link] += 0.85 * rank / own.len() as f64);
        }
        next
    })
}

/// Spearman's, with the mean rank for ties.
fn rank_correlation(one: &[f64], other: &[f64]) -> f64 {
    let centred = |all: &[f64]| -> Vec<f64> {
        let count = |test: &dyn Fn(f64) -> bool| all.iter().filter(|it| test(**it)).count() as f64;
        all.iter().map(|own| count(&|it| it < *own) - count(&|it| it > *own)).collect()
    };
    let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
    let (one, other) = (centred(one), centred(other));
    dot(&one, &other) / (dot(&one, &one) * dot(&other, &other)).sqrt()
}

#[test]
fn importance_ranks_pages_as_pagerank_does() {
    let (links, scratch) = (graph(), Scratch::default());
    let exact = pagerank(&links);
    let server = Server::new(move |visit| {
        match visit.path.strip_prefix("/p/").map(|it| it.parse::<usize>().unwrap()) {
            Some(page) => {
                let links: String =
                    links[page].iter().map(|link| format!("<a href=/p/{link}>.</a>")).collect();
                answer(200, &[], format!("<html><h1>Page {page}</h1>{links}</html>"))
            }
            None => answer(404, &[], ""),
        }
    });
    scratch.write("pages.wrap", "page { title = //h1 }");
    let pass = |number| {
        let (crawl, mut own) =
            (format!("crawl pages.wrap {}/p/0 --show pages", server.address), vec![0.0; PAGES]);
        for line in lines(&scratch.wrapsmith(&crawl).ends_with(0, "1500 records").stdout) {
            if let Some((_, page)) = line["address"].as_str().unwrap().split_once("/p/") {
                own[page.parse::<usize>().unwrap()] = line["importance"].as_f64().unwrap();
            }
        }
        let correlation = rank_correlation(&own, &exact);
        println!("after pass {number}: {correlation:.4}");
        correlation
    };
    let correlations = [1, 2, 3].map(pass);
    assert!(correlations[0] > 0.85 && correlations[2] >= 0.95, "{correlations:?}");
}
