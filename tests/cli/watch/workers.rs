//! A watch whose visits `wrapsmith worker` makes.

use std::{
    sync::{
        Arc, RwLock,
        atomic::{AtomicUsize, Ordering::SeqCst},
    },
    time::Duration,
};

use serde_json::json;
use wrapsmith_tests::{Finished, Postgres, Scratch, Server, answer, wait_until};

const WRAPPER: &str = "next //a[@rel='next']\nshop { item in //li { name = b\nprice = i } }";

/// Shops of two pages each, on hosts of their own.
struct Town {
    scratch: Scratch,
    servers: Vec<Server>,
    day: Arc<AtomicUsize>,
    /// While it is written to, the later half of the shops do not answer for their second page.
    barrier: Arc<RwLock<()>>,
}

impl Town {
    fn of(shops: usize) -> Self {
        let (day, barrier) = (Arc::<AtomicUsize>::default(), Arc::<RwLock<()>>::default());
        let server = |shop: usize| {
            let (day, barrier) = (day.clone(), barrier.clone());
            Server::new(move |visit| {
                let (first, next) = match visit.path.split('?').next().unwrap() {
                    "/" => (0, "<a rel=next href=/2>More</a>"),
                    "/2" => (5, ""),
                    _ => return answer(404, &[], ""),
                };
                if first > 0 && shop >= shops / 2 {
                    drop(barrier.read());
                }
                let day = day.load(SeqCst);
                let item =
                    |it: usize| format!("<li><b>Ware {shop}.{it}</b><i>{}</i>", 10 + it % 3 * day);
                answer(
                    200,
                    &[],
                    (first + day..first + day + 5).map(item).collect::<String>() + next,
                )
            })
        };
        let servers: Vec<_> = (0..shops).map(server).collect();
        let lines = servers.iter().enumerate().map(|(shop, Server { address, .. })| {
            format!("source s{shop} = 'shop.wrap' {{ on '{address}/'\nkey name }}\nsubscribe n{shop} to s{shop}\n")
        });
        let scratch = Scratch::default();
        scratch.write("shop.wrap", WRAPPER).write("town.watch", lines.collect::<String>());
        Self { scratch, servers, day, barrier }
    }

    fn round(&self, store: &str, flags: &str) -> std::process::Command {
        let time = format!("2027-01-0{}T12:00Z", self.day.load(SeqCst) + 1);
        self.scratch
            .command(&format!("watch town.watch --once --time {time} --store {store} {flags}"))
    }

    fn visit(&self, store: &str, flags: &str) -> Finished {
        self.scratch.start(self.round(store, flags)).finish()
    }

    /// The deltas of every version of every source.
    fn history(&self, store: &str) -> Vec<String> {
        let query = |shop| {
            format!("history query town.watch s{shop} --deltas --format xml --store {store}")
        };
        (0..self.servers.len())
            .map(|shop| self.scratch.wrapsmith(&query(shop)).done().stdout)
            .collect()
    }

    fn asked_for(&self, path: &str) -> usize {
        self.servers.iter().flat_map(Server::paths).filter(|it| it == path).count()
    }
}

#[test]
fn four_workers_give_the_records_of_one_process_though_one_is_killed_and_the_database_restarts() {
    let (town, postgres) = (Town::of(12), Postgres::start());
    let store = postgres.database();
    let mut workers =
        Vec::from([(); 4].map(|()| town.scratch.worker(&store, "--jobs 1 --timeout 2m")));
    town.visit("alone.sqlite", "").ends_with(0, "s11: version 1, 10 records");
    town.visit(&store, "--jobs 0").ends_with(0, "s11: version 1, 10 records");
    town.day.store(1, SeqCst);
    let alone = town.visit("alone.sqlite", "").ends_with(0, "s11: version 2");

    let (shut, before) = (town.barrier.write().unwrap(), town.asked_for("/2"));
    let planner = town.scratch.start(town.round(&store, "--jobs 0"));
    wait_until(|| {
        town.asked_for("/2") >= before + 4 && town.scratch.status(&store)["jobs"][0]["running"] == 4
    });
    workers.pop();
    postgres.restart();
    drop(shut);
    let spread = planner.finish().ends_with(0, "s11: version 2");

    assert!(alone.stdout.contains("Ware 11.10"), "{alone:?}");
    assert_eq!((spread.stdout, spread.stderr), (alone.stdout, alone.stderr));
    assert_eq!(town.history(&store), town.history("alone.sqlite"));
    assert!(!workers.iter_mut().any(|worker| worker.has_ended()));
    assert_eq!(town.scratch.status(&store)["jobs"], json!([]));
}

#[test]
fn a_planner_that_was_killed_under_way_starts_afresh() {
    let town = Town::of(1);
    let shut = town.barrier.write().unwrap();
    let planner = town.scratch.start(town.round("town.sqlite", ""));
    wait_until(|| town.asked_for("/2") == 1);
    drop((planner, shut));
    town.day.store(1, SeqCst);
    town.visit("town.sqlite", "").ends_with(0, "version 1, 10 records");
    assert!(!town.history("town.sqlite")[0].contains("Ware 0.0"));
    assert_eq!(town.scratch.status("town.sqlite")["jobs"], json!([]));
}

