//! Finding text in the script.

use egui::{Align, Color32, Key, Layout, Modifiers, TextEdit, Ui, vec2};
use wrapsmith_script::Span;

use super::editor;
use crate::analysis::occurrences;
use crate::theme;
use crate::ui::widgets;

#[derive(Default)]
pub struct Find {
    is_open: bool,
    words: String,
    found: Vec<Span>,
    current: usize,
}

impl Find {
    /// Returns the place to go to, if that has changed.
    pub fn show(&mut self, ui: &mut Ui, text: &str, is_asked: bool) -> Option<Span> {
        self.is_open |= is_asked;
        self.found.clear();
        // The row is there even when it is empty, so that the editor keeps its identity.
        let moved = ui.scope(|ui| self.is_open.then(|| self.bar(ui, text, is_asked))).inner?;
        self.found.get(self.current).filter(|_| moved).cloned()
    }

    fn bar(&mut self, ui: &mut Ui, text: &str, is_asked: bool) -> bool {
        let row = |ui: &mut Ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            let mut button = |sign, name| {
                ui.add(widgets::quiet(sign)).accessible_name(name).on_hover_text(name).clicked()
            };
            let (close, next, previous) =
                (button("×", "Close"), button("↓", "Next match"), button("↑", "Previous match"));
            let count = occurrences(text, &self.words).count();
            ui.label(widgets::muted(format!("{} of {count}", count.min(self.current + 1))));
            let edit = TextEdit::singleline(&mut self.words)
                .hint_text("Find")
                .margin(vec2(8.0, 5.0))
                .return_key(None);
            let edit =
                ui.add(edit.desired_width(f32::INFINITY)).accessible_name("Find in the script");
            let (shift, escape) = ui.input(|it| (it.modifiers.shift, it.key_pressed(Key::Escape)));
            // With Escape in the same frame the editor has the keyboard, and must not get this Enter.
            let enter = (edit.has_focus() || edit.lost_focus())
                && ui.input_mut(|input| input.consume_key(Modifiers::NONE, Key::Enter));
            if is_asked {
                edit.request_focus();
            } else if close || (escape && edit.lost_focus()) {
                self.is_open = false;
                ui.memory_mut(|memory| memory.request_focus(editor::id()));
            }
            self.found = occurrences(text, &self.words).collect();
            let count = self.found.len().max(1);
            let step =
                if previous || (enter && shift) { count - 1 } else { usize::from(next || enter) };
            self.current = if edit.changed() { 0 } else { (self.current + step) % count };
            edit.changed() || next || previous || enter
        };
        ui.horizontal(|ui| ui.with_layout(Layout::right_to_left(Align::Center), row).inner).inner
    }

    pub fn grounds(&self) -> Vec<(Span, Color32)> {
        let ground = |index| if index == self.current { theme::highlight() } else { theme::line() };
        self.found.iter().enumerate().map(|(index, span)| (span.clone(), ground(index))).collect()
    }
}
