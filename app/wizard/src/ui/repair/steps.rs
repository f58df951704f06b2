//! What each of the repair's four steps found.

use egui::{Align, Label, Layout, RichText, ScrollArea, Ui};
use wrapsmith_engine::{FieldFeature, RecoveredBlock, RecoveredItems, Steps};
use wrapsmith_schema::FieldPath;

use crate::fields::{self, Fields};
use crate::repair::Sheet;
use crate::state::RepairCommand;
use crate::theme;
use crate::ui::{Commands, widgets};
use crate::words::{counted, shortened};

pub fn show(ui: &mut Ui, fields: &Fields, step: Sheet, steps: &Steps, out: &mut Commands) {
    let (about, next, lines) = contents(step, steps);
    ui.horizontal(|ui| {
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            let name = if next.is_step() { "Next step" } else { "Show the result" };
            if ui.add(widgets::tinted(name, theme::accent())).clicked() {
                out.push(RepairCommand::Show(next).into());
            }
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                ui.add(Label::new(widgets::muted(about)).truncate());
            });
        });
    });
    ScrollArea::vertical().id_salt(step.name()).auto_shrink(false).show(ui, |ui| {
        for (field, text) in lines {
            super::named_line(ui, fields::name(field), fields.colour(field), |ui| {
                widgets::wrapped(ui, text);
            });
        }
    });
}

/// What a step does, the sheet that follows it, and a line for each field.
fn contents(step: Sheet, steps: &Steps) -> (&'static str, Sheet, Vec<(&FieldPath, RichText)>) {
    match step {
        Sheet::Features => (
            "What each field was like while the wrapper worked.",
            Sheet::Items,
            steps.features.iter().map(|it| (&it.field, feature(it).into())).collect(),
        ),
        Sheet::Items => (
            "What is like it on the new page. The likeliest items are boxed, their rivals underlined.",
            Sheet::Blocks,
            (steps.items.chunk_by(|a, b| a.field == b.field))
                .map(|all| (&all[0].field, items(&all[0], all.len() - 1).into()))
                .collect(),
        ),
        Sheet::Blocks => (
            "The items, grouped as the DTD asks. A green block is complete; an amber one is not.",
            Sheet::Induction,
            (steps.blocks.chunk_by(|a, b| a.block == b.block))
                .map(|all| (&all[0].block, blocks(all).into()))
                .collect(),
        ),
        _ => (
            "The learner takes the solid items as clicks. Its rules replace only those that broke.",
            Sheet::Records,
            (steps.rules.iter().filter(|rule| !rule.body.is_empty()))
                .map(|rule| (&rule.field, widgets::code(&rule.body)))
                .collect(),
        ),
    }
}

fn feature(feature: &FieldFeature) -> String {
    let FieldFeature { examples, fill, label, is_link, names, stated_as, .. } = feature;
    let traits = [
        examples.first().map(|value| format!("like “{}”", shortened(value, 40))),
        Some(format!("in {:.0}% of records", fill * 100.0)),
        label.as_ref().map(|label| format!("labelled “{label}”")),
        is_link.then(|| "a link".into()),
        (!names.is_empty()).then(|| format!("marked up as “{names}”")),
        (!stated_as.is_empty()).then(|| format!("stated as {}", stated_as.join(", "))),
    ];
    traits.into_iter().flatten().collect::<Vec<_>>().join("  ·  ")
}

fn items(best: &RecoveredItems, rivals: usize) -> String {
    let traits = [
        Some(counted(best.spots.len(), "item")),
        (best.score <= 0.0).then(|| "unlikely".into()),
        (!best.reasons.is_empty()).then(|| format!("by {}", best.reasons.join(", "))),
        (rivals > 0).then(|| counted(rivals, "rival")),
    ];
    traits.into_iter().flatten().collect::<Vec<_>>().join("  ·  ")
}

fn blocks(all: &[RecoveredBlock]) -> String {
    let full = all.iter().filter(|block| block.is_full).count();
    format!("{}  ·  {full} complete", counted(all.len(), "block"))
}
