//! A diff as one HTML file without any script.
//!
//! Three fences keep a page from acting: its `copy` has only harmless elements and attributes, it stands in a sandboxed
//! frame, and the report's content security policy forbids all scripts and all requests.

mod copy;
mod paint;

use std::{borrow::Cow, path::Path};

use wrapsmith_learn::{ChangeKind, FieldRepair, FieldState};
use wrapsmith_schema::FieldPath;

use super::{Diff, Records, Version};
use crate::{Draft, Error, field_colour};
use paint::Paint;

const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline' data:; img-src data:; font-src data:; base-uri 'none'; form-action 'none'";
const STYLE: &str = include_str!("report.css");
const MOST_ROWS: usize = 12;
const MOST_FINDINGS: usize = 12;

fn escaped(text: &str) -> Cow<'_, str> {
    quick_xml::escape::escape(text)
}

impl Diff {
    pub fn write_html(&self, file: &Path) -> Result<(), Error> {
        Draft::of(file, self.html().as_bytes())?.commit(file)
    }

    pub fn html(&self) -> String {
        let title = format!("What changed in the page “{}”", escaped(self.new.sample.name()));
        let sections =
            [self.verdict(), self.field_table(), self.pages(), self.records(), self.script()]
                .concat();
        format!(
            "<!doctype html>\n<html lang=en><meta charset=utf-8>\n\
             <meta http-equiv=Content-Security-Policy content=\"{POLICY}\">\n\
             <meta name=viewport content=\"width=device-width\"><title>{title}</title><link rel=icon href=\"data:,\">\n\
             <style>{STYLE}</style>\n<header><p class=brand>Wrapsmith<h1>{title}</h1></header>\n{sections}</html>\n"
        )
    }

    /// The fields that hold values, in the script's order, each with its colour.
    fn colours(&self) -> impl Iterator<Item = (&FieldPath, String)> {
        let holds_others = |field: &FieldPath| {
            self.fields.iter().any(|it| it.field != *field && it.field.starts_with(field))
        };
        let leaves =
            self.fields.iter().map(|it| &it.field).filter(move |field| !holds_others(field));
        leaves.enumerate().map(|(at, field)| (field, format!("#{:06x}", field_colour(at))))
    }

    fn chip(&self, field: &FieldPath, name: &str) -> String {
        match self.colours().find(|(own, _)| *own == field) {
            Some((_, colour)) => {
                format!("<span class=field style=\"--colour:{colour}\">{}</span>", escaped(name))
            }
            None => format!("<span class=\"field block\">{}</span>", escaped(name)),
        }
    }

    fn verdict(&self) -> String {
        if self.findings.is_empty() {
            return "<section class=\"verdict fits\"><h2>The wrapper fits the new page</h2></section>\n".into();
        }
        let mut items: String = self
            .findings
            .iter()
            .take(MOST_FINDINGS)
            .map(|it| format!("<li>{}", escaped(&it.to_string())))
            .collect();
        if self.findings.len() > MOST_FINDINGS {
            items += &format!("<li>and {} more", self.findings.len() - MOST_FINDINGS);
        }
        format!(
            "<section class=verdict><h2>The wrapper does not fit the new page</h2><ul>{items}</ul></section>\n"
        )
    }

    fn field_table(&self) -> String {
        let row = |FieldRepair { field, state, confidence, old_rule, new_rule, reason, .. }: &FieldRepair| {
            let count = |version: &Version| version.root.count(field).to_string();
            let rule = |tag, rule: &Option<String>| {
                rule.as_ref().map(|it| format!("<{tag} class=rule>{}</{tag}>", escaped(it))).unwrap_or_default()
            };
            let rules = if old_rule == new_rule { rule("code", old_rule) } else { rule("del", old_rule) + &rule("ins", new_rule) };
            let confidence = if *state == FieldState::Unsure { String::new() } else { confidence.to_string() };
            format!(
                "<tr><td>{}<td class=verdicts><span class=\"state {state}\">{state}</span> <small>{confidence}</small>\
                 <td class=count>{}<td class=count>{}<td class=count>{}<td>{rules}<td class=reason>{}\n",
                self.chip(field, field.name()),
                self.old.as_ref().map(count).unwrap_or_default(),
                count(&self.unmended),
                count(&self.new),
                escaped(reason)
            )
        };
        format!(
            "<section><h2>Fields</h2><table><tr><th>Field<th>State<th class=count>Before<th class=count>Now\
             <th class=count>Mended<th>Rule<th>Why\n{}</table></section>\n",
            self.fields.iter().map(row).collect::<String>()
        )
    }

