//! Optional texts that stand between two records without an element of their own: whose are they?

use super::kinds::Kind;
use super::tokens::{Gap, Row, Token};
use super::{Part, Record};

/// A longer text is the body of a record, and never stands before its title.
const LONGEST: usize = 80;

fn may_open(token: &Token<'_>) -> bool {
    (1..=LONGEST).contains(&token.text.len()) && token.tag != "dd" && token.list.is_none()
}

/// Whether the tokens of a kind come first in some of the records that otherwise begin at `starts`.
pub(super) fn open_records(kind: &Kind, starts: &Kind, rows: &[Row<'_>]) -> bool {
    let stands_before_a_start = |&(row, at): &(usize, usize)| {
        may_open(&rows[row][at]) && starts.binary_search(&(row, at + 1)).is_ok()
    };
    if kind.len() >= starts.len() || !kind.iter().all(stands_before_a_start) {
        return false;
    }
    let gap = |&(row, at): &(usize, usize)| rows[row][at].gap;
    let follows_a_record = |&&(row, at): &&(usize, usize)| {
        let earlier = &starts[..starts.partition_point(|start| *start < (row, at))];
        earlier.last().is_some_and(|start| start.0 == row)
    };
    let inner = kind.iter().map(|&(row, at)| gap(&(row, at + 1))).max();
    let outer = kind.iter().filter(follows_a_record).map(gap).min();
    // Under a heading, records are parted from each other less than from the group before.
    let bare = starts
        .iter()
        .filter(follows_a_record)
        .filter(|&&(row, at)| kind.binary_search(&(row, at - 1)).is_err());
    let is_set_apart = outer > inner && bare.map(gap).min() > inner;
    is_set_apart || outer.is_some() && kind[0] < starts[0] && inner == Some(Gap::None)
}

/// For each record, whether its last token could as well be the first of the next.
pub(super) fn open_ends(records: &[Row<'_>]) -> Vec<bool> {
    let is_open = |(at, own): (usize, &Row)| match (&own[..], records.get(at + 1)) {
        ([_, .., last], Some(next)) => {
            last.owner == next[0].owner && last.gap >= next[0].gap && may_open(last)
        }
        _ => false,
    };
    records.iter().enumerate().map(is_open).collect()
}

/// Notes the parts that stand nowhere but at an open end. One after a list's last record would have settled it.
pub(super) fn note_loose_ends<'p>(records: &mut [Record<'p>], is_open: &[bool], body: &[Part<'p>]) {
    for part in body {
        let Part::Slot(slot) = part else { continue };
        if slot.tokens.iter().all(|it| is_open[it.owner] && records[it.owner].last == it.last) {
            slot.tokens.iter().for_each(|it| records[it.owner].loose_end = Some(it.first));
        }
    }
}
