use std::{
    collections::HashSet,
    sync::{Arc, RwLock},
};

use wrapsmith_tests::{Postgres, Server, answer, wait_until};

use super::{
    refreshing::day,
    shop::{Shop, Stock, link, page},
};

const STALLS: usize = 4;

/// Its second tea does not come while the `barrier` is written to.
fn stall(number: usize, barrier: Arc<RwLock<()>>) -> Server {
    Server::new(move |visit| {
        match visit.path.strip_prefix("/tea/").map(|it| it.parse::<usize>().unwrap()) {
            None if visit.path == "/" => page("Stall", &link("/tea/0")),
            Some(tea @ 0..20) => {
                drop((tea == 1).then(|| barrier.read()));
                let body = format!(
                    "<span class=price>$4.50</span><p id=origin>Grown on hill {tea} of the valley</p>"
                );
                page(
                    &format!("Garden tea {}", 1000 * (number + 1) + tea),
                    &(body + &link(&format!("/tea/{}", tea + 1))),
                )
            }
            _ => answer(404, &[], ""),
        }
    })
}

#[test]
fn four_workers_give_the_records_of_one_process_though_one_is_killed_and_the_database_restarts() {
    let (shop, barrier) = (
        Shop::new(Stock { teas: 90, unlisted: 5, ..Stock::default() }),
        Arc::<RwLock<()>>::default(),
    );
    let stalls: Vec<_> = (0..STALLS).map(|number| stall(number, barrier.clone())).collect();
    let starts = stalls.iter().map(|it| format!("{}/ ", it.address)).collect::<String>();
    let alone = shop.crawl(&starts).ends_with(0, "170 records");

    let postgres = Postgres::start();
    let (store, scratch) = (postgres.database(), &shop.scratch);
    let mut workers =
        Vec::from([(); STALLS].map(|()| scratch.worker(&store, "--jobs 1 --timeout 2m")));
    let shut = barrier.write().unwrap();
    let planner = scratch
        .start(scratch.command(&shop.arguments(&format!("{starts} --store {store} --jobs 0"))));
    let is_held =
        |stall: &Server| stall.paths().iter().filter(|path| *path == "/tea/1").count() == 2;
    wait_until(|| stalls.iter().all(is_held));
    workers.pop();
    postgres.restart();
    drop(shut);

    assert_eq!(planner.finish().ends_with(0, "170 records").stdout, alone.stdout);
    assert!(!workers.iter_mut().any(|worker| worker.has_ended()));
}

/// This takes every statement of a crawl to the other database.
#[test]
fn postgres_gives_what_sqlite_does_from_day_to_day() {
    let shop = Shop::new(Stock { teas: 40, unlisted: 5, ..Stock::default() });
    let twins = || {
        page(
            "About us",
            &(0..35).map(|tea| link(&format!("/tea/{tea}?from=us"))).collect::<String>(),
        )
    };
    shop.stock().replies.insert("/about".into(), twins);
    let dated = || {
        answer(
            200,
            &[],
            "<urlset><url><loc>/tea/38</loc><lastmod>2030-01-01</lastmod></url></urlset>",
        )
    };
    let stores = ["teas.sqlite".into(), Postgres::shared().database()];
    let both = |flags: &str, status| {
        let [lite, postgres] = stores.each_ref().map(|store| {
            let crawl =
                shop.crawl(&format!("{flags} --store {store}")).ends_with(status, "records");
            // Which of several equal pages are tried first is up to the database.
            let paths = shop.news().into_iter().filter(|path| !path.contains("?from="));
            (crawl.stdout, paths.collect::<HashSet<_>>())
        });
        assert_eq!(lite, postgres);
    };
    both("", 0);
    shop.stock().prices.insert(7, 70);
    shop.stock().replies.extend([
        ("/tea/36".into(), (|| answer(404, &[], "")) as fn() -> _),
        ("/maps/teas.xml.gz".into(), dated),
    ]);
    both("--except /tea/9", 0);
    shop.stock().replies.extend([("/tea/37".into(), (|| answer(500, &[], "")) as fn() -> _)]);
    both(&format!("--daily 500 {}", day(9)), 4);
}

#[test]
fn a_worker_without_the_planners_header_fetches_nothing() {
    let shop = Shop::new(Stock { teas: 3, ..Stock::default() });
    let _worker = shop.scratch.worker("teas.sqlite", "");
    shop.news();
    let flags = shop.arguments("--store teas.sqlite --jobs 0 -H Accept-Language:de");
    let planner = shop.scratch.start(shop.scratch.command(&flags));
    wait_until(|| planner.messages().contains("a worker lacks the header accept-language"));
    assert!(shop.news().is_empty());
}

#[test]
fn a_start_may_be_given_twice_also_on_postgres() {
    let (shop, store) = (Shop::of(3), Postgres::shared().database());
    let starts =
        ["", "tea/0", "tea/1", "tea/0", "tea/1"].map(|it| format!("{}/{it} ", shop.server.address));
    for number in 0..2 {
        let flags = format!("{} --store {store} --daily 100 {}", starts.concat(), day(number));
        assert!(!shop.crawl(&flags).ends_with(0, "3 records").stderr.contains("still to be"));
    }
}
