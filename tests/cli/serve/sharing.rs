//! Many callers, one site.

use std::{
    sync::{Arc, RwLock},
    thread,
    time::{Duration, Instant},
};

use wrapsmith_tests::{Server, answer};

use super::{Reply, Served, shop_at, site};
use crate::shop_page;

/// A site that answers nothing while the lock is held for writing.
fn held_site() -> (Server, Arc<RwLock<()>>) {
    let lock = Arc::new(RwLock::new(()));
    let own = lock.clone();
    let site = site(move |it| {
        drop(own.read());
        answer(200, &[], shop_page(&it.path))
    });
    (site, lock)
}

/// Requests are taken in turn, so those before this one have been read when it is answered.
fn catch_up(served: &Served) {
    (0..2).for_each(|_| drop(served.get("/").is(200, "shop")));
}

#[test]
fn equal_requests_share_a_run_and_others_wait_in_a_bounded_queue() {
    let (site, lock) = held_site();
    let served = Served::new(&shop_at(&site, ""), "shop --runs 1 --queue 1");
    let held = lock.write().unwrap();
    let paths = ["GET /shop.json", "GET /shop.html?town=leeds"];
    let equal: Vec<_> = (0..200).map(|caller| served.send(paths[caller % 2], "")).collect();
    let leaving = served.send("GET /shop?town=hull", "");
    catch_up(&served);
    let refused = served.get("/shop?town=york").is(503, "too many");
    assert!(refused.head.contains("retry-after"));

    drop(leaving);
    catch_up(&served);
    let waiting = served.send("GET /shop?town=york", "");
    catch_up(&served);
    drop(held);
    equal.into_iter().for_each(|socket| drop(Reply::on(socket).is(200, "/leeds")));
    Reply::on(waiting).is(200, "/york");
    assert_eq!(site.paths(), ["/robots.txt", "/leeds", "/york"]);
}

#[test]
fn all_callers_and_wrappers_keep_one_delay_between_them() {
    let site = site(|it| answer(200, &[], shop_page(&it.path)));
    let scratch = shop_at(&site, "");
    scratch.wrapsmith("export shop -o other.wrap").done();
    let (served, start) = (Served::new(&scratch, "shop other.wrap --delay 100ms"), Instant::now());
    thread::scope(|scope| {
        for caller in 0..10 {
            let path = format!("/{}?town={caller}", ["shop", "other"][caller % 2]);
            let served = &served;
            scope.spawn(move || served.get(&path).is(200, &format!("<name>/{caller}<")));
        }
    });
    let visits = site.visits();
    assert_eq!(visits.len(), 11, "robots.txt is read once");
    for (earlier, visit) in (0..).zip(visits) {
        assert!(visit.time - start >= Duration::from_millis(100) * earlier);
    }
}
