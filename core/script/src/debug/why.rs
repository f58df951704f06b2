//! "Why is this empty?"

use std::ops::Range;

use regex::Regex;
use wrapsmith_page::{Node, Region, RegionId};

use super::Debugger;
use super::loss::{Loss, Part};
use super::nearest::{Edit, likeness};
use super::setting::Setting;
use super::words::{code, listed, quoted, shown};
use crate::rule::filter::Action;
use crate::rule::{RuleBody, Source};
use crate::script::tree::{Block, ItemKind};
use crate::trace::Event;
use crate::xpath::tree::{Expr, ExprKind, Type};
use crate::{Script, Span, counted};

const MOST_LEFT: usize = 200;
const FEW: usize = 3;
/// Where an element without text keeps its value.
const VALUE_ATTRIBUTES: [&str; 7] = ["content", "value", "datetime", "src", "href", "alt", "title"];

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnosis {
    /// One for each alternative of the rule.
    pub causes: Vec<Cause>,
    /// How the rule fares in the other records, if there are any.
    pub elsewhere: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Cause {
    /// The part of the script that lost the last node or text.
    pub span: Span,
    pub text: String,
    /// The first of the nodes that were left until then.
    pub left: Vec<RegionId>,
    pub nearest: Option<Nearest>,
}

/// What comes closest to what the rule asks for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Nearest {
    pub region: Option<RegionId>,
    pub text: String,
    pub fix: Option<Fix>,
}

/// A small change after which the rule does take the nearest match.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fix {
    /// The rule's new body.
    pub rule: String,
    pub script: Script,
}

impl Debugger {
    /// `None` unless the step is an empty result, or an element that was dropped.
    pub fn why_empty(&self, step: usize) -> Option<Diagnosis> {
        let own = self.steps().get(step).filter(|step| step.is_empty())?;
        let (setting, item) = (Setting::of(self, step), self.script.tree.item(&own.field)?);
        let causes = match (&item.kind, &own.event) {
            (ItemKind::Block(block), Event::Enter { .. }) => {
                vec![dropped(&setting, block, &item.name_span)]
            }
            (ItemKind::Block(block), _) => vec![in_path(&setting, block.records.as_ref()?)],
            (ItemKind::Rule(rule), _) => {
                let cause = |source| self.in_source(&setting, &rule.body, source, step);
                rule.body.sources.iter().map(cause).collect()
            }
            (ItemKind::Call(_), _) => return None,
        };
        Some(Diagnosis { causes, elsewhere: self.elsewhere(step) })
    }

    fn elsewhere(&self, step: usize) -> Option<String> {
        let field = &self.steps()[step].field;
        let is_filled = |record: &&Range<usize>| {
            self.results(field, (*record).clone()).any(|at| !self.steps()[at].is_empty())
        };
        let all = self.record_of(step).map(|_| self.records.len()).filter(|&all| all > 1)?;
        Some(match self.records.iter().filter(is_filled).count() {
            0 => format!("The rule finds nothing in any of the {all} records."),
            filled => format!("The rule finds a value in {filled} of the {all} records."),
        })
    }

    fn in_source(&self, setting: &Setting, body: &RuleBody, source: &Source, step: usize) -> Cause {
        let is_path = source.expr.result_type() == Type::Nodes;
        let nodes = if is_path { setting.nodes(&source.expr) } else { Vec::new() };
        if is_path && nodes.is_empty() {
            return in_path(setting, &source.expr);
        }
        let run = &self.steps()[self.run_around(step)];
        let label = body.annotation.as_ref();
        for step in run {
            let filter = source.filters.iter().find(|filter| filter.span == step.span);
            match (&step.event, filter) {
                (Event::Filter { before, after }, Some(filter))
                    if after.is_empty() && !before.is_empty() =>
                {
                    let code = code(self.script.source(), &filter.span);
                    let text = format!("`{code}` leaves nothing of {}.", listed(before));
                    let nearest = match &filter.action {
                        Action::Match(pattern) => {
                            near_pattern(setting, &filter.span, pattern, &before[0])
                        }
                        _ => None,
                    };
                    return cause(&filter.span, text, &nodes, nearest);
                }
                (Event::Label { label: words, found: false }, _) if let Some(label) = label => {
                    let value = nodes.first().map_or("the value".into(), |it| shown(*it));
                    let text = format!("The annotation {} does not name {value}.", quoted(words));
                    let nearest = mended(setting, setting.reworded(&label.span, &[setting.region]));
                    return cause(&label.span, text, &nodes, nearest);
                }
                _ => {}
            }
        }
        without_text(setting, &source.expr, &nodes)
    }
}

