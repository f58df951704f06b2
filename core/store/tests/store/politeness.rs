//! Three fetchers that share nothing but the store, and a server that notes when each request comes.

use std::{
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering::SeqCst},
    },
    thread,
    time::Duration,
};

use wrapsmith_fetch::{FetchError, FetchOptions, Fetcher, Source};
use wrapsmith_store::{Hosts, Location, Overview};
use wrapsmith_tests::{Server, answer};

use crate::{queue, wait_until};

crate::on_both!(
    the_delay_holds,
    the_crawl_delay_holds,
    a_pause_that_one_is_asked_for_holds_for_all,
    the_requests_at_once_are_those_of_all,
    a_busy_holder_lets_another_have_its_turn,
);

/// A request may be this much longer on its way than the next.
const JITTER: Duration = Duration::from_millis(150);
const DELAY: Duration = Duration::from_millis(300);

pub fn polite(location: &Location, options: &FetchOptions) -> Fetcher {
    Hosts::polite(location, &Fetcher::new(options.clone()).unwrap()).unwrap()
}

pub fn get(fetcher: &Fetcher, server: &Server, path: &str) -> Result<(), FetchError> {
    fetcher.fetch(&Source::parse(format!("{}{path}", server.address))?).map(drop)
}

/// A holder counts only while its process has a heartbeat.
fn with_heartbeat(location: &Location, work: impl FnOnce()) {
    let queue = queue::open(location, "one");
    let _working = queue.work(0, queue::shout).unwrap();
    wait_until(|| !Overview::of(location).unwrap().workers.is_empty());
    work();
}

/// Each of three fetchers asks for so many pages at once.
fn swarm(location: &Location, server: &Server, options: &FetchOptions, pages: usize) {
    let fetchers = [(); 3].map(|()| polite(location, options));
    with_heartbeat(location, || {
        thread::scope(|scope| {
            for fetcher in fetchers.iter().cycle().take(3 * pages) {
                scope.spawn(|| get(fetcher, server, "/page").unwrap());
            }
        });
    });
}

/// Any two requests are as far apart as the delays between them add up to.
#[track_caller]
fn assert_spaced(server: &Server, count: usize) {
    let visits = server.visits();
    assert_eq!(visits.len(), count);
    for (at, first) in visits.iter().enumerate() {
        for (steps, later) in (0..).zip(&visits[at..]) {
            assert!(later.time - first.time + JITTER >= DELAY * steps, "{visits:#?}");
        }
    }
}

fn the_delay_holds(location: &Location) {
    let server = Server::new(|_| answer(200, &[], "page"));
    let options = FetchOptions { delay: DELAY, obey_robots: false, ..FetchOptions::default() };
    swarm(location, &server, &options, 2);
    assert_spaced(&server, 6);
}

fn the_crawl_delay_holds(location: &Location) {
    let server = Server::new(|_| answer(200, &[], "User-agent: *\nCrawl-delay: 0.3"));
    swarm(location, &server, &FetchOptions::default(), 2);
    assert_spaced(&server, 9);
}

fn a_pause_that_one_is_asked_for_holds_for_all(location: &Location) {
    let server = Server::new(|visit| match &*visit.path {
        "/page" => answer(200, &[], "page"),
        seconds => answer(429, &[&format!("Retry-After: {}", &seconds[1..])], ""),
    });
    let options = FetchOptions { retries: 0, obey_robots: false, ..FetchOptions::default() };
    let first = polite(location, &options);
    get(&first, &server, "/2").unwrap_err();
    swarm(location, &server, &options, 1);
    let visits = server.visits();
    assert!(visits[1].time - visits[0].time >= Duration::from_secs(2));

    get(&first, &server, "/3600").unwrap_err();
    drop(first);
    let refusal = get(&polite(location, &options), &server, "/page");
    assert!(matches!(refusal, Err(FetchError::LongPause(_))));
    assert_eq!(server.visits().len(), 5);
}

fn the_requests_at_once_are_those_of_all(location: &Location) {
    let counts = Arc::new([0, 0].map(AtomicUsize::new));
    let own = counts.clone();
    let server = Server::new(move |_| {
        let [under_way, most] = &*own;
        most.fetch_max(under_way.fetch_add(1, SeqCst) + 1, SeqCst);
        thread::sleep(Duration::from_millis(100));
        under_way.fetch_sub(1, SeqCst);
        answer(200, &[], "page")
    });
    let options = FetchOptions { per_host: 2.try_into().unwrap(), ..FetchOptions::default() };
    swarm(location, &server, &options, 4);
    assert_eq!(counts[1].load(SeqCst), 2);
}

fn a_busy_holder_lets_another_have_its_turn(location: &Location) {
    let server = Server::new(|_| {
        thread::sleep(Duration::from_millis(20));
        answer(200, &[], "page")
    });
    let [busy, other] = [(); 2].map(|()| polite(location, &FetchOptions::default()));
    let keep_asking = || {
        wait_until(|| {
            get(&busy, &server, "/busy").unwrap();
            server.paths().contains(&"/other".into())
        });
    };
    with_heartbeat(location, || {
        thread::scope(|scope| {
            (0..3).for_each(|_| drop(scope.spawn(keep_asking)));
            wait_until(|| server.visits().len() > 3);
            get(&other, &server, "/other").unwrap();
        });
    });
}

#[test]
fn a_host_whose_name_no_index_could_hold_harms_no_other() {
    let server = Server::new(|_| answer(200, &[], ""));
    // Should the name get that far, the request goes to our own server.
    let options = FetchOptions { proxy: server.address.parse().ok(), ..FetchOptions::default() };
    let fetcher = polite(&crate::database(wrapsmith_tests::Postgres::shared()), &options);
    let mut random = fastrand::Rng::with_seed(1);
    let name: String = std::iter::repeat_with(|| random.lowercase()).take(6000).collect();
    let failure = fetcher.fetch(&Source::parse(format!("http://{name}.invalid/")).unwrap());
    assert!(matches!(failure, Err(FetchError::UnknownHost(_))));
    get(&fetcher, &server, "/").unwrap();
}
