//! Walks the DTD, and learns a rule for each part of it that has marks.

use std::collections::{BTreeMap, HashSet};

use wrapsmith_schema::{Field, FieldPath, Schema};
use wrapsmith_script::XPath;

use crate::fields::{self, FieldRule, Source, Task};
use crate::lesson::{Lesson, Placed, Scope};
use crate::outcome::{Doubt, Verdict, quoted};
use crate::records;
use crate::{Confidence, LearnError, Learned, LearnedRule, MarkKind, MarkedPage, Question};

/// Learns the rules for every field that has a marked value.
///
/// `kept` holds the `in` expressions that were written by hand; the rules inside such a block are
/// made relative to it.
pub fn learn(
    schema: &Schema,
    pages: &[MarkedPage<'_>],
    kept: &BTreeMap<FieldPath, String>,
) -> Result<Learned, LearnError> {
    let lesson = Lesson::new(schema, pages)?;
    let mut paths = BTreeMap::new();
    for (field, text) in kept.iter().filter(|(_, text)| !text.is_empty()) {
        let path = XPath::parse(text).map_err(|error| LearnError::BadKeptRule {
            field: field.clone(),
            reason: error.message,
        })?;
        paths.insert(field, (text.as_str(), path));
    }
    let learner = Learner { lesson: &lesson, kept: paths };
    let scopes: Vec<Scope> = pages
        .iter()
        .enumerate()
        .map(|(page, it)| Scope { page, region: it.page.root().region() })
        .collect();
    let marks: Vec<Placed> =
        lesson.marks.iter().map(|mark| Placed { scope: mark.page, mark }).collect();
    let members = learner.members(&[schema.root()], &scopes, &marks, 0);

    let (mut rules, mut questions) = (Vec::new(), Vec::new());
    report(&members, &scopes, &mut rules, &mut questions);
    let question =
        questions.into_iter().reduce(|most, next| if next.0 > most.0 { next } else { most });
    Ok(Learned { rules, question: question.map(|(_, question)| question) })
}

pub(crate) enum Member<'p> {
    Field(FieldRule<'p>),
    Block(BlockRule<'p>),
    /// A field whose marks no rule gives.
    Failed(Field, Vec<String>),
}

impl<'p> Member<'p> {
    pub fn as_field(&self) -> Option<&FieldRule<'p>> {
        if let Self::Field(rule) = self { Some(rule) } else { None }
    }
}

pub(crate) struct BlockRule<'p> {
    pub field: Field,
    /// The `in` expression; a block without one stays in its parent's scope.
    pub path: Option<(String, XPath)>,
    pub records: Vec<Scope<'p>>,
    pub members: Vec<Member<'p>>,
    pub verdict: Verdict<'p>,
}

pub(crate) struct Learner<'l, 'p> {
    pub lesson: &'l Lesson<'p>,
    pub kept: BTreeMap<&'l FieldPath, (&'l str, XPath)>,
}

impl<'l, 'p> Learner<'l, 'p> {
    /// The rules for the fields of one block. `depth` counts the repeating blocks around them.
    pub fn members(
        &self,
        fields: &[Field],
        scopes: &[Scope<'p>],
        marks: &[Placed<'l, 'p>],
        depth: usize,
    ) -> Vec<Member<'p>> {
        let marks_of = |field: &Field| -> Vec<Placed<'l, 'p>> {
            marks
                .iter()
                .filter(|placed| placed.mark.field.starts_with(&field.path))
                .copied()
                .collect()
        };
        let learn_field = |field: &Field, taken: &HashSet<Source>| {
            fields::learn(&Task {
                lesson: self.lesson,
                field,
                scopes,
                marks: marks_of(field),
                taken,
            })
        };
        let member = |field: &Field| {
            let marks = marks_of(field);
            let mut values =
                marks.iter().filter(|placed| placed.mark.kind == MarkKind::Value).peekable();
            values.peek()?;
            if field.is_block() {
                return Some(Member::Block(records::learn_block(
                    self, field, scopes, &marks, depth,
                )));
            }
            let failed = || {
                Member::Failed(
                    field.clone(),
                    values.map(|it| format!("no rule gives {}", quoted(&it.mark.text))).collect(),
                )
            };
            Some(learn_field(field, &HashSet::new()).map_or_else(failed, Member::Field))
        };
        let mut members: Vec<Member> = fields.iter().filter_map(member).collect();

        // Where two fields read the same value, one has slid. Optional fields are asked first.
        let mut order: Vec<usize> = (0..members.len()).collect();
        order.sort_by_key(
            |at| !matches!(&members[*at], Member::Field(rule) if rule.field.is_optional()),
        );
        for at in order {
            let Member::Field(rule) = &members[at] else { continue };
            let others = members.iter().enumerate().filter(|(other, _)| *other != at);
            let taken: HashSet<Source> =
                others.flat_map(|(_, member)| sources(member, scopes)).collect();
            if sources(&members[at], scopes).any(|source| taken.contains(&source))
                && let Some(again) = learn_field(&rule.field, &taken)
            {
                members[at] = Member::Field(again);
            }
        }
        members
    }
}

fn sources<'a, 'p>(
    member: &'a Member<'p>,
    scopes: &'a [Scope<'p>],
) -> impl Iterator<Item = Source> {
    let values = match member {
        Member::Field(rule) => &rule.values[..],
        _ => &[],
    };
    scopes
        .iter()
        .zip(values)
        .flat_map(|(scope, found)| found.iter().filter_map(|it| fields::source(scope.page, it)))
}

fn report<'p>(
    members: &[Member<'p>],
    scopes: &[Scope<'p>],
    rules: &mut Vec<LearnedRule>,
    questions: &mut Vec<(f32, Question)>,
) {
    for member in members {
        let (field, body, verdict, scopes) = match member {
            Member::Field(rule) => (&rule.field, rule.body.clone(), &rule.verdict, scopes),
            Member::Block(block) => {
                let body = block.path.as_ref().map(|(text, _)| text.clone()).unwrap_or_default();
                (&block.field, body, &block.verdict, &block.records[..])
            }
            Member::Failed(field, unmet) => {
                let (field, unmet) = (field.path.clone(), unmet.clone());
                rules.push(LearnedRule {
                    field,
                    body: NOTHING.into(),
                    confidence: Confidence::Unsure,
                    unmet,
                });
                continue;
            }
        };
        rules.push(LearnedRule {
            field: field.path.clone(),
            body,
            confidence: verdict.confidence,
            unmet: verdict.unmet.clone(),
        });
        questions.extend(verdict.doubt.iter().map(|doubt| (doubt.weight, question(doubt, scopes))));
        if let Member::Block(block) = member {
            report(&block.members, scopes, rules, questions);
        }
    }
}

/// XPath's way to write the empty set.
const NOTHING: &str = "/..";

fn question<'p>(doubt: &Doubt<'p>, records: &[Scope<'p>]) -> Question {
    let Doubt { scope, field, text, .. } = doubt.clone();
    let record = records
        .iter()
        .filter(|other| other.page == scope.page && other.region < scope.region)
        .count();
    Question { page: scope.page, field, record, region: scope.region.id(), text }
}