fn cause(span: &Span, text: String, left: &[Region<'_>], nearest: Option<Nearest>) -> Cause {
    let left = left.iter().take(MOST_LEFT).map(|region| region.id()).collect();
    Cause { span: span.clone(), text, left, nearest }
}

fn dropped(setting: &Setting, block: &Block, name: &Span) -> Cause {
    let here = [setting.region];
    match block.conditions.iter().find(|condition| !setting.holds(condition)) {
        Some(condition) => {
            let span = &condition.span;
            cause(span, format!("`where {}` is false here.", setting.text(span)), &here, None)
        }
        None => {
            let text = format!("No rule of the block reads anything in {}.", shown(setting.region));
            cause(name, text, &here, None)
        }
    }
}

fn in_path(setting: &Setting, expr: &Expr) -> Cause {
    let loss = setting.loss(expr);
    let Loss { span, part, left } = &loss;
    let code = &code(setting.script.source(), span);
    let text = match (part, &left[..]) {
        (Part::Predicate(..), [only]) => format!("`[{code}]` is not true of {}.", shown(*only)),
        (Part::Predicate(..), _) => {
            format!("`[{code}]` is true of none of the {}.", counted(left.len(), "node"))
        }
        (_, [only]) if only.parent().is_none() => format!("`{code}` finds nothing on the page."),
        (_, [only]) if *only == setting.region => format!("`{code}` finds nothing in this record."),
        (_, [only]) => format!("`{code}` finds nothing from {}.", shown(*only)),
        _ => format!("`{code}` finds nothing from any of the {}.", counted(left.len(), "node")),
    };
    let nearest = mended(setting, setting.edits_for(&loss)).or_else(|| {
        let region = near_node(&loss, code)?;
        Some(Nearest { region: Some(region.id()), text: shown(region), fix: None })
    });
    cause(span, text, left, nearest)
}

/// Of the nodes that were there to choose from, the most like what was asked for.
fn near_node<'p>(loss: &Loss<'_, 'p>, code: &str) -> Option<Region<'p>> {
    let strings: Vec<_> = code.split(['\'', '"']).skip(1).step_by(2).collect();
    let likest = |region: &Region<'p>| {
        let words = region.first().attributes().flat_map(|it| it.value().split_whitespace());
        let pairs = words.flat_map(|word| strings.iter().map(move |it| likeness(it, word)));
        (100.0 * pairs.fold(0.0, f64::max)) as u32
    };
    match loss.part {
        Part::Predicate(predicate, _) if matches!(predicate.expr.kind, ExprKind::Number(_)) => {
            loss.left.last().copied()
        }
        Part::Predicate(..) => {
            // Among many, one that is not even half alike would only mislead.
            let is_near = |it: &Region<'p>| loss.left.len() <= FEW || likest(it) >= 50;
            loss.left.iter().take(MOST_LEFT).rev().copied().max_by_key(likest).filter(is_near)
        }
        Part::Step(_) => {
            let first = loss.left.first().filter(|it| it.parent().is_some())?;
            first.children().filter(|it| it.has_text()).max_by_key(|it| it.first().is_element())
        }
        Part::Call => None,
    }
}

fn without_text(setting: &Setting, expr: &Expr, nodes: &[Region<'_>]) -> Cause {
    let code = setting.text(&expr.span);
    let has_value = nodes.iter().any(|region| !region.value().is_empty());
    let text = match nodes.first() {
        _ if has_value || !expr.reads_page() && !code.contains('$') => {
            "The value goes with the element around it, which is dropped.".into()
        }
        Some(first) => format!("`{code}` reaches {}, which has no text.", shown(*first)),
        None => format!("`{code}` comes out as an empty text."),
    };
    let attributes = nodes.first().into_iter().flat_map(|it| it.first().attributes());
    let mut names: Vec<_> = attributes.map(Node::name).filter(|name| *name != "class").collect();
    names.sort_by_key(|name| VALUE_ATTRIBUTES.iter().position(|it| it == name).ok_or(()));
    let end = expr.span.end..expr.span.end;
    let edits = names.into_iter().filter(|_| !has_value).map(|it| (end.clone(), format!("/@{it}")));
    cause(&expr.span, text, nodes, mended(setting, edits.collect()))
}

fn near_pattern(setting: &Setting, filter: &Span, pattern: &Regex, text: &str) -> Option<Nearest> {
    let start = filter.start + setting.text(filter).find(['\'', '"'])? + 1;
    mended(setting, vec![(start..start, "(?i)".into())]).or_else(|| {
        let pattern = pattern.as_str();
        let heads = pattern.char_indices().take(80).map(|(end, _)| &pattern[..end]);
        let (head, found) = heads.collect::<Vec<_>>().into_iter().rev().find_map(|head| {
            Some((head, Regex::new(head).ok()?.find(text).filter(|it| !it.is_empty())?))
        })?;
        let text = format!("{}, which matches as far as `{head}`", quoted(found.as_str()));
        Some(Nearest { region: None, text, fix: None })
    })
}

/// The first of the edits with which the rule gives a value.
fn mended(setting: &Setting, edits: Vec<Edit>) -> Option<Nearest> {
    let (script, found) = edits.iter().find_map(|(span, text)| setting.with_edit(span, text))?;
    let rule = script.rule(setting.field)?.to_owned();
    let whole = found.region.filter(|region| region.value() == found.text);
    let text = whole.map_or_else(|| quoted(&found.text), shown);
    Some(Nearest { region: found.region.map(Region::id), text, fix: Some(Fix { rule, script }) })
}