#[test]
fn the_delay_holds_across_workers() {
    const DELAY: Duration = Duration::from_millis(300);
    let town = Town::of(1);
    let address = &town.servers[0].address;
    let sources =
        (0..4).map(|it| format!("source s{it} = 'shop.wrap' {{ on '{address}/?{it}' }}\n"));
    town.scratch.write("town.watch", sources.collect::<String>());
    let flags = |name| format!("--jobs 1 --delay 300ms --user-agent {name}");
    let _workers = ["one", "two"].map(|name| town.scratch.worker("town.sqlite", &flags(name)));
    town.visit("town.sqlite", "--jobs 0").ends_with(0, "s3: version 1");

    let visits = town.servers[0].visits();
    for name in ["one", "two"] {
        assert!(visits.iter().any(|visit| visit.head.contains(&format!("user-agent: {name}"))));
    }
    for (steps, visit) in (0..).zip(&visits[1..]) {
        assert!(visit.time - visits[0].time >= DELAY * steps, "{visits:#?}");
    }
}

#[test]
fn secrets_stay_with_those_who_have_them() {
    let (town, postgres) = (Town::of(3), Postgres::shared());
    let store = postgres.database().replace("wrapsmith@", "guarded@");
    let [_, second, third] = [0, 1, 2].map(|shop| format!("{}/", town.servers[shop].address));
    let file =
        (town.scratch.read("town.watch").replace(&second, &second.replace("//", "//me:sesame@")))
            .replace(&third, &format!("{third}?api_key=sesame"));
    town.scratch.write("town.watch", format!("store '{store}'\n{file}"));
    let mut planner = town.scratch.command("watch town.watch --once --jobs 0 -H X-Key:sesame");
    planner.env("PGPASSWORD", Postgres::PASSWORD);
    let planner = town.scratch.start(planner);
    wait_until(|| planner.messages().contains("no `wrapsmith worker` is alive"));
    let waiting = postgres.dump(&store);

    let with_password = store.replace('@', &format!(":{}@", Postgres::PASSWORD));
    let worker = town.scratch.worker(&with_password, "-H X-Key:own");
    let planner = planner.finish().ends_with(0, "s2: version 1");
    assert!(waiting.contains("rel='next'"), "the job is in it");
    for text in [waiting, postgres.dump(&store), planner.stderr, worker.messages()] {
        assert!(!text.contains("sesame") && !text.contains(Postgres::PASSWORD), "{text}");
    }
    for (server, key) in town.servers.iter().zip(["own", "sesame", "sesame"]) {
        assert!(server.visits().last().unwrap().head.contains(&format!("x-key: {key}")));
    }

    town.scratch.write("town.watch", format!("{file}store '{with_password}' oops"));
    let refusal =
        town.scratch.wrapsmith("watch town.watch --once").ends_with(1, "line 10: put the");
    assert!(!refusal.stderr.contains(Postgres::PASSWORD));
}

#[test]
fn a_worker_without_the_planners_header_fetches_nothing() {
    let town = Town::of(1);
    let _worker = town.scratch.worker("town.sqlite", "");
    let round = town.visit("town.sqlite", "--jobs 0 -H Accept-Language:de");
    round.ends_with(4, "a worker lacks the header accept-language");
    assert_eq!(town.servers[0].visits().len(), 0);
}

#[test]
fn a_job_cannot_make_a_worker_read_its_files() {
    let (town, postgres) = (Town::of(3), Postgres::shared());
    let store = postgres.database();
    let saved = "start 'private.html'\nshop { name = //p }";
    town.scratch.write("private.html", "<p>Private").write("private.wrap", saved);
    town.scratch.write("private.dtd", "<!ELEMENT shop (#PCDATA)>");
    let bundled: String = saved.lines().map(|line| format!("#> {line}\n")).collect();
    let wrappers = [
        "shop { name = call 'private.wrap' }".into(),
        format!("shop {{ name = call '#1' }}\n\n# The called wrapper #1\n{bundled}"),
        "schema 'private.dtd'\nshop = //b".into(),
    ];
    let planner = town.scratch.start(town.round(&store, "--jobs 0"));
    let count = || town.scratch.wrapsmith(&format!("status --store {store}")).stdout;
    wait_until(|| count().contains("Jobs of watch: 3 waiting"));
    for (key, wrapper) in wrappers.iter().enumerate() {
        let job = json!({"round": 1, "source": "s", "wrapper": wrapper, "start": town.servers[key].address, "params": {}, "headers": []});
        let job = format!("convert_to($job${}$job$, 'UTF8')", json!(job.to_string()));
        postgres.sql(
            &store,
            &format!("UPDATE apalis.jobs SET job = {job} WHERE idempotency_key = '{key}'"),
        );
    }
    let _worker = town.scratch.worker(&store, "");
    let refusals = planner.finish().ends_with(3, "broken").stderr;
    assert_eq!(refusals.matches("a worker reads no files").count(), 3, "{refusals}");
}

