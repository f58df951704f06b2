//! The list of words that can complete the one being typed.

use egui::text::{LayoutJob, TextFormat};
use egui::{Area, Button, FontId, Frame, Key, Modifiers, Order, Rect, Ui, vec2};
use wrapsmith_script::Completions;

use super::editor::{id, set_cursor};
use crate::theme;

const SHOWN: usize = 8;
const WIDTH: f32 = 290.0;

#[derive(Default)]
pub struct Completion {
    offer: Completions,
    /// The text that it is an offer for.
    text: String,
    chosen: usize,
    /// Whether the author has turned to the list, so that Enter takes from it and starts no line.
    is_engaged: bool,
    is_clicked: bool,
}

impl Completion {
    /// Where the word starts, if the list is open.
    pub fn word(&self) -> Option<usize> {
        (!self.offer.choices.is_empty()).then_some(self.offer.span.start)
    }

    pub fn close(&mut self) {
        if !self.is_clicked {
            *self = Self::default();
        }
    }

    /// Unasked, it keeps quiet over `a` or `p`, which are most likely elements, and over a finished word.
    pub fn offer(&mut self, offer: Completions, text: &str, is_asked: bool) {
        let word = &text[offer.span.clone()];
        let is_plain = ["=> ", "$", "('"].iter().any(|it| text[..offer.span.start].ends_with(it));
        let is_finished = matches!(&offer.choices[..], [only] if only.insertion.0 == word);
        *self = match is_asked || ((word.len() > 1 || is_plain) && !is_finished) {
            true => Self { offer, text: text.into(), is_engaged: is_asked, ..Self::default() },
            false => Self::default(),
        };
    }

    /// Before the editor gets the keys.
    pub fn take_keys(&mut self, ui: &mut Ui, text: &mut String) {
        let count = self.offer.choices.len();
        // Letters that come with the key in one frame have made the offer old.
        let is_typing =
            ui.input(|input| input.events.iter().any(|it| matches!(it, egui::Event::Text(_))));
        if count == 0 || is_typing || self.text != *text {
            *self = Self::default();
            return;
        }
        let pressed = |key| ui.input_mut(|input| input.consume_key(Modifiers::NONE, key));
        for (key, step) in [(Key::ArrowDown, 1), (Key::ArrowUp, count - 1)] {
            if pressed(key) {
                (self.chosen, self.is_engaged) = ((self.chosen + step) % count, true);
            }
        }
        if self.is_clicked || pressed(Key::Tab) || (self.is_engaged && pressed(Key::Enter)) {
            let (span, (before, after)) =
                (self.offer.span.clone(), &self.offer.choices[self.chosen].insertion);
            text.replace_range(span.clone(), &format!("{before}{after}"));
            set_cursor(ui, text, span.start + before.len());
            ui.memory_mut(|memory| memory.request_focus(id()));
            *self = Self::default();
        } else if pressed(Key::Escape) {
            self.close();
        }
    }

    pub fn show(&mut self, ui: &Ui, word: Rect) {
        let first = self.chosen.saturating_sub(SHOWN - 1);
        let area = Area::new(id().with("completion")).order(Order::Foreground);
        area.fixed_pos(word.left_bottom() + vec2(-10.0, 2.0)).show(ui.ctx(), |ui| {
            Frame::popup(ui.style()).inner_margin(3).show(ui, |ui| {
                ui.set_width(WIDTH);
                ui.spacing_mut().item_spacing.y = 0.0;
                ui.spacing_mut().interact_size.y = 22.0;
                for (index, choice) in self.offer.choices.iter().enumerate().skip(first).take(SHOWN)
                {
                    let mut job = LayoutJob::simple_singleline(
                        choice.name.clone(),
                        theme::code(),
                        theme::ink(),
                    );
                    let detail = choice
                        .detail
                        .strip_prefix(&choice.name)
                        .map_or(format!("  {}", choice.detail), Into::into);
                    job.append(&detail, 0.0, TextFormat::simple(theme::code(), theme::muted()));
                    let row = Button::selectable(index == self.chosen, job)
                        .truncate()
                        .min_size(vec2(WIDTH, 0.0));
                    // The press takes the keyboard from the editor, and the list would go before the release.
                    if ui.add(row).contains_pointer()
                        && ui.input(|input| input.pointer.primary_pressed())
                    {
                        (self.chosen, self.is_clicked) = (index, true);
                        ui.request_repaint();
                    }
                }
                let hint = egui::RichText::new("  Tab completes").font(FontId::proportional(11.0));
                ui.label(hint.color(theme::muted()));
            });
        });
    }
}
