//! The text of the script. The rule at the cursor is the one that the other panels show.

use egui::text::{CCursor, CCursorRange};
use egui::text_edit::TextEditOutput;
use egui::{Align, Color32, Context, EventFilter, Frame, Id, Key, Margin, Modifiers, ScrollArea};
use egui::{TextBuffer, TextEdit, Ui};
use wrapsmith_schema::FieldPath;
use wrapsmith_script::{Diagnostic, Script, Span};

use super::completion::Completion;
use super::find::Find;
use super::margins;
use crate::state::{Command, Inspect, State};
use crate::theme;
use crate::ui::Commands;
use crate::ui::colouring::{Language, coloured, shade};

#[derive(Default)]
pub struct Editor {
    completion: Completion,
    find: Find,
    /// In bytes, while the editor has the keyboard.
    cursor: Option<usize>,
    /// Whether the cursor has moved since its rule was last looked up, which takes a valid script.
    has_strayed: bool,
    /// The field whose rule was last scrolled to.
    revealed: Option<FieldPath>,
}

pub fn id() -> Id {
    Id::unique("script")
}

impl Editor {
    pub fn show(
        &mut self,
        ui: &mut Ui,
        state: &State,
        fault: Option<&Diagnostic>,
        is_find: bool,
        out: &mut Commands,
    ) {
        let mut text = state.script_text().to_owned();
        let found = self.find.show(ui, &text, is_find);
        let is_asked = self.cursor.is_some()
            && ui.input_mut(|input| input.consume_key(Modifiers::COMMAND, Key::Space));
        self.completion.take_keys(ui, &mut text);
        let mut grounds = self.find.grounds();
        grounds.extend(current_part(state).map(|span| (span, theme::highlight())));
        // A completion has moved what they lie under.
        grounds.retain(|_| text == state.script_text());
        ScrollArea::vertical().id_salt("rules").auto_shrink(false).show(ui, |ui| {
            let ground = ui.painter().add(egui::Shape::Noop);
            let output = self.text_box(ui, &mut text, &grounds);
            let script = Some(state.script()).filter(|script| script.source() == text);
            let (sheet, is_typed) =
                (margins::Sheet::new(&output, &text), output.response.changed());
            ui.painter().set(ground, sheet.grounds(state, script, fault));
            sheet.show(ui, state, script, fault, out);

            let linked = state.linked_field();
            let is_new = std::mem::replace(&mut self.revealed, linked.cloned()).as_ref() != linked;
            let rule = script.zip(linked).and_then(|(script, field)| script.span(field));
            let rule = rule.filter(|_| is_new && !output.response.has_focus());
            if let Some(span) = found.clone().or(rule.clone()) {
                ui.scroll_to_rect(sheet.rect_at(span.start), Some(Align::Center));
                // Typing goes on at the end of the rule.
                let is_at_end = found.is_none() && !text[span.clone()].ends_with('}');
                set_cursor(ui, &text, if is_at_end { span.end } else { span.start });
            }

            let cursor = output.cursor_range.filter(|_| output.response.has_focus());
            let cursor = cursor.map(|range| byte_of(&text, range.primary));
            let has_moved = std::mem::replace(&mut self.cursor, cursor) != cursor;
            if let Some(cursor) = cursor.filter(|_| is_typed || is_asked) {
                self.completion.offer(state.completions(&text, cursor), &text, is_asked);
            }
            if let Some(word) = self.completion.word() {
                self.completion.show(ui, sheet.rect_at(word));
            }
            if has_moved && !is_typed && !is_asked {
                self.completion.close();
            }
            let Some(cursor) = cursor else { return };
            if is_typed && ui.input(|input| input.key_pressed(Key::Enter)) {
                keep_indent(ui, &mut text, cursor);
            }
            self.has_strayed |= has_moved;
            if let Some(script) = script.filter(|_| self.has_strayed) {
                self.has_strayed = false;
                let field = field_at(script, cursor).filter(|field| Some(field) != linked);
                out.extend(field.map(|field| Inspect::ShowRule(field).into()));
            }
        });
        if text != state.script_text() {
            out.push(Command::EditScript(text));
        }
    }

