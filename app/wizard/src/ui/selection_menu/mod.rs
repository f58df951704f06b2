//! What can be done with a click that no field was waiting for. It opens beside the click.

mod keys;
mod link;

use egui::containers::menu::MenuButton;
use egui::{Align, Align2, Area, Button, Context, Frame, Id, Layout, Margin, Order, Popup, Rect};
use egui::{ScrollArea, TextEdit, Ui, vec2};
use wrapsmith_page::Node;
use wrapsmith_schema::FieldPath;
use wrapsmith_script::{Event, start_tag};

use super::{Commands, widgets};
use crate::state::{Command, Inspect, Selection, State, Take, Typing};
use crate::typed::Slot;
use crate::{fields, paths, places, theme, words};

const WIDTH: f32 = 280.0;

pub fn show(context: &Context, page: Rect, state: &State, out: &mut Commands) {
    let Some(selection) = state.selection.as_ref().filter(|_| state.dialog.is_none()) else {
        return;
    };
    let is_typing = context.text_edit_focused() && !context.memory(|it| it.has_focus(name_box()));
    if state.text_in(Slot::ValueName).is_empty() && !is_typing && !Popup::is_any_open(context) {
        keys::take(context, selection, state, out);
    }
    let (pivot, at) = match selection.at.map(|[x, y]| page.lerp_inside(vec2(x, y))) {
        Some(at) if at.y < page.center().y => (Align2::LEFT_TOP, at + vec2(-20.0, 18.0)),
        Some(at) => (Align2::LEFT_BOTTOM, at + vec2(-20.0, -18.0)),
        None => (Align2::RIGHT_BOTTOM, page.right_bottom() + vec2(-24.0, -12.0)),
    };
    let area = Area::new(Id::unique("selection")).order(Order::Middle);
    area.pivot(pivot).fixed_pos(at).constrain_to(page).show(context, |ui| {
        let frame = Frame::popup(ui.style()).stroke((1.5, theme::accent()));
        frame.inner_margin(Margin::same(12)).show(ui, |ui| {
            ui.set_width(WIDTH);
            // It may need more room than it did for the last selection.
            ui.set_max_height(page.height());
            value(ui, selection, state, out);
            covered(ui, selection, state, out);
            verdicts(ui, selection, state, out);
            link::show(ui, selection, state, out);
            if selection.take.is_some() {
                ui.separator();
                existing_fields(ui, state, out);
                new_field(ui, state, out);
            }
            footer(ui, selection, state, out);
        });
    });
}

fn new_field(ui: &mut Ui, state: &State, out: &mut Commands) {
    let name = state.text_in(Slot::ValueName).trim();
    ui.horizontal(|ui| {
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            let verb = if state.field_named(name).is_some() { "Use" } else { "Add" };
            let add = ui.add_enabled(!name.is_empty(), widgets::primary(verb));
            let edit = widgets::slot_box(Slot::ValueName, state, out, |name| {
                let edit = TextEdit::singleline(name).id(name_box()).hint_text("Name a new field");
                ui.add(edit.margin(Margin::symmetric(8, 5)).desired_width(f32::INFINITY))
                    .accessible_name("Name a new field")
            });
            if add.clicked() || widgets::entered(&edit) {
                out.push(Typing::Apply(Slot::ValueName).into());
            } else if ui.memory(|memory| memory.focused().is_none()) {
                edit.request_focus();
            }
        });
    });
    let mut repeats = state.typed.repeats;
    if !name.is_empty()
        && widgets::checkbox(ui, &mut repeats, "A record can have several").changed()
    {
        out.push(Typing::Repeats(repeats).into());
    }
}

fn name_box() -> Id {
    Id::unique("name of a new field")
}

