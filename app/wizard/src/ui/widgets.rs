//! Small parts that several panels use.

use egui::text::{CCursorRange, LayoutJob};
use egui::{
    Button, Checkbox, Color32, Frame, Id, IntoAtoms, Label, Margin, Panel, RadioButton, Response,
    RichText, ScrollArea, Sense, Stroke, TextEdit, Ui, Widget, WidgetText, vec2,
};

use super::Commands;
use super::colouring::{Language, coloured};
use crate::state::{State, Typing};
use crate::theme;
use crate::typed::Slot;

pub fn bold(text: impl Into<String>) -> RichText {
    RichText::new(text).font(theme::bold(13.0))
}

pub fn muted(text: impl Into<String>) -> RichText {
    RichText::new(text).color(theme::muted())
}

pub fn code(text: impl Into<String>) -> RichText {
    RichText::new(text).font(theme::code())
}

pub fn section_title(ui: &mut Ui, title: &str) {
    ui.label(muted(title.to_uppercase()).font(theme::bold(11.0)).extra_letter_spacing(0.8));
}

pub fn primary(text: &str) -> Button<'_> {
    Button::new(bold(text).color(theme::on_accent())).fill(theme::accent()).stroke(Stroke::NONE)
}

/// A button that has a frame only under the pointer.
pub fn quiet<'a>(text: impl Into<RichText>) -> Button<'a> {
    Button::new(text.into()).frame_when_inactive(false)
}

pub fn tinted<'a>(text: impl Into<String>, colour: Color32) -> Button<'a> {
    Button::new(RichText::new(text).color(colour)).fill(theme::tint(colour)).stroke(Stroke::NONE)
}

/// A checkbox or a radio button. While it is off its border is all that shows, so that is stronger than a button's.
pub fn tick(ui: &mut Ui, widget: impl Widget) -> Response {
    let usual = ui.style().clone();
    let widgets = &mut ui.visuals_mut().widgets;
    for look in [&mut widgets.inactive, &mut widgets.hovered, &mut widgets.active] {
        look.bg_stroke = Stroke::new(1.0, theme::faint());
    }
    let response = ui.add(widget);
    ui.set_style(usual);
    response
}

pub fn checkbox<'a>(ui: &mut Ui, is_on: &'a mut bool, text: impl IntoAtoms<'a>) -> Response {
    tick(ui, Checkbox::new(is_on, text))
}

/// A radio button that makes `current` the `choice`.
pub fn radio<T: PartialEq>(ui: &mut Ui, current: &mut T, choice: T, text: impl Into<String>) {
    if tick(ui, RadioButton::new(*current == choice, text.into())).clicked() {
        *current = choice;
    }
}

pub fn wrapped(ui: &mut Ui, text: impl Into<RichText>) -> Response {
    ui.add(Label::new(text.into()).wrap())
}

/// A rule in its colours.
pub fn rule(ui: &mut Ui, rule: &str) {
    wrapped_code(ui, coloured(ui.ctx(), Language::Script, rule));
}

/// A path has few spaces, so it wraps at any character.
pub fn wrapped_code(ui: &mut Ui, mut job: LayoutJob) {
    (job.wrap.max_width, job.wrap.break_anywhere) = (ui.available_width(), true);
    ui.label(ui.fonts_mut(|fonts| fonts.layout_job(job)));
}

pub fn swatch(ui: &mut Ui, colour: Color32) {
    let (rect, _) = ui.allocate_exact_size(vec2(10.0, 10.0), Sense::hover());
    ui.painter().rect_filled(rect, 3.0, colour);
}

/// A small × that does what `action` says.
pub fn cross(ui: &mut Ui, action: &str) -> Response {
    ui.spacing_mut().button_padding.x = 7.0;
    ui.add(quiet(muted("×"))).accessible_name(action).on_hover_text(action)
}