#[test]
fn status_shows_workers_rates_broken_wrappers_and_failing_hosts() {
    let town = Town::of(1);
    town.scratch
        .wrapsmith("status town.watch")
        .ends_with(1, "there is no store in town.sqlite yet");
    let [empty, down] =
        [200, 404].map(|status| Server::new(move |_| answer(status, &[], "<p>Closed")));
    let more = [("empty", &empty), ("down", &down)]
        .map(|(name, it)| format!("source {name} = 'shop.wrap' {{ on '{}' }}\n", it.address));
    let own = town.scratch.read("town.watch");
    town.scratch.write("town.watch", own.clone() + &more.concat());
    let _worker = town.scratch.worker("town.sqlite", "");
    town.scratch.wrapsmith("watch town.watch --once --jobs 0").ends_with(3, "s0: version 1");

    let (status, host) = (town.scratch.status("town.sqlite"), &down.address["http://".len()..]);
    let workers = status["workers"].as_array().unwrap();
    assert_eq!(workers.iter().filter(|it| it["is_planner"] == false).count(), 1);
    assert_eq!(status["watch"]["broken"], json!(["empty"]));
    assert_eq!(status["watch"]["failing_hosts"], json!([{"host": host, "sources": ["down"]}]));
    assert_eq!(status["watch"]["sources"][2]["records"], 10);
    let text = town.scratch.wrapsmith("status town.watch").done().stdout;
    assert!(town.scratch.wrapsmith("status town.sqlite").done().stdout.contains("3 sources"));
    let summary = "3 sources watched: 0 due, 3 visited in the last 5 minutes";
    for line in [summary, "Its wrapper is broken:", &format!("{host} fails, for down")] {
        assert!(text.contains(line), "{text}");
    }

    town.scratch.write("town.watch", own);
    town.scratch.wrapsmith("watch town.watch --once").ends_with(0, "no change");
    assert_eq!(town.scratch.status("town.sqlite")["watch"]["broken"], json!([]));
}

#[test]
fn two_watch_files_cannot_mix_two_sites_under_one_name() {
    let town = Town::of(2);
    town.visit("town.sqlite", "").ends_with(0, "version 1");
    let round = |name: &str, shop: usize| {
        let source =
            format!("source {name} = 'shop.wrap' {{ on '{}/' }}", town.servers[shop].address);
        town.scratch
            .write("other.watch", source)
            .wrapsmith("watch other.watch --once --store town.sqlite")
    };
    round("s0", 1).ends_with(1, "give this one another name");
    round("own", 1).ends_with(0, "own: version 1");
    round("s0", 0).ends_with(0, "s0: no change");
}

#[test]
fn two_files_on_one_store_cannot_share_a_subscriptions_name() {
    let town = Town::of(2);
    town.visit("town.sqlite", "").ends_with(0, "version 1");
    let round = |name: &str| {
        let source = format!("source own = 'shop.wrap' {{ on '{}/' }}", town.servers[1].address);
        town.scratch.write("other.watch", format!("{source}\nsubscribe {name} to own"));
        town.scratch.wrapsmith("watch other.watch --once --store town.sqlite")
    };
    round("n0").ends_with(1, "subscription `n0` is that of");
    round("mine").ends_with(0, "own: version 1");
    town.scratch.write("moved.watch", town.scratch.read("town.watch"));
    town.scratch
        .wrapsmith("watch moved.watch --once --store town.sqlite")
        .ends_with(0, "no change");
}

#[test]
fn a_notice_that_cannot_be_printed_is_kept() {
    let town = Town::of(1);
    town.visit("town.sqlite", "").ends_with(0, "version 1");
    town.day.store(1, SeqCst);
    let (_, closed) = std::io::pipe().unwrap();
    let unread = town.round("town.sqlite", "").stdout(closed).output().unwrap();
    Finished::from(unread).ends_with(1, "the print of n0 failed");
    assert!(town.visit("town.sqlite", "--force").stdout.contains("Ware 0.10"));
}

#[test]
fn a_round_that_another_has_overtaken_during_an_outage_ends() {
    let (town, postgres) = (Town::of(1), Postgres::shared());
    let store = postgres.database();
    let mut first = town.scratch.start(town.round(&store, "--jobs 0"));
    wait_until(|| first.messages().contains("no `wrapsmith worker` is alive"));
    // The first is just waiting for outcomes again, and does not notice for some seconds.
    postgres.sql(
        &store,
        "SELECT pg_terminate_backend(pid, 60000) FROM pg_locks WHERE locktype = 'advisory'
        AND database = (SELECT oid FROM pg_database WHERE datname = current_database())",
    );
    town.visit(&store, "").ends_with(0, "version 1");
    wait_until(|| first.has_ended());
    first.finish().ends_with(1, "took over");
}
