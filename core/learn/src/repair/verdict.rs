//! How far each mended rule can be trusted.

use wrapsmith_schema::{Field, FieldPath};
use wrapsmith_script::Script;

use super::edges;
use super::induction::is_trusted;
use super::reading::Reading;
use super::slips::Slips;
use super::survey::{Find, Group, Survey, blocks_around};
use super::{FieldRepair, FieldState};
use crate::item::{Item, common_texts};
use crate::outcome::quoted;
use crate::{Confidence, LearnedRule, Profile, Spot};

/// How far the output must lead every other reading of the page, in the units of a score.
pub(super) const LIKELY: f32 = 1.2;
const CAUTION: f32 = 0.6;
const SURE: f32 = 3.0;
/// Two lists of values are the same reading if this share of them is.
const SAME: f32 = 0.9;

fn is_same(ours: &[Item<'_>], theirs: &[Item<'_>]) -> bool {
    2.0 * common_texts(ours, theirs) as f32 >= SAME * (ours.len() + theirs.len()) as f32
}

/// The best reading that differs from `output`, and how much worse than the best of all it is.
fn rival<'s, 'p>(find: &Find<'s, 'p>, output: &[Item<'_>]) -> (&'s [Item<'p>], f32) {
    // Some of a list's records are no other reading of it.
    let is_within = |items: &[Item]| {
        find.sought.wanted.role.is_in_list()
            && !items.is_empty()
            && common_texts(items, output) as f32 >= SAME * items.len() as f32
    };
    let others =
        find.alternatives.iter().filter(|it| !is_same(&it.items, output) && !is_within(&it.items));
    others
        .min_by(|a, b| a.loss.total_cmp(&b.loss))
        .map_or((&[], f32::MAX), |it| (&it.items, it.loss))
}

/// How much better `output` is than any other reading; negative if it is worse.
pub(super) fn lead(find: &Find<'_, '_>, output: &[Item<'_>]) -> f32 {
    let same = find.alternatives.iter().filter(|it| is_same(&it.items, output));
    // To be taken unseen, values must be well ahead of the field's being gone.
    let (other, loss) = rival(find, output);
    loss - if other.is_empty() { CAUTION } else { 0.0 }
        - same.map(|it| it.loss).fold(f32::INFINITY, f32::min)
}

pub(super) struct Judge<'s, 'p> {
    pub profile: &'s Profile,
    pub slips: &'s Slips,
    pub old: &'s Script,
    pub new: &'s Script,
    pub surveys: &'s [Survey<'s, 'p>],
    pub rules: &'s [LearnedRule],
    /// What the new script reads on each page.
    pub output: &'s [Reading<'p>],
}

impl<'p> Judge<'_, 'p> {
    pub fn field(&self, field: &Field) -> FieldRepair {
        let path = &field.path;
        let (confidence, reason) =
            if field.is_block() { self.block(path) } else { self.values(field) };
        let spots_in = |output: &Reading| match field.is_block() {
            true => output
                .regions(path)
                .iter()
                .map(|it| Spot { node: it.first().id(), span: None })
                .collect(),
            false => output.items(path).iter().filter_map(Item::spot).collect(),
        };
        let is_gone = !field.is_block() && self.reads_nothing(path) && !self.may_be_absent(field);
        let state = match confidence {
            Confidence::Unsure => FieldState::Unsure,
            _ if is_gone => FieldState::Gone,
            _ if self.is_changed(path) => FieldState::Moved,
            _ => FieldState::Kept,
        };
        FieldRepair {
            field: path.clone(),
            state,
            confidence,
            old_rule: self.old.rule(path).map(Into::into),
            new_rule: self.new.rule(path).map(Into::into),
            reason,
            spots: self.output.iter().map(spots_in).collect(),
        }
    }

    fn is_changed(&self, field: &FieldPath) -> bool {
        self.old.rule(field) != self.new.rule(field)
    }

    fn reads_nothing(&self, field: &FieldPath) -> bool {
        self.output.iter().all(|output| output.items(field).is_empty())
    }

    /// Whether a field was so rare that these few records may well lack it, in a block that stands as it was.
    fn may_be_absent(&self, field: &Field) -> bool {
        let path = &field.path;
        let fill = self
            .surveys
            .iter()
            .find_map(|it| it.find(path))
            .map_or(0.0, |it| it.sought.wanted.old.fill());
        let records: usize =
            self.output.iter().filter_map(|it| Some(it.records(&path.parent()?))).sum();
        let is_in_place =
            !self.is_changed(path) && !blocks_around(path).any(|block| self.is_changed(&block));
        field.is_optional() && is_in_place && (1.0 - fill).powf(records as f32) > 0.05
    }

    fn block(&self, block: &FieldPath) -> (Confidence, String) {
        let records: usize = self.output.iter().map(|output| output.records(block)).sum();
        let was_list = self
            .surveys
            .iter()
            .flat_map(|it| &it.groups)
            .any(|it| it.is_list && it.block == *block);
        let learned = self.rules.iter().find(|rule| rule.field == *block);
        match learned.and_then(|rule| rule.unmet.first()).or(self.slips.fields.get(block)) {
            _ if records == 0 => (Confidence::Unsure, "no record was found".into()),
            Some(unmet) => (Confidence::Unsure, unmet.clone()),
            None if was_list && self.new.rule(block).is_none() => (
                Confidence::Unsure,
                "one record does not show how a list repeats; repair on a page with more".into(),
            ),
            None => (
                Confidence::Sure,
                format!("{records} record{}", if records == 1 { "" } else { "s" }),
            ),
        }
    }

    /// The profile describes what the rule read before the author pointed it elsewhere.
    fn doubt_about_edit(&self, field: &FieldPath) -> Option<String> {
        (self.is_changed(field) && self.profile.is_redirected(self.old, field))
            .then(|| "its rule was edited after the profile was taken".into())
    }

    fn doubt_about_name(&self, find: &Find<'_, '_>, output: &[Item<'_>]) -> Option<String> {
        let first = quoted(&output.first()?.text);
        match &find.chosen.other_name {
            Some(name) if self.has_changed_alone(&find.field().path) => {
                Some(format!("{first} looks right, but the page calls it {}", quoted(name)))
            }
            _ => find
                .chosen
                .is_doubtful
                .then(|| format!("{first} looks right, but has another label")),
        }
    }

    /// A redesign renames much at once. Where one name changes amid rules that still work, the thing itself may be new.
    fn has_changed_alone(&self, field: &FieldPath) -> bool {
        let finds = self.surveys.iter().take(1).flat_map(|it| &it.groups).flat_map(Group::finds);
        let others = finds.map(|find| &find.field().path).filter(|other| *other != field);
        let (changed, kept): (Vec<_>, Vec<_>) = others.partition(|other| self.is_changed(other));
        self.is_changed(field)
            && !blocks_around(field).any(|block| self.is_changed(&block))
            && kept.len() > changed.len()
    }

    fn doubt_about_edges(&self, field: &FieldPath) -> Option<String> {
        let mut pages = self.surveys.iter().zip(self.output).filter(|_| self.is_changed(field));
        pages.find_map(|(survey, output)| {
            let fields = self.new.fields();
            let is_taken = |word: &Item<'p>| {
                fields.iter().flat_map(|it| output.items(it)).any(|it| it.overlaps(word))
            };
            edges::doubt(&survey.find(field)?, output.items(field), is_taken)
        })
    }

    fn values(&self, field: &Field) -> (Confidence, String) {
        let path = &field.path;
        let finds = self
            .surveys
            .iter()
            .zip(self.output)
            .filter_map(|(survey, output)| Some((survey.find(path)?, output.items(path))));
        let finds: Vec<_> = finds.filter(|(find, _)| is_trusted(find, self.surveys)).collect();
        let weakest = finds.iter().map(|(find, output)| (lead(find, output), find, *output));
        let Some((lead, find, output)) = weakest.min_by(|a, b| a.0.total_cmp(&b.0)) else {
            return match blocks_around(path).any(|block| self.is_changed(&block)) {
                true => (Confidence::Unsure, "the profile has no value of it to look for".into()),
                false => (
                    Confidence::Likely,
                    "the profile has no value of it, and its block is as it was".into(),
                ),
            };
        };
        let unmet = self
            .rules
            .iter()
            .find(|rule| rule.field == *path && self.is_changed(path))
            .and_then(|it| it.unmet.first());
        if finds.iter().any(|(find, _)| find.sought.is_marked) {
            return unmet.map_or((Confidence::Sure, "as you marked it".into()), |it| {
                (Confidence::Unsure, it.clone())
            });
        }
        let doubts = self
            .doubt_about_edit(path)
            .or_else(|| self.slips.fields.get(path).cloned())
            .or_else(|| self.doubt_about_name(find, output))
            .or_else(|| self.doubt_about_edges(path));
        if let Some(reason) = doubts {
            return (Confidence::Unsure, reason);
        }
        let confidence = match lead {
            SURE.. => Confidence::Sure,
            LIKELY.. => Confidence::Likely,
            _ => Confidence::Unsure,
        };
        (
            confidence,
            if confidence == Confidence::Unsure {
                doubt(find, output)
            } else {
                support(find, output)
            },
        )
    }
}

fn support(find: &Find<'_, '_>, output: &[Item<'_>]) -> String {
    match (output.first(), find.chosen.reasons.join(", ")) {
        (None, _) => "nothing here is like its old values".into(),
        (Some(first), reasons) if reasons.is_empty() => quoted(&first.text),
        (Some(first), reasons) => format!("{}, by {reasons}", quoted(&first.text)),
    }
}

fn doubt(find: &Find<'_, '_>, output: &[Item<'_>]) -> String {
    let other = rival(find, output).0;
    let only_in = |ours: &[Item], theirs: &[Item]| {
        let own = ours.iter().find(|item| theirs.iter().all(|it| it.text != item.text));
        own.map(|item| quoted(&item.text))
    };
    match (only_in(output, other), only_in(other, output)) {
        (Some(ours), _) if other.is_empty() => {
            format!("{ours} is not much like its old values; it may be gone")
        }
        (_, Some(theirs)) if output.is_empty() => format!("it is gone, unless it is {theirs}"),
        (Some(ours), Some(theirs)) => format!("it reads {ours}, but {theirs} fits too"),
        (Some(ours), None) => format!("{ours} may not belong to it"),
        (None, Some(theirs)) => format!("{theirs} may belong to it too"),
        (None, None) => "no rule reads just the values that were found".into(),
    }
}
