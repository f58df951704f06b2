//! What `learn` prints.

use std::path::Path;

use wrapsmith_engine::{Extraction, Lesson, Project, Proposal};
use wrapsmith_schema::{Field, FieldPath};

use crate::terminal::{columns, counted, describe};

pub fn report(project: &Project, lesson: &Lesson, folder: &Path) -> String {
    let previews = (0..project.samples().len()).filter_map(|sample| project.preview(sample).ok());
    let extractions: Vec<_> = previews.map(|preview| preview.extraction).collect();
    let mut paragraphs = vec![table(project, lesson, &extractions)];

    for rule in &lesson.rules {
        paragraphs
            .extend(rule.unmet.iter().map(|unmet| format!("Not met for {}: {unmet}", rule.field)));
    }
    for Proposal { field, current, proposed } in &lesson.proposals {
        let current = current.as_deref().unwrap_or("(deleted)");
        paragraphs.push(format!("The rule for {field} was edited by hand, and stays:\n  kept:    {current}\n  learned: {proposed}"));
    }
    for (sample, Extraction { findings, .. }) in project.samples().iter().zip(&extractions) {
        if !findings.is_empty() {
            paragraphs.push(format!(
                "The wrapper does not yet fit the sample {}:{}",
                sample.name(),
                describe(findings)
            ));
        }
    }
    if let Some(question) = &lesson.question {
        paragraphs.push(format!(
            "Question about the sample {}: {}",
            project.samples()[question.page].name(),
            question.text
        ));
    }
    let records = counted(extractions.iter().map(|extraction| extraction.records).sum(), "record");
    paragraphs.push(format!(
        "Saved {}: {records} on {}.\n",
        folder.display(),
        counted(extractions.len(), "page")
    ));
    paragraphs.join("\n\n")
}

/// A row for each field of the DTD, down to where the script has no block.
fn table(project: &Project, lesson: &Lesson, extractions: &[Extraction]) -> String {
    let mut rows = vec![["field", "found", "confidence", "rule"].map(String::from)];
    let mut pending = vec![project.schema().root()];
    while let Some(field) = pending.pop() {
        let Field { path, .. } = &field;
        let is_in_script = project.script().span(path).is_some();
        let rule = match project.script().rule(path) {
            Some(body) if field.is_block() => format!("in {body}"),
            Some(body) => body.into(),
            None if is_in_script => String::new(),
            None => "(no example)".into(),
        };
        let confidence = match lesson.rules.iter().find(|rule| rule.field == *path) {
            _ if project.is_hand_edited(path) => "by hand".into(),
            learned => learned.map(|rule| rule.confidence.to_string()).unwrap_or_default(),
        };
        let name = "  ".repeat(path.steps().count() - 1) + field.name() + field.occurs().suffix();
        rows.push([name, count(extractions, path).to_string(), confidence, rule]);
        if is_in_script {
            pending.extend(field.children().into_iter().rev());
        }
    }
    columns(&rows)
}

fn count(extractions: &[Extraction], field: &FieldPath) -> usize {
    extractions.iter().map(|extraction| extraction.root.count(field)).sum()
}
