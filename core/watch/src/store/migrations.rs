//! The tables.

/// A released migration never changes: a change to the tables is a new one.
pub const MIGRATIONS: &[&str] = &[
"
    CREATE TABLE serials (name TEXT PRIMARY KEY, serial BIGINT NOT NULL);
    CREATE TABLE sources (name TEXT PRIMARY KEY, pulse TEXT NOT NULL);
    CREATE TABLE plans (source TEXT PRIMARY KEY, watch TEXT NOT NULL, start TEXT NOT NULL, due BIGINT NOT NULL);
    CREATE TABLE heads (source TEXT PRIMARY KEY, number BIGINT NOT NULL, records BYTEA NOT NULL);
    CREATE TABLE versions (
        source TEXT NOT NULL, number BIGINT NOT NULL, time BIGINT NOT NULL,
        records BIGINT NOT NULL, last_id BIGINT NOT NULL,
        inserted BIGINT NOT NULL, deleted BIGINT NOT NULL, updated BIGINT NOT NULL, moved BIGINT NOT NULL,
        delta BYTEA NOT NULL,
        PRIMARY KEY (source, number));
    CREATE TABLE absent (
        source TEXT NOT NULL, mark BIGINT NOT NULL, id BIGINT NOT NULL,
        PRIMARY KEY (source, mark));
    CREATE TABLE breaks (
        source TEXT NOT NULL, began BIGINT NOT NULL, ended BIGINT,
        PRIMARY KEY (source, began));
    CREATE TABLE sightings (
        source TEXT NOT NULL, id BIGINT NOT NULL, time BIGINT NOT NULL,
        PRIMARY KEY (source, id));
    CREATE TABLE runs (subscription TEXT PRIMARY KEY, time BIGINT NOT NULL);
    CREATE TABLE events (
        subscription TEXT NOT NULL, serial BIGINT NOT NULL, events TEXT NOT NULL,
        PRIMARY KEY (subscription, serial));
    CREATE TABLE outbox (
        serial BIGINT PRIMARY KEY, subscription TEXT NOT NULL, channel TEXT NOT NULL,
        failures BIGINT NOT NULL, due BIGINT NOT NULL, notice TEXT NOT NULL);
    CREATE TABLE entries (
        feed TEXT NOT NULL, serial BIGINT NOT NULL, notice TEXT NOT NULL,
        PRIMARY KEY (feed, serial))
",
"CREATE TABLE subscriptions (name TEXT PRIMARY KEY, watch TEXT NOT NULL, source TEXT NOT NULL)",
];
