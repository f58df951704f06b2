//! Above a page that the wrapper does not fit: why not, and what can be done.

use egui::{Align, Button, Layout, Panel, RichText, Ui};
use wrapsmith_engine::Finding;

use crate::state::{RepairCommand, State};
use crate::ui::{Commands, frame, widgets};
use crate::{theme, words};

const MOST_FIELDS: usize = 5;

pub fn show(ui: &mut Ui, state: &State, out: &mut Commands) {
    let Some(misfit) = state.misfit() else { return };
    Panel::top("misfit").frame(frame(theme::tint(theme::warning()), 16, 12)).show(ui, |ui| {
        let title = RichText::new("The wrapper does not fit this page");
        ui.label(title.font(theme::bold(15.0)).color(theme::warning()));
        findings(ui, &misfit.findings);
        ui.add_space(2.0);
        ui.horizontal(|ui| {
            let repair = ui.add_enabled(!misfit.is_wall(), widgets::primary("Repair…"));
            if repair.on_disabled_hover_text("The site did not serve the page itself.").clicked() {
                out.push(RepairCommand::Start.into());
            }
            let approve = ui
                .add_enabled(misfit.is_approvable, Button::new("Approve this page"))
                .on_hover_text("The output is right. The check learns from this page.")
                .on_disabled_hover_text("The output is not valid against the DTD.");
            if approve.clicked() {
                out.push(RepairCommand::Approve.into());
            }
        });
    });
}

/// The first finding about each field stands for the rest, which may be one for every record.
pub(super) fn findings(ui: &mut Ui, findings: &[Finding]) {
    let mut firsts: Vec<(&Finding, usize)> = Vec::new();
    for finding in findings {
        match firsts.iter_mut().find(|(first, _)| first.field() == finding.field()) {
            Some((_, others)) => *others += 1,
            None => firsts.push((finding, 0)),
        }
    }
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 3.0;
        for &(finding, others) in firsts.iter().take(MOST_FIELDS) {
            let more = if others > 0 { format!(" (and {others} more)") } else { String::new() };
            ui.with_layout(Layout::left_to_right(Align::Min), |ui| {
                ui.label(widgets::muted("•"));
                widgets::wrapped(
                    ui,
                    format!("{}{more}", words::shortened(&finding.to_string(), 240)),
                );
            });
        }
        if firsts.len() > MOST_FIELDS {
            let rest = words::counted(firsts.len() - MOST_FIELDS, "more field");
            ui.label(widgets::muted(format!("and {rest}")));
        }
    });
}
