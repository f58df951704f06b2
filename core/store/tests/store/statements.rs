use std::thread;

use wrapsmith_store::{Cell, Error, Location, Row, Store};
use wrapsmith_tests::{Postgres, Scratch};

crate::on_both!(
    cells_come_back_as_they_went,
    one_statement_takes_any_number_of_rows,
    a_failed_transaction_leaves_nothing,
    a_snapshot_sees_no_later_commit_and_holds_up_none,
    a_later_migration_runs_once_and_shuts_out_older_programs,
    a_migration_that_fails_halfway_changes_nothing,
    processes_that_start_together_migrate_once,
    a_part_has_one_planner_and_any_number_of_readers,
);

const TABLES: &str =
    "CREATE TABLE things (id BIGINT PRIMARY KEY, weight DOUBLE PRECISION, name TEXT, data BYTEA);";

pub fn with_things(location: &Location) -> Store {
    let store = Store::open(location).unwrap();
    store.migrate("test", &[TABLES]).unwrap();
    store
}

pub fn add(store: &Store, id: u64) -> Result<(), Error> {
    store.run("INSERT INTO things (id) VALUES ($1)", [id.into()])
}

pub fn ids(store: &Store) -> Vec<u64> {
    store.all("SELECT id FROM things ORDER BY id", [], Row::count).unwrap()
}

fn cells_come_back_as_they_went(location: &Location) {
    let store = with_things(location);
    let things = [
        (u64::MAX, None, None, None),
        (1, Some(0.1 + 0.2), Some("$2 '); é\u{1F375}".to_owned()), Some(vec![0, 255])),
        (2, Some(-1e300), Some("007".into()), Some(Vec::new())),
    ];
    for (id, weight, name, data) in things.clone() {
        let cells = [data.into(), name.into(), weight.into(), id.into()];
        store.run("INSERT INTO things VALUES ($4, $3, $2, $1)", cells).unwrap();
    }
    let read = |row: &mut Row| {
        Ok((
            row.count()?,
            row.optional(Row::real)?,
            row.optional(Row::text)?,
            row.optional(Row::bytes)?,
        ))
    };
    assert_eq!(store.all("SELECT * FROM things ORDER BY id", [], read).unwrap(), things);
    assert!(matches!(store.first("SELECT id FROM things", [], Row::text), Err(Error::Damaged(_))));
}

fn one_statement_takes_any_number_of_rows(location: &Location) {
    let store = with_things(location);
    let upsert = "INSERT INTO things (id, weight) VALUES {rows}
        ON CONFLICT (id) DO UPDATE SET weight = excluded.weight, name = $1";
    for count in [0, 1, 7, 256, 257, 40_000] {
        let rows =
            (0..count).map(|id: u64| [id.into(), (id % 2 == 1).then_some(count as f64).into()]);
        store.transaction(|| store.many(upsert, ["again".into()], rows)).unwrap();
        assert_eq!(ids(&store), Vec::from_iter(0..count));
    }
    let sql = "SELECT id FROM things WHERE id IN ({rows}) AND name = $1 AND weight = $2";
    let wanted = (250..1000_u64).map(|id| [Cell::from(id)]);
    let mut found =
        store.all_of(sql, ["again".into(), 40_000.0.into()], wanted, Row::count).unwrap();
    found.sort();
    assert_eq!(found, [251, 253, 255]);
}

fn a_failed_transaction_leaves_nothing(location: &Location) {
    let store = with_things(location);
    let failure =
        store.retrying(|| store.transaction(|| add(&store, 1).and_then(|()| add(&store, 1))));
    assert!(matches!(failure, Err(Error::Failed { .. })));
    store.transaction(|| add(&store, 2)).unwrap();
    assert_eq!(ids(&store), [2]);
}

fn a_snapshot_sees_no_later_commit_and_holds_up_none(location: &Location) {
    let (reader, writer) = (with_things(location), with_things(location));
    add(&writer, 1).unwrap();
    let snapshot = reader.snapshot().unwrap();
    assert_eq!(ids(&reader), [1]);
    add(&writer, 2).unwrap();
    assert_eq!(ids(&reader), [1]);
    drop(snapshot);
    assert_eq!(ids(&reader), [1, 2]);
}

fn a_later_migration_runs_once_and_shuts_out_older_programs(location: &Location) {
    assert!(matches!(Store::existing(location), Err(Error::Missing(_))));
    let store = with_things(location);
    add(&store, 1).unwrap();
    for _ in 0..2 {
        store.migrate("test", &[TABLES, "ALTER TABLE things ADD note TEXT"]).unwrap();
    }
    assert_eq!(ids(&store), [1]);
    assert!(matches!(store.migrate("test", &[TABLES]), Err(Error::Format { found: 2, known: 1 })));
    let reader = Store::existing(location).unwrap();
    assert!(reader.has("test").unwrap() && !reader.has("other").unwrap());
}

fn a_migration_that_fails_halfway_changes_nothing(location: &Location) {
    let store = with_things(location);
    add(&store, 1).unwrap();
    assert!(store.migrate("test", &[TABLES, "DROP TABLE things; DROP TABLE none"]).is_err());
    assert_eq!(ids(&with_things(location)), [1]);
}

fn processes_that_start_together_migrate_once(location: &Location) {
    thread::scope(|scope| {
        for id in 0..6 {
            scope.spawn(move || {
                add(&with_things(location), id).unwrap();
                crate::queue::open(location, &id.to_string());
            });
        }
    });
    assert_eq!(ids(&with_things(location)).len(), 6);
}

#[test]
fn a_servers_own_level_of_isolation_changes_nothing() {
    let address = Postgres::shared().database();
    let name = address.rsplit('/').next().unwrap();
    let setting = format!("ALTER DATABASE {name} SET default_transaction_isolation = serializable");
    Postgres::shared().sql(&address, &setting);
    let location = address.parse().unwrap();
    processes_that_start_together_migrate_once(&location);
    let level = with_things(&location).first("SHOW transaction_isolation", [], Row::text);
    assert_eq!(level.unwrap().unwrap(), "read committed");
}

fn a_part_has_one_planner_and_any_number_of_readers(location: &Location) {
    let (first, second) = (with_things(location), with_things(location));
    first.claim("crawl a/b").unwrap();
    second.claim("crawl a").unwrap();
    assert!(matches!(second.claim("crawl a/b"), Err(Error::Busy { .. })));
    first.transaction(|| add(&first, 1).map(|()| assert_eq!(ids(&second), [0; 0]))).unwrap();
    drop(first);
    second.claim("crawl a/b").unwrap();
}

#[test]
fn a_file_that_is_no_store_is_left_alone() {
    let (scratch, notes) = (Scratch::default(), "My notes. ".repeat(100));
    let path = scratch.path("store.sqlite");
    rusqlite::Connection::open(&path).unwrap().execute("CREATE TABLE mine (a)", []).unwrap();
    for bytes in [std::fs::read(&path).unwrap(), notes.into()] {
        scratch.write("store.sqlite", &bytes);
        assert!(matches!(Store::open(&path.clone().into()), Err(Error::NotAStore(_))));
        assert_eq!(std::fs::read(&path).unwrap(), bytes);
    }
}
