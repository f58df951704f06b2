//! A crawl's status in words.

use wrapsmith_crawl::{Faults, Status as Standing};

use crate::{
    Status,
    terminal::{counted, tell},
};

const HOSTS_SHOWN: usize = 10;

/// Tells how a run has ended, and gives its exit status.
pub fn tell_end(crawl: &Standing, fetched: Option<u64>) -> Status {
    faults(crawl).iter().for_each(tell);
    let fetched = fetched.map(|pages| format!("{} fetched; ", count(pages, "page")));
    tell(format_args!("{}{}", fetched.unwrap_or_default(), summary(crawl)));
    verdict(crawl)
}

pub fn verdict(crawl: &Standing) -> Status {
    if crawl.misfits.pages > 0 || !crawl.doubts.is_empty() {
        Status::DoesNotFit
    } else if crawl.failures.pages > 0 || !crawl.failing_hosts.is_empty() || crawl.outdated > 0 {
        Status::Unreadable
    } else {
        Status::Done
    }
}

pub fn summary(crawl: &Standing) -> String {
    let records =
        crawl.wrappers.iter().map(|it| format!("{} of {}", count(it.records, "record"), it.name));
    let mut parts = vec![format!(
        "{} from {}",
        records.collect::<Vec<_>>().join(", "),
        count(crawl.read, "page")
    )];
    if crawl.waiting > 0 {
        parts.push(format!("{} still to be fetched", crawl.waiting));
    }
    if crawl.left_alone > 0 {
        parts.push(format!(
            "{} left alone, as their patterns do not pay (see --show patterns)",
            crawl.left_alone
        ));
    }
    parts.join("; ")
}

pub fn faults(crawl: &Standing) -> Vec<String> {
    let mut lines = crawl.doubts.clone();
    lines.extend(examples(&crawl.misfits, "does not fit", "do not fit"));
    lines.extend(examples(&crawl.failures, "could not be read", "could not be read"));
    let hosts = crawl.failing_hosts.iter().take(HOSTS_SHOWN);
    lines.extend(hosts.map(|it| {
        format!("{} fails, with {} waiting: {}", it.host, count(it.waiting, "page"), it.cause)
    }));
    if let Some(more) = crawl.failing_hosts.len().checked_sub(HOSTS_SHOWN).filter(|more| *more > 0)
    {
        lines.push(format!("and so do {more} more"));
    }
    if crawl.outdated > 0 {
        lines.push(format!(
            "{} are left out until the changed wrapper has read their pages",
            count(crawl.outdated, "record")
        ));
    }
    lines
}

fn examples(Faults { pages, examples }: &Faults, one: &str, many: &str) -> Option<String> {
    let lines: String = examples
        .iter()
        .map(|it| format!("\n  {}: {}", it.address, it.reasons.join("; ")))
        .collect();
    let more = if *pages > examples.len() as u64 {
        "\n  and more; --stored --show pages lists all"
    } else {
        ""
    };
    (*pages > 0).then(|| {
        format!("{} {}:{lines}{more}", count(*pages, "page"), if *pages == 1 { one } else { many })
    })
}

fn count(number: u64, noun: &str) -> String {
    counted(number as usize, noun)
}
