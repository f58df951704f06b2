use wrapsmith_page::{Origin, Page, Url};
use wrapsmith_script::{RuleBody, XPath};

use super::{next_rule, onward_link};

fn page(path: &str, html: &str) -> Page {
    let address = Url::parse("http://inn.example/").unwrap().join(path).ok();
    Page::parse(html.as_bytes(), &Origin { address, charset: Some("utf-8".into()) }).unwrap()
}

/// Page `at` of four. In the templates, `#` is a page's number.
fn paged(at: usize, [prev, current, next]: [&str; 3]) -> Page {
    let filled = |template: &str, number: usize| template.replace('#', &number.to_string());
    let number =
        |it| filled(if it == at { current } else { "<li><a class=link href=?page=#>#</a>" }, it);
    let prev = if at > 1 { filled(prev, at - 1) } else { String::new() };
    let next = if at < 4 { filled(next, at + 1) } else { String::new() };
    let pager =
        format!("<ul class=pages>{prev}{}{next}</ul>", (1..=4).map(number).collect::<String>());
    page(
        &format!("/list?page={at}"),
        &format!(
            "<div class=slider><a href=/offer>Next</a></div>{pager}<p><a href=/room>7</a></p>{pager}"
        ),
    )
}

#[test]
fn a_clicked_link_is_found_on_every_page_but_the_last() {
    let (prev, plain) = ("<li><a class=link href=?page=#>Prev</a>", "<li>#");
    let pagers = [
        [prev, plain, "<li><a class=link href=?page=#>Next</a>"],
        [prev, plain, "<li><a class=link href=?page=# rel='next nofollow'>»</a>"],
        [prev, plain, "<li class=pagerNext><a href=?page=#>Weiter</a>"],
        [prev, plain, "<li><a href=?page=#>Go to page #</a>"],
        [
            "<li><a href=?page=#><i class='fa fa-left'></i></a>",
            plain,
            "<li><a href=?page=#><i class='fa fa-right'></i></a>",
        ],
        ["<li><a href=?page=#><img alt=back></a>", plain, "<li><a href=?page=#><img alt=on></a>"],
        ["", plain, ""],
        ["", "<li class=is-active><a class=link href=?page=#>#</a>", ""],
        ["", "<li><a aria-current=page href=?page=#>#</a>", ""],
    ];
    for pager in pagers {
        let first = paged(1, pager);
        let links = XPath::parse("//a[@href = '?page=2']").unwrap().select(first.root().region());
        let rule = next_rule(links.unwrap().pop().unwrap().first(), &[]).unwrap();
        for at in 1..=4 {
            let page = paged(at, pager);
            let wanted = (at < 4).then(|| format!("http://inn.example/list?page={}", at + 1));
            let found = RuleBody::parse(&rule).unwrap().links_in(page.root().region());
            assert_eq!(found.first(), wanted.as_ref(), "{rule} on page {at}");
            let onward = onward_link(&page, None).and_then(|link| link.attribute("href"));
            assert_eq!(onward.map(|it| page.resolve(it)), wanted, "{pager:?} on page {at}");
        }
    }
}

#[test]
fn a_list_that_goes_on_is_told_from_one_that_ends() {
    let goes_on = |path, html| onward_link(&page(path, html), None).is_some();
    for (path, html) in [
        ("/inns", "<a href='/inns/page/2/'>Plus</a>"),
        ("/inns.html", "<a href='inns-2.html'>Nächste Seite »</a>"),
        ("/inns?q=x&start=20", "<a href='?start=40&q=x'>Onwards</a>"),
        ("/inns?after=k3", "<a href='?after=z9'>More results</a>"),
        ("/list/1", "<b>1</b> | <a href='/list/2'>2</a>"),
    ] {
        assert!(goes_on(path, html), "{html}");
    }
    for (path, html) in [
        ("/inns?page=3", "<a href='?page=2'>Prev</a> <a href='?page=1'>»</a>"),
        ("/inns?page=3", "<li class=disabled><a href='?page=4'>Next</a>"),
        ("/inns?page=3", "<a href='#'>Next</a> <a rel=next href='?page=3'>Next</a>"),
        ("/inns", "<a href='/inns?page=1&sort=price'>By price</a> <a href='/spas?page=2'>Spas</a>"),
        ("/city/4", "<a href='/city/5'>Next city</a>"),
        ("/inns", "<a href='/news/7'>Next</a> <a href='/inns/7'>More</a>"),
        ("/", "<a href='/?p=812'>A post</a>"),
    ] {
        assert!(!goes_on(path, html), "{html}");
    }
}
