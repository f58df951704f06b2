//! Prints the parts of a template that hold a table's fields, as a regular expression over tags.
//!
//! `#name` is a field, `( )?` an optional part and `( )+` a list. The expression is union-free
//! but for `( | )`, which stands where each record has exactly one of two parts.

use super::align::{Part, Slot, TEXT};
use super::tables::{Column, Role, Table};
use crate::item::Item;

const WIDTH: usize = 80;

pub(super) fn print<'p>(template: &[Part<'p>], table: &Table<'p>) -> String {
    let printer = Printer { columns: table.all_columns() };
    let pages = template.iter().flat_map(Part::owners).max().map_or(0, |last| last + 1);
    let mut parts = printer.parts(template, pages);
    // The elements around everything say nothing.
    while let [Printed { inner, is_element: true, .. }] = &mut parts[..]
        && matches!(&inner[..], [only] if only.is_element)
    {
        parts = std::mem::take(inner);
    }
    let mut text = String::new();
    parts.iter().for_each(|part| part.write(0, &mut text));
    text
}

#[derive(Default)]
struct Printed {
    opening: String,
    inner: Vec<Printed>,
    closing: String,
    is_element: bool,
}

impl Printed {
    fn text(opening: String) -> Self {
        Self { opening, ..Self::default() }
    }

    fn group(inner: Vec<Self>, suffix: &str) -> Self {
        Self { opening: "( ".into(), inner, closing: format!(" ){suffix}"), is_element: false }
    }

    fn line(&self) -> String {
        let inner: Vec<String> = self.inner.iter().map(Self::line).collect();
        format!("{}{}{}", self.opening, inner.join(" "), self.closing)
    }

    fn write(&self, indent: usize, text: &mut String) {
        let line = self.line();
        if indent + line.chars().count() <= WIDTH || self.inner.is_empty() {
            *text += &format!("{:indent$}{line}\n", "");
            return;
        }
        *text += &format!("{:indent$}{}\n", "", self.opening.trim_end());
        self.inner.iter().for_each(|part| part.write(indent + 2, text));
        *text += &format!("{:indent$}{}\n", "", self.closing.trim_start());
    }
}

struct Printer<'t, 'p> {
    columns: Vec<&'t Column<'p>>,
}

impl<'p> Printer<'_, 'p> {
    /// `places` counts the records or elements that the parts may stand in.
    fn parts(&self, parts: &[Part<'p>], places: usize) -> Vec<Printed> {
        let is_named = |at: usize| parts.get(at + 1).is_some_and(|next| self.holds_field(next));
        let shown = parts.iter().enumerate().filter(|(at, part)| match part {
            Part::Slot(slot) if slot.model().is_label => is_named(*at),
            _ => self.holds_field(part),
        });
        let mut shown = shown.map(|(_, part)| (part, part.owners())).peekable();
        let mut printed = Vec::new();
        while let Some((part, owners)) = shown.next() {
            let completes = |(_, others): &(_, Vec<usize>)| {
                owners.len() + others.len() == places
                    && others.iter().all(|it| owners.binary_search(it).is_err())
            };
            let mut own = vec![self.part(part)];
            if let Some((other, _)) = shown.next_if(completes) {
                own.extend([Printed::text("|".into()), self.part(other)]);
                printed.push(Printed::group(own, ""));
            } else if owners.len() < places {
                while let Some((other, _)) = shown.next_if(|(_, others)| *others == owners) {
                    own.push(self.part(other));
                }
                printed.push(Printed::group(own, "?"));
            } else {
                printed.extend(own);
            }
        }
        printed
    }

    fn holds_field(&self, part: &Part<'p>) -> bool {
        match part {
            Part::List(list) => list.body.iter().any(|part| self.holds_field(part)),
            Part::Slot(slot) => {
                self.columns.iter().any(|column| column.slots.contains(&slot.model().first))
                    || slot.inner.iter().any(|part| self.holds_field(part))
            }
        }
    }

    fn part(&self, part: &Part<'p>) -> Printed {
        let slot = match part {
            Part::List(list) => {
                return Printed::group(self.parts(&list.body, list.records.len()), "+");
            }
            Part::Slot(slot) if slot.model().is_label => {
                return Printed::text(slot.model().text.into());
            }
            Part::Slot(slot) if slot.model().tag == TEXT => return Printed::text(self.text(slot)),
            Part::Slot(slot) => slot,
        };
        let tag = slot.model().tag;
        let class = slot.model().names.first().map(|name| format!(" class=\"{name}\""));
        let address = self.of(slot).find(|column| column.role != Role::Text);
        let address = address.map(|it| format!(" {}={}", it.model().node.name(), name(it)));
        Printed {
            opening: format!("<{tag}{}{}>", class.unwrap_or_default(), address.unwrap_or_default()),
            inner: self.parts(&slot.inner, slot.tokens.len()),
            closing: if tag == "img" { String::new() } else { format!("</{tag}>") },
            is_element: true,
        }
    }

    fn of(&self, slot: &Slot<'p>) -> impl Iterator<Item = &Column<'p>> {
        self.columns.iter().copied().filter(|column| column.slots.contains(&slot.model().first))
    }

    /// The fields in a text, with the words that stand between them.
    fn text(&self, slot: &Slot<'p>) -> String {
        let token = &slot.tokens[slot.tokens.len() / 2];
        let (whole, mut fields) = (token.shown(), Vec::new());
        for column in self.of(slot).filter(|column| column.role == Role::Text) {
            let mut items = column.values.iter().map(|value| &value.item);
            let is_here = |it: &&Item| {
                std::ptr::eq(it.node.page(), token.first.page())
                    && it.shown.start < whole.end
                    && whole.start < it.shown.end
            };
            let shown = items.find(is_here).map_or(whole.clone(), |it| it.shown.clone());
            fields.push((shown.start.max(whole.start)..shown.end.min(whole.end), name(column)));
        }
        fields.sort_by_key(|(shown, _)| (shown.start, shown.end));
        let (page, mut text, mut at) =
            (token.first.page().text_map().text(), String::new(), whole.start);
        for (shown, name) in fields {
            if shown.start >= at {
                text += &format!("{}{name}", &page[at..shown.start]);
                at = shown.end;
            }
        }
        text + &page[at..whole.end]
    }
}

fn name(column: &Column<'_>) -> String {
    format!("#{}", column.field.as_ref().map_or("", |field| field.key()))
}
