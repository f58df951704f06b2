use std::{
    collections::HashSet,
    sync::{
        Arc, Barrier,
        atomic::{AtomicUsize, Ordering::SeqCst},
    },
    thread,
    time::{Duration, Instant},
};

use wrapsmith_fetch::Fetcher;

use crate::server::{Server, answer, fetcher};

const FORBIDDEN: &str = "the site's robots.txt forbids it";

fn with_robots(status: u16, rules: impl Into<String>) -> Server {
    let rules = rules.into();
    Server::new(move |visit| match visit.path.as_str() {
        "/robots.txt" => answer(status, &[], &rules),
        "/moved" => answer(302, &["Location: /private/new"], ""),
        _ => answer(200, &[], "page"),
    })
}

fn get_at_once(server: &Server, fetcher: &Fetcher, pages: usize) {
    thread::scope(|scope| {
        for page in 0..pages {
            scope.spawn(move || assert_eq!(server.get(fetcher, &format!("/{page}")), "page"));
        }
    });
}

#[test]
fn each_host_has_its_own_limit_and_keeps_its_connections() {
    // No page comes until three requests are under way at each of the two hosts.
    let all_busy = Arc::new(Barrier::new(6));
    let servers = [(); 2].map(|()| {
        let (all_busy, busy) = (all_busy.clone(), AtomicUsize::new(0));
        Server::new(move |_| {
            let is_within_limit = busy.fetch_add(1, SeqCst) < 3;
            all_busy.wait();
            thread::sleep(Duration::from_millis(10));
            busy.fetch_sub(1, SeqCst);
            answer(200, &[], if is_within_limit { "page" } else { "too many" })
        })
    });
    let fetcher = fetcher(|options| options.per_host = 3.try_into().unwrap());
    thread::scope(|scope| {
        for server in &servers {
            scope.spawn(|| get_at_once(server, &fetcher, 30));
        }
    });
    let connections: HashSet<_> =
        servers[0].visits().iter().map(|visit| visit.connection).collect();
    assert!(connections.len() < 15, "{connections:?}");
}

#[test]
fn the_first_group_of_a_robots_txt_with_a_byte_order_mark_counts() {
    let server = with_robots(
        200,
        "\u{FEFF}User-agent: *\r\nDisallow: /private\r\nAllow: /private/open$\r\nDisallow: /*?sort=",
    );
    let fetcher = Fetcher::default();
    let answers = ["/", "/private/a", "/private/open#top", "/list?sort=up", "/moved"]
        .map(|path| server.get(&fetcher, path));
    assert_eq!(answers, ["page", FORBIDDEN, "page", FORBIDDEN, FORBIDDEN]);
    assert_eq!(server.paths(), ["/robots.txt", "/", "/private/open", "/moved"]);
    assert_eq!(server.get(&Fetcher::browsing(), "/private/a"), "page");
}

#[test]
fn our_own_group_wins_and_odd_files_keep_their_rules() {
    let rules = "User-agent: *\nAllow: /\n\nUser-agent: WRAPSMITH\nDisallow: /a\n";
    let intricate = format!("{rules}Disallow: /{}$\n", "x*".repeat(3000));
    let huge = format!("{rules}{}", "Disallow: /some/other/page\n".repeat(40_000));
    for rules in [rules.into(), intricate, huge] {
        let (server, fetcher) = (with_robots(200, rules), Fetcher::default());
        assert_eq!([server.get(&fetcher, "/a"), server.get(&fetcher, "/b")], [FORBIDDEN, "page"]);
    }
}

#[test]
fn a_missing_robots_txt_allows_all_and_a_failing_one_nothing() {
    let get = |status| {
        let fetcher = fetcher(|options| (options.obey_robots, options.retries) = (true, 0));
        with_robots(status, "User-agent: *\nDisallow: /").get(&fetcher, "/")
    };
    assert_eq!([401, 403, 404].map(get), ["page"; 3]);
    for status in [429, 500, 501] {
        assert!(get(status).starts_with("the site's robots.txt cannot be read"), "{status}");
    }
}

#[test]
fn crawl_delay_spaces_the_requests_of_all_threads() {
    let server = with_robots(200, "User-agent: *\nCrawl-delay: 0.2");
    let start = Instant::now();
    get_at_once(&server, &Fetcher::default(), 4);
    let visits = server.visits();
    assert_eq!(visits.len(), 5);
    for (number, visit) in (0..).zip(visits) {
        assert!(visit.time - start >= Duration::from_millis(200) * number);
    }
}

#[test]
fn a_rule_holds_however_it_or_the_address_is_spelt() {
    let cases = [
        ("Disallow: /~ann", "/%7eann", "/ann"),
        ("Disallow: /%7Eann", "/~ann", "/ann"),
        ("Disallow: /caf%c3%a9", "/café", "/cafe"),
        ("Disallow: /café", "/caf%c3%a9", "/cafe"),
        ("Disallow: /a%2Fb", "/a%2fb", "/a/b"),
        ("Disallow: /star-%2A", "/star-*", "/star-x"),
        ("Disallow: /api/$metadata", "/api/$metadata", "/api/"),
        ("Disallow: /*?q='{", "/find?q='{", "/find?q=x"),
        ("Disallow:\nDisallow: /\nAllow: /open", "/shut", "/open"),
        ("Disallow: /b\n\nUser-agent: Wrapsmith/1.0 # us\nDisallow: /a", "/a", "/b"),
        ("Disallow: /\rUser-agent: wrapsmith\rDisallow:\rDisallow: /a$", "/a", "/ab"),
    ];
    for (rules, shut, open) in cases {
        let server = with_robots(200, format!("User-agent: *\n{rules}"));
        let answers = [shut, open].map(|path| server.get(&Fetcher::default(), path));
        assert_eq!(answers, [FORBIDDEN, "page"], "{rules}");
    }
}