    fn pages(&self) -> String {
        let colours: Vec<_> = self.colours().collect();
        let frame = |caption: &str, version: &Version, is_old: bool| {
            let changes = self.comparison.changes.iter();
            let changes =
                changes.filter_map(|it| Some((if is_old { it.old } else { it.new }?, it.kind)));
            let copy = copy::of(&version.sample, &Paint::of(version, &colours, changes));
            format!(
                "<figure><figcaption><b>{caption}</b> {}</figcaption><div class=screen>\
                 <iframe sandbox title=\"{caption}\" srcdoc=\"{}\"></iframe></div></figure>\n",
                escaped(version.sample.name()),
                copy.replace('&', "&amp;").replace('"', "&quot;")
            )
        };
        let key = |kind: ChangeKind| {
            format!(
                "<span class=\"key {0}\">{1} {0}</span>",
                kind.name(),
                self.comparison.count(kind)
            )
        };
        let (old, keys) = match &self.old {
            Some(old) => (frame("Old page", old, true), ChangeKind::ALL.map(key).concat()),
            None => (String::new(), "There is no old page to compare with.".into()),
        };
        let new = frame("New page", &self.new, false);
        format!(
            "<section><h2>Pages <span class=keys>{keys}</span></h2><div class=pair>{old}{new}</div></section>\n"
        )
    }

    fn records(&self) -> String {
        let figure = |caption: &str, Version { records, .. }: &Version| {
            let count = match records.rows.len() {
                1 => "1 record".into(),
                count @ ..=MOST_ROWS => format!("{count} records"),
                count => format!("the first {MOST_ROWS} of {count} records"),
            };
            format!(
                "<figure><figcaption><b>{caption}</b> {count}</figcaption><table>{}</table></figure>\n",
                self.rows(records)
            )
        };
        let old = self.old.as_ref().map(|old| figure("Old page", old)).unwrap_or_default();
        let new = figure(
            if self.rules.is_empty() { "New page" } else { "New page, mended rules" },
            &self.new,
        );
        format!(
            "<section class=records><h2>Records</h2><div class=pair>{old}{new}</div></section>\n"
        )
    }

    /// One record reads better with its fields down the side.
    fn rows(&self, Records { columns, rows }: &Records) -> String {
        let headings = columns.iter().map(|(key, field)| format!("<th>{}", self.chip(field, key)));
        let cell = |values: &Vec<String>| {
            format!(
                "<td>{}",
                values.iter().map(|it| format!("<p>{}", escaped(it))).collect::<String>()
            )
        };
        if let [only] = &rows[..] {
            return headings
                .zip(only)
                .map(|(heading, values)| format!("<tr>{heading}{}\n", cell(values)))
                .collect();
        }
        let rows = rows.iter().take(MOST_ROWS).map(|row| row.iter().map(cell).collect());
        std::iter::once(headings.collect())
            .chain(rows)
            .map(|cells: String| format!("<tr>{cells}\n"))
            .collect()
    }

    fn script(&self) -> String {
        let line = |line: &str| {
            let tag = match line.chars().next() {
                Some('+') => "ins",
                Some('-') => "del",
                _ => "span",
            };
            format!("<{tag}>{}</{tag}>", escaped(line))
        };
        // The first two lines name the files.
        let lines: String = self.rules.lines().skip(2).map(line).collect();
        if lines.is_empty() {
            lines
        } else {
            format!("<section><h2>Script</h2><pre>{lines}</pre></section>\n")
        }
    }
}
