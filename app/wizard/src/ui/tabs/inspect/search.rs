//! The box that tries a path or finds a text, and its matches.

use egui::text::{LayoutJob, TextFormat};
use egui::{
    Align, Button, FontId, Id, Key, Label, Layout, Modifiers, RichText, ScrollArea, TextEdit, Ui,
    vec2,
};

use crate::analysis::Matches;
use crate::state::{Inspect, State};
use crate::theme;
use crate::ui::tabs::follower::Follower;
use crate::ui::{Commands, widgets};
use crate::words::shortened;

const ROW_HEIGHT: f32 = 22.0;
const ROWS_SHOWN: usize = 6;

#[derive(Default)]
pub struct Search {
    chosen: usize,
    /// Enter was pressed before the matches were known; with Shift, for the part that matched.
    entered: Option<bool>,
    follower: Follower,
}

impl Search {
    pub fn show(&mut self, ui: &mut Ui, state: &State, is_asked: bool, out: &mut Commands) {
        let (id, mut words) = (Id::unique("try"), state.inspection.words.clone());
        if is_asked {
            widgets::select_all(ui, id, &words);
        }
        if ui.memory(|memory| memory.has_focus(id)) {
            self.take_keys(ui, state.matches().map_or(0, |it| it.found.len()));
        }
        let edit =
            TextEdit::singleline(&mut words).id(id).font(theme::code()).margin(vec2(8.0, 6.0));
        let edit = edit.hint_text("Text, XPath, CSS or dotted path").desired_width(f32::INFINITY);
        let edit = ui.add(edit).accessible_name("Text or path to find");
        // No matches will come for an empty box, and its Enter is not meant for the next word.
        self.entered.take_if(|_| words.trim().is_empty());
        if edit.changed() {
            self.chosen = 0;
            out.push(Inspect::Try(words).into());
        }
        let matches = state.matches();
        if let Some((matches, part)) =
            matches.filter(|_| !edit.changed()).and_then(|it| Some((it, self.entered.take()?)))
            && matches.found.get(self.chosen).is_some_and(|it| it.spot.is_some())
        {
            edit.surrender_focus();
            out.push(Inspect::SelectMatch { index: self.chosen, part }.into());
        }
        ui.scope(|ui| matches.into_iter().for_each(|matches| self.matches(ui, matches, out)));
    }

    fn take_keys(&mut self, ui: &mut Ui, count: usize) {
        let presses = |modifiers, key| ui.input_mut(|it| it.count_and_consume_key(modifiers, key));
        let forward = self.chosen + presses(Modifiers::NONE, Key::ArrowDown);
        self.chosen =
            forward.saturating_sub(presses(Modifiers::NONE, Key::ArrowUp)).min(count.max(1) - 1);
        for (modifiers, part) in [(Modifiers::SHIFT, true), (Modifiers::NONE, false)] {
            if presses(modifiers, Key::Enter) > 0 {
                self.entered = Some(part);
            }
        }
    }

    fn matches(&mut self, ui: &mut Ui, matches: &Matches, out: &mut Commands) {
        if let Some(fault) = &matches.fault {
            widgets::wrapped(
                ui,
                RichText::new(format!("No such text, and no path: {fault}")).color(theme::error()),
            );
            return;
        }
        let count = matches.found.len();
        ui.horizontal(|ui| {
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                if let Some(rule) = &matches.rule
                    && ui
                        .add(widgets::quiet(widgets::muted("Copy as a rule")))
                        .on_hover_text(widgets::code(rule))
                        .clicked()
                {
                    ui.copy_text(rule.clone());
                }
                let text = format!(
                    "{count} {} as {}",
                    if count == 1 { "match" } else { "matches" },
                    matches.reading
                );
                ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                    ui.add(Label::new(widgets::bold(text)).truncate())
                });
            });
        });
        let size = vec2(ui.available_width(), ROW_HEIGHT * count.min(ROWS_SHOWN) as f32);
        ui.allocate_ui(size, |ui| self.list(ui, matches, out));
        ui.separator();
    }

    fn list(&mut self, ui: &mut Ui, matches: &Matches, out: &mut Commands) {
        let count = matches.found.len();
        let area = ScrollArea::vertical().id_salt("matches").min_scrolled_height(0.0);
        self.follower.rows(ui, area, (ROW_HEIGHT, count), Some(self.chosen), |ui, index| {
            let font = FontId::proportional(12.5);
            let mut job = LayoutJob::simple_singleline(
                format!("{}  ", index + 1),
                font.clone(),
                theme::muted(),
            );
            let text = &matches.found[index].text;
            job.append(&shortened(text, 120), 0.0, TextFormat::simple(font, theme::ink()));
            let row = Button::selectable(index == self.chosen, job).truncate();
            if ui.add(row.min_size(vec2(ui.available_width(), ROW_HEIGHT))).clicked() {
                self.chosen = index;
                out.push(Inspect::SelectMatch { index, part: false }.into());
            }
        });
    }
}
