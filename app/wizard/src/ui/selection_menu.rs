//! What can be done with a click that no field was waiting for. It opens beside the click.

use egui::{
    Align, Align2, Area, Context, Frame, Id, Layout, Margin, Order, Rect, ScrollArea, TextEdit, Ui,
    vec2,
};
use wrapsmith_script::Event;

use super::{Commands, link_menu, widgets};
use crate::state::{Command, Selection, State, Take};
use crate::{fields, theme, words};

const WIDTH: f32 = 280.0;

#[derive(Default)]
pub struct SelectionMenu {
    new_name: String,
    repeats: bool,
    /// The selection that the menu was last shown for.
    shown_for: Option<u64>,
}

impl SelectionMenu {
    pub fn show(&mut self, context: &Context, page: Rect, state: &State, out: &mut Commands) {
        let Some(selection) = state.selection.as_ref().filter(|_| state.dialog.is_none()) else {
            return;
        };
        let is_new = self.shown_for.replace(selection.serial) != Some(selection.serial);
        if is_new {
            (self.new_name, self.repeats) = (String::new(), false);
        }
        let (pivot, at) = match selection.at.map(|[x, y]| page.lerp_inside(vec2(x, y))) {
            Some(at) if at.y < page.center().y => (Align2::LEFT_TOP, at + vec2(-20.0, 18.0)),
            Some(at) => (Align2::LEFT_BOTTOM, at + vec2(-20.0, -18.0)),
            None => (Align2::LEFT_BOTTOM, page.left_bottom() + vec2(12.0, -12.0)),
        };
        let area = Area::new(Id::unique(("selection", selection.serial))).order(Order::Middle);
        area.pivot(pivot).fixed_pos(at).constrain_to(page).show(context, |ui| {
            let frame = Frame::popup(ui.style()).stroke((1.5, theme::accent()));
            frame.inner_margin(Margin::same(12)).show(ui, |ui| {
                ui.set_width(WIDTH);
                value(ui, selection, state, out);
                verdicts(ui, selection, state, out);
                link_menu::show(ui, selection, state, out);
                if selection.take.is_some() {
                    ui.separator();
                    existing_fields(ui, state, out);
                    self.new_field(ui, out);
                }
                footer(ui, selection, state, out);
            });
        });
    }

    fn new_field(&mut self, ui: &mut Ui, out: &mut Commands) {
        ui.horizontal(|ui| {
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                let add = ui.add_enabled(!self.new_name.trim().is_empty(), widgets::primary("Add"));
                let edit = TextEdit::singleline(&mut self.new_name)
                    .hint_text("Name a new field")
                    .margin(Margin::symmetric(8, 5));
                let edit =
                    ui.add(edit.desired_width(f32::INFINITY)).accessible_name("Name a new field");
                if (add.clicked() || widgets::entered(&edit)) && !self.new_name.trim().is_empty() {
                    out.push(Command::AddField {
                        name: self.new_name.clone(),
                        repeats: self.repeats,
                    });
                } else if ui.memory(|memory| memory.focused().is_none()) {
                    edit.request_focus();
                }
            });
        });
        if !self.new_name.is_empty() {
            ui.checkbox(&mut self.repeats, "A record can have several");
        }
    }
}

fn value(ui: &mut Ui, selection: &Selection, state: &State, out: &mut Commands) {
    let (Some(node), Some(take)) = (state.node(selection.spot.node), selection.take) else {
        widgets::wrapped(ui, widgets::muted("There is no text, link or picture here."));
        return;
    };
    widgets::wrapped(ui, widgets::bold(words::quoted(&selection.value(node.page()))));
    let offered: Vec<_> =
        Take::ALL.into_iter().filter(|take| take.source(node).is_some()).collect();
    if offered.len() > 1 {
        let choices = offered.into_iter().map(|take| (take, take.name()));
        out.extend(widgets::segments(ui, take, choices).map(Command::SetTake));
    }
}

/// Buttons that say whether the value and the record under the selection are right.
fn verdicts(ui: &mut Ui, selection: &Selection, state: &State, out: &mut Commands) {
    let is_marked = state.is_marked(selection);
    if selection.steps.is_empty() && !is_marked {
        return;
    }
    ui.horizontal_wrapped(|ui| {
        for &index in &selection.steps {
            let step = &state.analysis.trace.steps[index];
            let name = fields::name(&step.field);
            let is_inferred =
                matches!(step.event, Event::Value { .. }) && !state.analysis.is_clicked(index);
            if is_inferred
                && ui.add(widgets::tinted(format!("✓ Right {name}"), theme::good())).clicked()
            {
                out.push(Command::Confirm(index));
            }
            if ui.add(widgets::tinted(format!("✗ Wrong {name}"), theme::error())).clicked() {
                out.push(Command::Reject(index));
            }
        }
        if is_marked && ui.button("Take back my mark").clicked() {
            out.push(Command::Unmark);
        }
    });
}

fn existing_fields(ui: &mut Ui, state: &State, out: &mut Commands) {
    if state.fields.leaves().next().is_none() {
        return;
    }
    widgets::section_title(ui, "Use as");
    ScrollArea::vertical().max_height(130.0).show(ui, |ui| {
        ui.horizontal_wrapped(|ui| {
            for row in state.fields.leaves().filter(|row| state.can_mark(&row.field.path)) {
                let name = fields::name(&row.field.path);
                let button = ui
                    .add(widgets::tinted(name, theme::legible(row.colour)))
                    .accessible_name(format!("Use as {name}"));
                if button.on_hover_text(row.field.path.as_str()).clicked() {
                    out.push(Command::Choose(row.field.path.clone()));
                }
            }
        });
    });
}

fn footer(ui: &mut Ui, selection: &Selection, state: &State, out: &mut Commands) {
    ui.horizontal(|ui| {
        if let Some(wider) = state.page().and_then(|page| selection.wider(page)) {
            let button = ui.add(widgets::quiet(widgets::muted("Select more")));
            if button.on_hover_text("Selects the element around this").clicked() {
                out.push(Command::Select(wider));
            }
        }
        let hide = ui.add(widgets::quiet(widgets::muted("Hide this")));
        if hide.on_hover_text("Takes it out of the view. The wrapper still sees it.").clicked() {
            out.push(Command::HideSelection);
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            if ui.add(widgets::quiet(widgets::muted("Close"))).clicked() {
                out.push(Command::Cancel);
            }
        });
    });
}
