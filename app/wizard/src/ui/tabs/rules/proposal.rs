//! A change that the learner proposes to a rule written by hand.

use egui::text::{LayoutJob, TextFormat};
use egui::{Color32, Label, Ui};
use similar::{ChangeTag, TextDiff};
use wrapsmith_engine::Proposal;

use crate::state::Command;
use crate::theme;
use crate::ui::{Commands, widgets};

pub fn show(ui: &mut Ui, proposal: &Proposal, out: &mut Commands) {
    let Proposal { field, current, proposed } = proposal;
    widgets::card(ui, theme::panel(), |ui| {
        widgets::wrapped(
            ui,
            widgets::bold(format!("Your clicks suggest another rule for {}", field.name())),
        );
        let diff = TextDiff::from_words(current.as_deref().unwrap_or_default(), proposed.as_str());
        ui.add(Label::new(side(&diff, "− ", ChangeTag::Delete, theme::error())).wrap());
        ui.add(Label::new(side(&diff, "+ ", ChangeTag::Insert, theme::good())).wrap());
        ui.horizontal(|ui| {
            if ui.add(widgets::primary("Accept")).clicked() {
                out.push(Command::Accept(proposal.clone()));
            }
            if ui.button("Keep mine").clicked() {
                out.push(Command::Decline(proposal.clone()));
            }
        });
    });
}

/// One line of the diff, with the words that only it has picked out.
fn side(diff: &TextDiff<'_, '_, str>, sign: &str, own: ChangeTag, colour: Color32) -> LayoutJob {
    let plain = TextFormat::simple(theme::code(), colour);
    let mut job = LayoutJob::single_section(sign.into(), plain.clone());
    for change in
        diff.iter_all_changes().filter(|change| [own, ChangeTag::Equal].contains(&change.tag()))
    {
        let background =
            if change.tag() == own { colour.gamma_multiply(0.15) } else { Color32::TRANSPARENT };
        job.append(change.value(), 0.0, TextFormat { background, ..plain.clone() });
    }
    job
}
