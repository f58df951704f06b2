//! Takes the lists out of some rows, and cuts each into its records: single tokens, runs that
//! start at one kind of token, lines or paragraphs.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::kinds::{self, Kind};
use super::openers::open_records;
use super::tokens::{Gap, Row, TEXT, Token};

/// A record's row, and its places there.
type Cut = (usize, Vec<usize>);

/// The records of each list. One token stays in each row to stand for the list.
pub(super) fn take_lists<'p>(rows: &mut [Row<'p>]) -> Vec<Vec<Row<'p>>> {
    if rows.iter().all(|row| row.len() < 2) {
        return Vec::new();
    }
    let mut lists = Vec::new();
    let pieces = [Gap::Blank, Gap::Line].into_iter().find_map(|gap| pieces(rows, gap));
    take(rows, pieces.into_iter().collect(), &mut lists);
    let cuts = Kinds::of(rows).cuts();
    take(rows, cuts, &mut lists);
    lists
}

fn take<'p>(rows: &mut [Row<'p>], cuts: Vec<Vec<Cut>>, lists: &mut Vec<Vec<Row<'p>>>) {
    let mut is_gone: Vec<Vec<bool>> = rows.iter().map(|row| vec![false; row.len()]).collect();
    for list in cuts {
        let record =
            |(row, places): &Cut| places.iter().map(|at| rows[*row][*at].clone()).collect();
        let records = list.iter().map(record).collect();
        for in_row in list.chunk_by(|a, b| a.0 == b.0) {
            let (row, first) = (in_row[0].0, in_row[0].1[0]);
            in_row.iter().flat_map(|it| &it.1).for_each(|at| is_gone[row][*at] = *at != first);
            rows[row][first].list = Some(lists.len());
        }
        lists.push(records);
    }
    for (row, is_gone) in rows.iter_mut().zip(is_gone) {
        let mut is_gone = is_gone.into_iter();
        row.retain(|_| is_gone.next() == Some(false));
    }
}

/// The lines or paragraphs of loose text, if most begin alike and have the same parts.
fn pieces(rows: &[Row<'_>], gap: Gap) -> Option<Vec<Cut>> {
    let mut by_pattern: BTreeMap<_, Vec<Cut>> = BTreeMap::new();
    let (mut all, mut by_second) = (0, Vec::new());
    for (number, row) in rows.iter().enumerate() {
        let mut start = 0;
        for piece in row.chunk_by(|_, next| next.gap < gap) {
            let places = start..start + piece.len();
            (start, all) = (places.end, all + 1);
            if !piece.iter().any(Token::is_block) {
                let cut: Cut = (number, places.collect());
                let second = piece.get(1).map(pattern).filter(|it| *it != pattern(&piece[0]));
                by_second.extend(second.map(|second| (second, cut.clone())));
                by_pattern.entry(pattern(&piece[0])).or_default().push(cut);
            }
        }
    }
    // Those that begin otherwise may only have an optional part before that.
    let with_openers = |(pattern, mut cuts): (_, Vec<Cut>)| {
        if cuts.len() * 5 < all * 3 && cuts.len() * 4 >= all {
            cuts.extend(by_second.iter().filter(|it| it.0 == pattern).map(|it| it.1.clone()));
            cuts.sort();
        }
        cuts
    };
    let cuts = by_pattern.into_iter().map(with_openers).max_by_key(Vec::len)?;
    let has_parts = |(row, places): &&Cut| {
        places.len() > 1
            && (gap == Gap::Blank || places.iter().any(|at| rows[*row][*at].tag != TEXT))
    };
    let counts: Vec<usize> = cuts.chunk_by(|a, b| a.0 == b.0).map(<[_]>::len).collect();
    let is_list = counts.iter().any(|count| *count >= 3)
        && cuts.len() * 5 >= all * 3
        && cuts.iter().filter(has_parts).count() * 5 >= cuts.len() * 4;
    is_list.then_some(cuts)
}

fn pattern<'t, 'p>(token: &'t Token<'p>) -> (&'p str, Option<&'p str>, &'t [&'p str]) {
    (token.tag, token.label, &token.names)
}

struct Kinds<'a, 'p> {
    rows: &'a [Row<'p>],
    kinds: Vec<Kind>,
}

/// Where one kind stands among the tokens of another, the starts.
#[derive(Default)]
struct Company {
    /// Its tokens before the first start of their row, or in a row without one.
    before: usize,
    /// The starts that it follows, and that are not the last of their row.
    inner: usize,
    /// The last starts that it follows.
    last: usize,
}