pub fn menu_spacing(ui: &mut Ui) {
    ui.set_min_width(250.0);
    let spacing = ui.spacing_mut();
    (spacing.item_spacing.y, spacing.button_padding.x, spacing.interact_size.y) = (1.0, 6.0, 24.0);
}

/// A line of a menu, with a tick if it `is_on`.
pub fn menu_item<'a>(text: impl Into<WidgetText>, is_on: Option<bool>) -> Button<'a> {
    let colour = if is_on == Some(true) { theme::accent() } else { Color32::TRANSPARENT };
    Button::new((RichText::new("✓").color(colour), text.into()))
}

/// A box across the panel.
pub fn card(ui: &mut Ui, fill: Color32, contents: impl FnOnce(&mut Ui)) {
    let frame = Frame::new().fill(fill).stroke(Stroke::new(1.0, theme::line())).corner_radius(8);
    frame.inner_margin(Margin::same(10)).show(ui, |ui| {
        ui.set_width(ui.available_width());
        contents(ui);
    });
}

/// A panel at the foot of another, as high as its contents and a little apart from what scrolls above it.
pub fn foot(name: &'static str) -> Panel {
    let frame = Frame::new().inner_margin(Margin { top: 6, ..Margin::ZERO });
    Panel::bottom(name).frame(frame).show_separator_line(false).resizable(false).min_size(0.0)
}

/// A panel at the bottom that is as high as its contents, and scrolls if they need over `most`.
pub fn footer(ui: &mut Ui, name: &'static str, most: f32, contents: impl FnOnce(&mut Ui)) {
    foot(name).show(ui, |ui| {
        ScrollArea::vertical().max_height(most).min_scrolled_height(most).show(ui, contents)
    });
}

/// A row of choices. Returns the one that was clicked, unless it is the `current` one.
pub fn segments<T: Copy + PartialEq>(
    ui: &mut Ui,
    current: T,
    choices: impl IntoIterator<Item = (T, &'static str)>,
) -> Option<T> {
    let row = ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing = vec2(2.0, 2.0);
        self::choices(ui, current, choices)
    });
    row.inner
}

/// As [`segments`], within a row that holds more.
pub fn choices<T: Copy + PartialEq>(
    ui: &mut Ui,
    current: T,
    choices: impl IntoIterator<Item = (T, &'static str)>,
) -> Option<T> {
    let mut chosen = None;
    for (choice, name) in choices {
        let colour = if choice == current { theme::accent() } else { theme::muted() };
        if ui.selectable_label(choice == current, RichText::new(name).color(colour)).clicked() {
            chosen = Some(choice);
        }
    }
    chosen.filter(|choice| *choice != current)
}

/// What a panel says while it has nothing to show.
pub fn placeholder(ui: &mut Ui, text: &str) {
    ui.add_space(48.0);
    ui.vertical_centered(|ui| wrapped(ui, muted(text)));
}

/// A text box whose text the state keeps until it is applied. `add` shows the box over the text.
pub fn slot_box(
    slot: Slot,
    state: &State,
    out: &mut Commands,
    add: impl FnOnce(&mut String) -> Response,
) -> Response {
    let mut text = state.text_in(slot).to_owned();
    let response = add(&mut text);
    if text != state.text_in(slot) {
        out.push(Typing::Set(slot, text).into());
    }
    response
}

/// Whether Enter has just ended the editing of this text box.
pub fn entered(response: &Response) -> bool {
    response.lost_focus() && response.ctx.input(|input| input.key_pressed(egui::Key::Enter))
}

/// Gives a text box the keyboard, with all its text selected.
pub fn select_all(ui: &Ui, id: Id, text: &str) {
    let mut editing = TextEdit::load_state(ui.ctx(), id).unwrap_or_default();
    editing.cursor.set_char_range(Some(CCursorRange::select_all_str(text)));
    TextEdit::store_state(ui.ctx(), id, editing);
    ui.memory_mut(|memory| memory.request_focus(id));
}
