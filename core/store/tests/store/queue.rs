use std::{
    collections::BTreeMap,
    env,
    process::{Command, Stdio},
    sync::{Arc, Mutex, RwLock},
    thread,
    time::{Duration, Instant},
};

use serde::{Deserialize, Serialize};
use wrapsmith_store::{Backlog, Job, Location, Overview, Queue, Worker};

use crate::{AT_THE_LATEST, wait_until};

crate::on_both!(
    each_key_gives_one_outcome_until_it_is_forgotten,
    a_panic_is_an_error_and_the_worker_goes_on,
    workers_take_no_more_jobs_than_they_have_places,
    a_job_that_is_forgotten_under_way_gives_no_outcome,
    a_job_that_kills_every_worker_ends_as_an_error,
);

#[derive(Serialize, Deserialize)]
pub struct Shout(pub String);

impl Job for Shout {
    const KIND: &'static str = "shout";
    type Outcome = String;
}

pub fn shout(Shout(text): Shout) -> String {
    assert_ne!(text, "panic");
    text.to_uppercase()
}

pub fn open(location: &Location, owner: &str) -> Queue<Shout> {
    Queue::open(location, owner).unwrap()
}

pub fn submit(queue: &Queue<Shout>, texts: &[&str]) {
    let jobs = texts.iter().enumerate().map(|(key, text)| (key.to_string(), Shout((*text).into())));
    queue.submit(jobs).unwrap();
}

/// Takes all outcomes, in the order of their keys.
pub fn outcomes(queue: &Queue<Shout>) -> Vec<Result<String, String>> {
    let mut outcomes = BTreeMap::<usize, _>::new();
    while !queue.keys().unwrap().is_empty() {
        let finished = queue.finished(AT_THE_LATEST).unwrap();
        assert!(!finished.is_empty(), "jobs are stuck");
        for (key, outcome) in finished {
            assert!(outcomes.insert(key.parse().unwrap(), outcome).is_none());
            queue.forget(&[key]).unwrap();
        }
    }
    outcomes.into_values().collect()
}

/// It lasts as long as the tests do, or its database.
pub fn start_worker(
    location: &Location,
    at_once: usize,
    handler: impl Fn(Shout) -> String + Send + Sync + 'static,
) {
    let worker = Worker::new(location, at_once).handles(handler);
    thread::spawn(move || worker.run(|_| {}));
}

fn each_key_gives_one_outcome_until_it_is_forgotten(location: &Location) {
    let (queue, other) = (open(location, "one"), open(location, "other"));
    submit(&other, &["not mine"]);
    submit(&queue, &["a\0\"é"]);
    submit(&queue, &["again", "b"]);
    let working = queue.work(2, shout).unwrap();
    wait_until(|| queue.finished(AT_THE_LATEST).unwrap().len() == 2);
    assert_eq!(outcomes(&queue), [Ok("A\0\"É".into()), Ok("B".into())]);
    assert_eq!(queue.finished(Duration::ZERO).unwrap(), []);

    let left = Backlog { planner: "other".into(), waiting: 1, running: 0, finished: 0 };
    assert_eq!(Overview::of(location).unwrap().backlogs, [left]);
    submit(&queue, &["anew"]);
    assert_eq!(outcomes(&queue), [Ok("ANEW".into())]);
    assert!(Overview::of(location).unwrap().workers[0].is_planner);
    drop((working, queue));
    assert_eq!(Overview::of(location).unwrap().workers.len(), 0);
}

fn a_panic_is_an_error_and_the_worker_goes_on(location: &Location) {
    let queue = open(location, "one");
    let _working = queue.work(1, shout).unwrap();
    submit(&queue, &["panic", "a"]);
    let outcomes = outcomes(&queue);
    assert!(
        outcomes[0].as_ref().is_err_and(|it| it.contains("a bug in Wrapsmith")),
        "{outcomes:?}"
    );
    assert_eq!(outcomes[1], Ok("A".into()));
}

fn workers_take_no_more_jobs_than_they_have_places(location: &Location) {
    let (queue, barrier, takers) =
        (open(location, "one"), Arc::new(RwLock::new(())), Arc::<Mutex<Vec<_>>>::default());
    let shut = barrier.write().unwrap();
    submit(&queue, &["a"; 10]);
    for worker in 0..3 {
        let (barrier, takers) = (barrier.clone(), takers.clone());
        start_worker(location, 2, move |job| {
            takers.lock().unwrap().push(worker);
            drop(barrier.read());
            shout(job)
        });
    }
    wait_until(|| takers.lock().unwrap().len() == 6);
    thread::sleep(Duration::from_millis(300));
    let Overview { backlogs, workers } = Overview::of(location).unwrap();
    assert_eq!((backlogs[0].waiting, backlogs[0].running, workers[0].running), (4, 6, 6));
    takers.lock().unwrap().sort();
    assert_eq!(*takers.lock().unwrap(), [0, 0, 1, 1, 2, 2]);
    drop(shut);
    assert_eq!(outcomes(&queue), vec![Ok("A".into()); 10]);
    assert_eq!(takers.lock().unwrap().len(), 10);
}

fn a_job_that_is_forgotten_under_way_gives_no_outcome(location: &Location) {
    let (queue, barrier) = (open(location, "one"), Arc::new(RwLock::new(())));
    let (shut, own) = (barrier.write().unwrap(), barrier.clone());
    let _working = queue.work(1, move |job| own.read().map(|_| shout(job)).unwrap()).unwrap();
    submit(&queue, &["old"]);
    wait_until(|| Overview::of(location).unwrap().backlogs[0].running == 1);
    queue.forget(&["0".into()]).unwrap();
    submit(&queue, &["new"]);
    drop(shut);
    assert_eq!(outcomes(&queue), [Ok("NEW".into())]);
}

const STORE: &str = "WRAPSMITH_TEST_STORE";

/// The process that the next test starts.
#[test]
#[ignore = "a part of another test"]
fn a_planner_that_dies_of_its_job() {
    let Ok(store) = env::var(STORE) else { return };
    let queue = open(&store.parse().unwrap(), "one");
    let _working = queue.work(1, |_| std::process::exit(9)).unwrap();
    queue.finished(AT_THE_LATEST).unwrap();
}

/// It also shows that a planner gets the jobs of a killed one without waiting for that one's silence.
fn a_job_that_kills_every_worker_ends_as_an_error(location: &Location) {
    let queue = open(location, "one");
    submit(&queue, &["poison"]);
    let run = || {
        let mut planner = Command::new(env::current_exe().unwrap());
        planner.args(["--ignored", "a_planner_that_dies"]).env(STORE, location.to_string());
        planner.stdout(Stdio::null()).status().unwrap().code().unwrap()
    };
    let start = Instant::now();
    assert_eq!([(); 4].map(|()| run()), [9, 9, 9, 0]);
    assert!(start.elapsed() < Duration::from_secs(21), "each silence takes 7 s or more");
    assert_eq!(outcomes(&queue), [Err("3 workers ended while they were at this job".into())]);
}