impl<'a, 'p> Kinds<'a, 'p> {
    fn of(rows: &'a [Row<'p>]) -> Self {
        let mut kinds = kinds::sorted(rows);
        kinds.retain(|kind| kind.len() > 1);
        Self { rows, kinds }
    }

    fn model(&self, kind: usize) -> &'a Token<'p> {
        let (row, at) = self.kinds[kind][0];
        &self.rows[row][at]
    }

    fn cuts(&self) -> Vec<Vec<Cut>> {
        let mut starts: Vec<usize> = (0..self.kinds.len()).collect();
        starts.retain(|kind| kinds::repeats(&self.kinds[*kind], self.rows));
        let mut free: Vec<usize> = (0..self.kinds.len()).collect();
        let mut lists = Vec::new();
        while !starts.is_empty() {
            let is_led = |kind: usize| starts.iter().any(|other| self.yields_to(kind, *other));
            let start = starts.iter().copied().find(|kind| !is_led(*kind)).unwrap_or(starts[0]);
            let opener = free.iter().copied().find(|kind| self.opens(*kind, start));
            let mut members = self.followers(start, &free);
            members.retain(|kind| Some(*kind) != opener);
            let mut runs = self.runs(start, &members);
            for &(row, at) in opener.iter().flat_map(|kind| &self.kinds[*kind]) {
                let own = self.kinds[start].partition_point(|start| *start <= (row, at));
                runs[own].1.insert(0, at);
            }
            lists.push(runs);
            members.extend(opener.into_iter().chain([start]));
            free.retain(|kind| !members.contains(kind));
            starts.retain(|kind| !members.contains(kind));
        }
        lists
    }

    fn opens(&self, kind: usize, start: usize) -> bool {
        kind != start && open_records(&self.kinds[kind], &self.kinds[start], self.rows)
    }

    fn company(&self, start: usize, other: usize) -> Company {
        let (starts, mut company) = (&self.kinds[start], Company::default());
        let mut counted = None;
        for place in &self.kinds[other] {
            let next = starts.partition_point(|start| start < place);
            let is_in_row = |at: usize| starts.get(at).is_some_and(|start| start.0 == place.0);
            match next.checked_sub(1).filter(|at| is_in_row(*at)) {
                None => company.before += 1,
                Some(at) if counted.replace(at) == Some(at) => {}
                Some(_) if is_in_row(next) => company.inner += 1,
                Some(_) => company.last += 1,
            }
        }
        company
    }

    fn row_count(&self, kind: usize) -> usize {
        self.kinds[kind].chunk_by(|a, b| a.0 == b.0).count()
    }

    /// Whether the other kind has the better claim to start the records that both are in.
    fn yields_to(&self, kind: usize, other: usize) -> bool {
        if kind == other || self.opens(other, kind) {
            return false;
        }
        if self.opens(kind, other) {
            return true;
        }
        let (ours, theirs) = (self.company(kind, other), self.company(other, kind));

        let gaps = self.kinds[other].len() - self.row_count(other);
        let is_interleaved = theirs.inner > 0 && theirs.inner * 5 >= gaps * 3;

        let is_too_rare = self.model(kind).text.is_empty()
            && ours.inner > 0
            && self.kinds[kind].len() < self.kinds[other].len();
        let comes_later = theirs.before < ours.before && !self.begins_with_a_stray(other, kind);
        is_interleaved && (comes_later || self.begins_with_a_stray(kind, other)) || is_too_rare
    }

    /// A token of this kind before the other's list would leave the last of its own records bare.
    fn begins_with_a_stray(&self, kind: usize, other: usize) -> bool {
        let rank = |it: &Token| {
            2 * u8::from(it.is_heading() || it.tag == "dt")
                + u8::from(it.tag == "a" || kinds::opens_with_a_title(it))
        };
        self.company(kind, other).last < self.company(other, kind).last
            && rank(self.model(other)) >= rank(self.model(kind))
            && self.follows(other, kind)
    }

    fn followers(&self, start: usize, free: &[usize]) -> Vec<usize> {
        free.iter().copied().filter(|kind| *kind != start && self.follows(start, *kind)).collect()
    }

    /// Whether the tokens of a kind belong to the start before them.
    fn follows(&self, start: usize, kind: usize) -> bool {
        let Company { before, inner, last } = self.company(start, kind);
        let (leader, model) = (self.model(start), self.model(kind));
        let (starts, count) = (self.kinds[start].len(), self.kinds[kind].len());
        let gaps = starts - self.row_count(start);
        if inner > 0 && inner * 5 >= gaps * 3 {
            let is_group = (count - before) * 4 > starts * 5;
            // A whole list without its heading is no stray, and must stay with its like.
            let strays = match model.is_rich() || matches!(model.tag, "ul" | "ol") {
                true => 0,
                false if is_group => count / 12,
                false => count / 3,
            };
            // Subheadings in a text do not part it into records.
            let is_text = model.tag == "p" && is_group && before > 0;
            return before <= strays && !is_text;
        }
        // Of a picture that neither opens nor closes the list, nobody can say whose it is.
        let is_placed = last > 0 || !model.text.is_empty();
        let is_paragraph = matches!(leader.tag, "p" | TEXT) && !leader.is_heading();
        before == 0
            && inner > 0
            && (inner + last) * 8 >= starts
            && is_placed
            && !is_paragraph
            && (!model.is_heading() || leader.is_heading() || last > 0 && !model.is_block())
    }

    fn runs(&self, start: usize, followers: &[usize]) -> Vec<Cut> {
        let starts = &self.kinds[start];
        let mut cuts: Vec<Cut> = starts.iter().map(|(row, at)| (*row, vec![*at])).collect();
        let with_kind = |kind: &usize| self.kinds[*kind].iter().zip(std::iter::repeat(*kind));
        let mut places: Vec<_> = followers.iter().flat_map(with_kind).collect();
        let is_single = |kind: &&usize| {
            let Company { inner, last, .. } = self.company(start, **kind);
            starts.len() >= 8 && (inner + last) * 10 >= self.kinds[**kind].len() * 9
        };
        let singles: Vec<&usize> = followers.iter().filter(is_single).collect();
        let (mut seen, mut closed) = (HashSet::new(), None);
        places.sort_unstable();
        let last_starts: HashMap<usize, usize> = starts.iter().copied().collect();
        for (place @ (row, at), kind) in places {
            let own = starts.partition_point(|start| start < place).checked_sub(1);
            // A second of what records have once is that of a record whose start looks otherwise.
            if singles.contains(&&kind) && !seen.insert((own, kind)) {
                closed = own;
            }
            if let Some((_, cut)) =
                own.filter(|_| own != closed).map(|own| &mut cuts[own]).filter(|cut| cut.0 == *row)
            {
                // The last record ends where something else begins.
                let is_open = cut[0] != last_starts[row] || cut[cut.len() - 1] + 2 >= *at;
                cut.extend(is_open.then_some(*at));
            }
        }
        cuts
    }
}
