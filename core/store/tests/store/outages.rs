//! PostgreSQL goes away and comes back.

use std::{
    sync::{Arc, OnceLock},
    thread,
    time::Duration,
};

use wrapsmith_fetch::FetchOptions;
use wrapsmith_store::{Error, Store};
use wrapsmith_tests::{Postgres, Server, answer, wait_until};

use crate::{
    database,
    politeness::{get, polite},
    queue::{open, outcomes, shout, start_worker, submit},
    statements::{add, ids, with_things},
};

#[test]
fn a_transaction_is_made_again_and_the_claim_is_kept() {
    let postgres = Postgres::start();
    let (location, mut tries) = (database(&postgres), 0);
    let store = with_things(&location);
    store.claim("watch").unwrap();
    let mut work = || {
        tries += 1;
        add(&store, tries)?;
        if tries == 1 {
            postgres.restart();
        }
        add(&store, 10)
    };
    store.retrying(|| store.transaction(&mut work)).unwrap();
    assert_eq!(ids(&store), [2, 10]);
    assert!(matches!(with_things(&location).claim("watch"), Err(Error::Busy { .. })));

    postgres.stop();
    assert!(matches!(add(&store, 3), Err(Error::Lost { .. })));
    assert!(matches!(Store::open(&location), Err(Error::Lost { .. })));
}

#[test]
fn a_planner_and_its_workers_outlast_a_restart() {
    let postgres = Postgres::start();
    let location = database(&postgres);
    let slowly = |job| {
        thread::sleep(Duration::from_millis(30));
        shout(job)
    };
    let queue = open(&location, "one");
    let _working = queue.work(1, slowly).unwrap();
    start_worker(&location, 1, slowly);
    submit(&queue, &["a"; 60]);
    assert!(!queue.finished(crate::AT_THE_LATEST).unwrap().is_empty());
    postgres.stop();
    thread::scope(|scope| {
        scope.spawn(|| {
            thread::sleep(Duration::from_millis(500));
            postgres.restart();
        });
        submit(&queue, &["a"; 80]);
        assert_eq!(outcomes(&queue), vec![Ok("A".into()); 80]);
    });
}

#[test]
fn a_request_waits_for_the_database_and_no_host_stays_held() {
    let postgres = Arc::new(Postgres::start());
    let address = postgres.database();
    let (shared, own) = (postgres.clone(), address.clone());
    let holders =
        move || shared.sql(&own, "SELECT holder FROM wrapsmith.hosts WHERE holder IS NOT NULL");
    let (name, look) = (Arc::new(OnceLock::new()), holders.clone());
    let noted = name.clone();
    let server = Server::new(move |_| answer(200, &[], noted.get_or_init(&look)));
    let fetcher = polite(&address.parse().unwrap(), &FetchOptions::default());
    get(&fetcher, &server, "/").unwrap();
    wait_until(|| holders().is_empty());

    // As after a crash that has undone the commit which gave a host up.
    let name = name.get().unwrap().trim();
    assert_ne!(name, "");
    postgres
        .sql(&address, &format!("INSERT INTO wrapsmith.hosts VALUES ('x', '{name}', NULL, 0, 0)"));
    postgres.stop();
    thread::scope(|scope| {
        scope.spawn(|| get(&fetcher, &server, "/later").unwrap());
        thread::sleep(Duration::from_millis(300));
        assert!(!server.paths().contains(&"/later".into()));
        postgres.restart();
    });
    wait_until(|| holders().is_empty());
}

#[test]
fn a_planner_writes_nothing_once_another_has_been_at_work_in_its_absence() {
    let postgres = Postgres::start();
    let location = database(&postgres);
    let store = with_things(&location);
    store.claim("watch").unwrap();
    postgres.restart();
    with_things(&location).claim("watch").unwrap();
    assert!(matches!(store.confirm_claims(), Err(Error::Superseded { .. })));
    assert!(store.retrying(|| add(&store, 1)).is_err());
    assert_eq!(ids(&with_things(&location)), [0; 0]);
}
