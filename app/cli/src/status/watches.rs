//! The watched sources of a store.

use jiff::{SignedDuration, Timestamp, tz::TimeZone};
use serde_json::{Value, json};
use wrapsmith_watch::{Status, Survey, local_time};

use crate::terminal::counted;

/// How many sources were visited in the last five minutes, and in the last hour.
fn rates(survey: &Survey, now: Timestamp) -> [usize; 2] {
    [5, 60].map(|minutes| survey.visited_since(now - SignedDuration::from_mins(minutes)))
}

pub fn text(survey: &Survey, now: Timestamp, zone: &TimeZone) -> String {
    if survey.sources.is_empty() {
        return String::new();
    }
    let (sources, due) = (counted(survey.sources.len(), "source"), survey.due_at(now));
    let [recent, hourly] = rates(survey, now);
    let mut text = format!(
        "\n{sources} watched: {due} due, {recent} visited in the last 5 minutes, {hourly} in the last hour\n"
    );
    text.extend(survey.sources.iter().map(|(name, status)| source(name, status, zone)));
    for (host, sources) in &survey.failing_hosts {
        text += &format!("{host} fails, for {}\n", sources.join(", "));
    }
    for ((subscription, channel), count) in &survey.undelivered {
        text +=
            &format!("{subscription}: {} not delivered by {channel}\n", counted(*count, "notice"));
    }
    text
}

fn source(name: &str, status: &Status, zone: &TimeZone) -> String {
    let local = |time| local_time(time, zone);
    let last = status.last.map_or("no version yet".into(), |last| {
        let records = counted(last.records as usize, "record");
        format!("version {} of {}, {records}", last.number, local(last.time))
    });
    let (visited, due) = (status.visited.map_or("never".into(), local), local(status.next_visit));
    let flaps = if status.is_flapping { "; it flaps" } else { "" };
    let trouble = status.trouble.as_ref().map(|trouble| match trouble.is_misfit {
        true => format!("Its wrapper is broken:\n{trouble}"),
        false => format!("Its pages could not be read:\n{trouble}"),
    });
    format!("{name}: {last}; visited {visited}, due {due}{flaps}\n{}", trouble.unwrap_or_default())
}

pub fn json(survey: &Survey, now: Timestamp) -> Value {
    let sources = survey.sources.iter().map(|(name, Status { last, visited, next_visit, is_flapping, trouble })| {
        json!({
            "name": name, "version": last.map(|it| it.number), "records": last.map(|it| it.records),
            "changed": last.map(|it| it.time.to_string()), "visited": visited.map(|it| it.to_string()),
            "due": next_visit.to_string(), "is_flapping": is_flapping, "trouble": trouble,
        })
    });
    let is_broken = |status: &Status| status.trouble.as_ref().is_some_and(|it| it.is_misfit);
    let broken = survey.sources.iter().filter(|it| is_broken(it.1)).map(|it| it.0.as_str());
    let hosts = survey
        .failing_hosts
        .iter()
        .map(|(host, sources)| json!({"host": host, "sources": sources}));
    let undelivered = survey.undelivered.iter().map(|((subscription, channel), notices)| {
        json!({"subscription": subscription, "channel": channel, "notices": notices})
    });
    let [recent, hourly] = rates(survey, now);
    json!({
        "due": survey.due_at(now), "visited_in_5_minutes": recent, "visited_in_an_hour": hourly,
        "broken": Value::from_iter(broken), "failing_hosts": Value::from_iter(hosts),
        "undelivered": Value::from_iter(undelivered), "sources": Value::from_iter(sources),
    })
}