fn value(ui: &mut Ui, selection: &Selection, state: &State, out: &mut Commands) {
    let Some(node) = state.node(selection.spot.node) else { return };
    match selection.take {
        Some(_) => {
            widgets::wrapped(ui, widgets::bold(words::quoted(&selection.value(node.page()))))
        }
        None => widgets::wrapped(ui, widgets::muted("There is no text, link or picture here.")),
    };
    let (offered, attributes) = (Take::offered(node), attributes_near(node));
    if offered.len() < 2 && attributes.is_empty() {
        return;
    }
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        if let Some(take) = selection.take {
            let choices = offered.into_iter().map(|take| (take, take.name()));
            out.extend(widgets::segments(ui, take, choices).map(Command::SetTake));
        }
        if !attributes.is_empty() {
            let button = Button::selectable(
                selection.take == Some(Take::Attribute),
                widgets::muted("Attribute…"),
            );
            MenuButton::from_button(button).ui(ui, |ui| attribute_menu(ui, node, attributes, out));
        }
    });
}

/// Those of the node and of the nearest elements around it, where ids and ratings often stand.
fn attributes_near(node: Node<'_>) -> Vec<Node<'_>> {
    let attributes = places::shown(node).self_and_ancestors().take(4).flat_map(Node::attributes);
    attributes.filter(|it| it.name() != "style" && !it.value().trim().is_empty()).take(40).collect()
}

fn attribute_menu(ui: &mut Ui, node: Node<'_>, attributes: Vec<Node<'_>>, out: &mut Commands) {
    ui.spacing_mut().item_spacing.y = 0.0;
    ScrollArea::vertical().max_height(300.0).show(ui, |ui| {
        for attribute in attributes {
            let text = format!("{} {}", places::shown(attribute).name(), start_tag(attribute, 36));
            if ui.selectable_label(attribute == node, widgets::code(text)).clicked() {
                out.push(Command::Select(attribute.id()));
            }
        }
    });
}

/// What lies under the selection, where the pointer cannot get.
fn covered(ui: &mut Ui, selection: &Selection, state: &State, out: &mut Commands) {
    let nodes = selection.covered.iter().filter_map(|id| state.node(*id));
    for node in nodes.filter(|node| Take::likeliest(*node).is_some()) {
        let text = node.page().text_map().text_of(node.region());
        let name = if text.is_empty() { paths::caption(node) } else { words::quoted(text) };
        if ui.add(Button::new(format!("Underneath: {name}")).truncate()).clicked() {
            out.push(Command::Select(node.id()));
        }
    }
}

/// Buttons that say whether the value and the record under the selection are right.
fn verdicts(ui: &mut Ui, selection: &Selection, state: &State, out: &mut Commands) {
    let is_marked = state.is_marked(selection);
    if selection.steps.is_empty() && !is_marked {
        return;
    }
    ui.horizontal_wrapped(|ui| {
        for index in state.to_judge(selection) {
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
        ui.spacing_mut().item_spacing.x = 0.0;
        ui.spacing_mut().button_padding.x = 5.0;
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
        annotation_menu(ui, selection, state, out);
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            if ui.add(widgets::quiet(widgets::muted("Close"))).clicked() {
                out.push(Command::Cancel);
            }
        });
    });
    let enter = state.awaited().map(|it| format!(" Enter takes it as {}.", fields::name(it)));
    let hint = format!("Arrow keys move.{}", enter.unwrap_or_default());
    widgets::wrapped(ui, widgets::muted(hint).small());
}

fn annotation_menu(ui: &mut Ui, selection: &Selection, state: &State, out: &mut Commands) {
    let is_here = |field: &&FieldPath| state.analysis.count(field).is_some();
    let fields: Vec<_> = state.fields.leaves().map(|row| &row.field.path).filter(is_here).collect();
    if fields.is_empty() || selection.take != Some(Take::Text) {
        return;
    }
    let (button, _) =
        MenuButton::from_button(widgets::quiet(widgets::muted("Label of…"))).ui(ui, |ui| {
            for field in fields {
                let name = fields::name(field);
                if ui.button(name).accessible_name(format!("Label of {name}")).clicked() {
                    out.push(Inspect::Annotate(field.clone()).into());
                }
            }
        });
    button.on_hover_text("Makes this text the annotation of a field");
}