    fn text_box(
        &self,
        ui: &mut Ui,
        text: &mut String,
        grounds: &[(Span, Color32)],
    ) -> TextEditOutput {
        let before = text.clone();
        let mut layouter = |ui: &Ui, text: &dyn TextBuffer, width: f32| {
            let mut job = coloured(ui.ctx(), Language::Script, text.as_str());
            for (span, ground) in grounds.iter().filter(|_| text.as_str() == before) {
                shade(&mut job, span.clone(), *ground);
            }
            job.wrap.max_width = width;
            for section in &mut job.sections {
                (section.format.line_height, section.format.valign) = (Some(18.0), Align::Center);
                section.wrap_indent = 44.0;
            }
            ui.fonts_mut(|fonts| fonts.layout_job(job))
        };
        let margin = Margin { left: margins::LEFT, right: margins::RIGHT, top: 2, bottom: 2 };
        let escape = self.completion.word().is_some();
        let output = TextEdit::multiline(text)
            .id(id())
            .code_editor()
            .event_filter(EventFilter {
                tab: true,
                horizontal_arrows: true,
                vertical_arrows: true,
                escape,
            })
            .frame(Frame::new().inner_margin(margin))
            .desired_width(f32::INFINITY)
            .min_size(ui.available_size())
            .layouter(&mut layouter)
            .show(ui);
        output.response.response.clone().accessible_name("Script");
        output
    }
}

/// What the debugger's step ran or, for an empty result, what is to blame.
fn current_part(state: &State) -> Option<Span> {
    let debugger = state.analysis.debugger.as_ref()?;
    let step = Some(&debugger.steps()[state.step?])
        .filter(|_| debugger.script().source() == state.script_text())?;
    match state.inspection.diagnosis.as_ref().and_then(|it| it.causes.first()) {
        Some(cause) => Some(cause.span.clone()),
        None => (!step.is_result()).then(|| step.span.clone()),
    }
}

/// The field of the rule at a byte. Of a block only the head counts.
pub fn field_at(script: &Script, byte: usize) -> Option<FieldPath> {
    let source = script.source();
    script.fields().into_iter().rev().find(|field| {
        script.span(field).is_some_and(|span| {
            let head = lines_of(source, &span);
            let is_own_line = source[head.start..span.start].trim().is_empty();
            (if is_own_line { head.start } else { span.start }..=head.end).contains(&byte)
        })
    })
}

/// The whole lines of a rule, or the first line of a block.
pub fn lines_of(source: &str, span: &Span) -> Span {
    let last = if source[span.clone()].ends_with('}') { span.start } else { span.end };
    let start = source[..span.start].rfind('\n').map_or(0, |at| at + 1);
    start..source[last..].find('\n').map_or(source.len(), |at| last + at)
}

/// After a line break, the indent of the line before, and more after a `{`.
fn keep_indent(context: &Context, text: &mut String, cursor: usize) {
    let Some(line) = text[..cursor].strip_suffix('\n').and_then(|it| it.rsplit('\n').next()) else {
        return;
    };
    let deeper = if line.trim_end().ends_with('{') { "  " } else { "" };
    let indent =
        line[..line.len() - line.trim_start_matches([' ', '\t']).len()].to_owned() + deeper;
    text.insert_str(cursor, &indent);
    set_cursor(context, text, cursor + indent.len());
}

fn byte_of(text: &str, cursor: CCursor) -> usize {
    text.char_indices().nth(cursor.index.0).map_or(text.len(), |(byte, _)| byte)
}

pub fn cursor_at(text: &str, byte: usize) -> CCursor {
    CCursor::new(text[..text.floor_char_boundary(byte)].chars().count())
}

pub fn set_cursor(context: &Context, text: &str, byte: usize) {
    let mut state = TextEdit::load_state(context, id()).unwrap_or_default();
    state.cursor.set_char_range(Some(CCursorRange::one(cursor_at(text, byte))));
    state.store(context, id());
}
