//! A rule's values, as a sequence of strings that goes through its filters.

use super::code::{Binds, Code, Focus, Kind, flwor, indented, literal};
use super::pattern::{LEAD, to_match, to_replacement, to_search};
use super::{Writer, Written, refusal};
use crate::rule::date::Order;
use crate::rule::filter::{Action, Filter};
use crate::rule::markup::View;
use crate::rule::{RuleBody, Source};
use crate::xpath::tree::Expr;

/// A rule, and what is wanted of it.
#[derive(Clone, Copy)]
pub(super) struct Wish<'r> {
    pub name: &'r str,
    pub body: &'r RuleBody,
    pub focus: &'r Focus,
    pub repeats: bool,
    /// Only whether it finds anything.
    pub is_flag: bool,
    /// Each value in a pair, after the part of the page that it comes from.
    pub is_placed: bool,
}

/// One filter: what stands before and after the values that it takes.
type Stage = (&'static str, String);

impl Writer<'_> {
    pub(super) fn values(&mut self, wish: Wish) -> Written<String> {
        let sources = wish.body.sources.iter().map(|it| self.source(wish, &it.expr, &it.filters));
        let mut sources = sources.collect::<Written<Vec<_>>>()?.into_iter();
        let first = sources.next().unwrap_or_default();
        let values = sources.fold(first, |all, other| format!("{all}\n=> local:or-else({other})"));
        Ok(if wish.repeats { values } else { values + " => head()" })
    }

    /// What is empty unless the page gave a value: constants and defaults do not make a record.
    pub(super) fn evidence(&mut self, wish: Wish, variable: &str) -> Written<Vec<String>> {
        let is_bare = |it: &Source| it.filters.is_empty() && wish.body.annotation.is_none();
        let reads = |it: &Source| it.expr.reads_page() || (wish.is_flag && is_bare(it));
        let is_pure = |it: &Source| reads(it) && !it.filters.iter().any(Filter::is_default);
        if wish.body.sources.iter().all(is_pure) {
            return Ok(vec![variable.into()]);
        }
        let last = wish.body.sources.iter().rposition(reads).map_or(0, |last| last + 1);
        let (mut evidence, mut unless) = (Vec::new(), String::new());
        for (number, source) in (1..).zip(&wish.body.sources[..last]) {
            if reads(source) {
                let filters: Vec<_> =
                    source.filters.iter().filter(|it| !it.is_default()).cloned().collect();
                let values = self.source(wish, &source.expr, &filters)?;
                evidence.push(if unless.is_empty() {
                    values
                } else {
                    format!("({values}){unless}")
                });
            }
            if number < last && !is_pure(source) {
                unless +=
                    &format!("[empty({})]", self.source(wish, &source.expr, &source.filters)?);
            }
        }
        Ok(evidence)
    }

    fn source(&mut self, wish: Wish, expr: &Expr, filters: &[Filter]) -> Written<String> {
        let mut found = self.expression(expr, wish.focus)?;
        let label = wish.body.annotation().filter(|_| expr.reads_page()).map(literal);
        let keeps_place = |it: &Filter| {
            it.is_per_value() && !matches!(it.action, Action::Match(_) | Action::Split(_))
        };
        if wish.is_placed && !(found.is_selection() && filters.iter().all(keeps_place)) {
            return Err(refusal(&wish.body.span, "computed or cut text in fields that alternate"));
        }
        let is_bare_flag = wish.is_flag && filters.is_empty() && wish.body.annotation.is_none();
        if is_bare_flag {
            return Ok(match found.is_selection() {
                true if wish.is_placed => format!("({} ! [., ''])", found.operand()),
                true => found.primary(),
                false => format!("''[{}]", found.to_boolean()),
            });
        }
        let streamed = filters.iter().take_while(|filter| filter.is_per_value()).count();
        let wants_all = wish.repeats || !filters[streamed..].iter().all(Filter::is_default);
        if let Some(label) = label.as_ref().filter(|_| found.is_selection() && !wants_all) {
            let text = format!("{}[local:is-labelled(., {label})]", found.operand());
            found = Code::new(text, found.kind, Binds::AsPath);
        }
        let take = |parts: &str| format!("local:{}({parts})", reader(filters.first()));
        let texts = match found.is_selection() {
            true => take(&found.text),
            false => computed(&found, expr.reads_page()),
        };
        let stages = self.stages(wish, &texts, filters, wants_all)?;
        let (per_value, on_all) = stages.split_at(streamed);
        let of_one = piped(take("."), per_value);
        let values = match wish.is_placed {
            true => format!("(for $at in {found} return ($at ! ({of_one})) ! [$at, .])"),
            false => piped(texts, per_value),
        };
        let is_labelled = match label {
            Some(label) if !found.is_selection() => {
                format!("contains(local:text({}), {label})", wish.focus.item)
            }
            Some(label) if wants_all => {
                format!("local:is-labelled({}[exists({of_one})][1], {label})", found.primary())
            }
            _ => return Ok(piped(values, on_all)),
        };
        Ok(piped(format!("(if ({is_labelled})\nthen {values} else ())"), on_all))
    }

    fn stages(
        &mut self,
        wish: Wish,
        texts: &str,
        filters: &[Filter],
        wants_all: bool,
    ) -> Written<Vec<Stage>> {
        let mut stages: Vec<Stage> = Vec::new();
        for (index, Filter { action, span }) in filters.iter().enumerate() {
            let call = |call: String| ("", format!(" => local:{call}"));
            let met = || piped(texts.into(), &stages) + if wants_all { "" } else { " => head()" };
            let stage = match action {
                Action::Match(pattern) => match to_match(pattern, span)? {
                    (pattern, false) => call(format!("match({pattern})")),
                    (pattern, true) => {
                        ("((", format!(") ! ('{LEAD}' || .)) => local:match({pattern})"))
                    }
                },
                Action::Split(pattern) => call(format!("split({})", to_search(pattern, span)?)),
                Action::Replace(pattern, new) => {
                    let new = to_replacement(pattern, new, span)?;
                    call(format!("replace({}, {new})", to_search(pattern, span)?))
                }
                Action::Join(separator) => call(format!("join({})", literal(separator))),
                Action::Default(text) => call(format!("or-else({})", literal(text))),
                Action::Unique => call("unique()".into()),
                Action::Recase(recase) => {
                    call(if recase("A") == "a" { "lower()" } else { "upper()" }.into())
                }
                Action::Link if filters[..index].iter().any(Filter::is_default) => {
                    return Err(refusal(span, "`link` after `default`"));
                }
                Action::Link => call("link()".into()),
                Action::View(_) => ("", String::new()),
                Action::NoFootnotes => return Err(refusal(span, "`no-footnotes`")),
                Action::Number(Some(mark)) => call(format!("number('{mark}')")),
                Action::Number(None) => {
                    call(format!("number({})", self.settled(wish.name, "decimal-mark", &met())))
                }
                Action::Date(order) => match Order::NAMES.iter().find(|it| Some(it.1) == *order) {
                    Some((name, _)) => call(format!("date('{name}', ())")),
                    None => {
                        call(format!("date((), {})", self.settled(wish.name, "date-order", &met())))
                    }
                },
            };
            stages.push(stage);
        }
        Ok(stages)
    }

    /// A variable for how the page spells the texts that a filter meets in all its records.
    fn settled(&mut self, field: &str, what: &str, met: &str) -> String {
        let value = format!("local:{what}(\n{}\n)", indented(&flwor(&self.around, met)));
        self.declare(&format!("{field}-{what}"), &value)
    }
}

/// The helper that takes the first filter's texts from the page.
fn reader(first: Option<&Filter>) -> &'static str {
    match first.map(|filter| &filter.action) {
        Some(Action::View(View::Paragraphs)) => "text-in-paragraphs",
        Some(Action::View(View::InnerHtml)) => "html",
        Some(Action::View(View::OuterHtml)) => "outer-html",
        _ => "values",
    }
}

/// An empty text is no value, and neither is a number that is none.
fn computed(value: &Code, reads_page: bool) -> String {
    let text = value.to_text();
    match value.kind {
        Kind::Number => format!("{text}[. != 'NaN']"),
        Kind::Text if reads_page => format!("local:trimmed({text})[.]"),
        _ => format!("{}[.]", text.bound(Binds::Wholly)),
    }
}

fn piped(values: String, stages: &[Stage]) -> String {
    stages.iter().fold(values, |values, (before, after)| format!("{before}{values}{after}"))
}
