//! The kinds of page that a run goes through, as a tree, and the bar that leads back up it.

use egui::accesskit::Role;
use egui::{Align, Label, Layout, RichText, Sense, Ui, UiBuilder, WidgetInfo, vec2};
use wrapsmith_engine::{FollowId, Way};

use super::{Commands, widgets};
use crate::state::{Command, Navigation, State, Stop};
use crate::{theme, words};

/// A line of the tree.
struct Entry<'a> {
    depth: usize,
    /// The word of the script that it stands for.
    word: &'a str,
    name: RichText,
    /// Shown under the pointer.
    rule: &'a str,
    count: Option<usize>,
    is_current: bool,
    /// What a click shows.
    sample: Option<usize>,
    /// The name of the button that removes it, and what that does.
    removal: Option<(String, Navigation)>,
}

pub fn show(ui: &mut Ui, state: &State, out: &mut Commands) {
    widgets::section_title(ui, "Pages");
    ui.add_space(4.0);
    for stop in state.route() {
        line(ui, page(&stop, state), out);
        if stop.follow.is_none() {
            parameters(state).for_each(|entry| line(ui, entry, out));
        }
        next(&stop, state).into_iter().for_each(|entry| line(ui, entry, out));
    }
    ui.add_space(6.0);
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing = vec2(4.0, 4.0);
        let mut offer = |name, help, navigation: Navigation| {
            if ui.button(RichText::new(name).size(12.0)).on_hover_text(help).clicked() {
                out.push(navigation.into());
            }
        };
        if state.script().next_span(state.followed()).is_none() {
            offer("+ Next page", "Go through all the pages of this list", Navigation::AwaitNext);
        }
        offer("+ Follow a link", "Take more from the page behind it", Navigation::AwaitFollow);
        if !state.script().start_parts().is_empty() {
            let help = "Let each run choose a part of the start address";
            offer("+ Parameter", help, Navigation::AskParameter);
        }
    });
}

fn page<'a>(stop: &Stop, state: &'a State) -> Entry<'a> {
    let (kind, script) = (stop.follow.as_ref(), state.script());
    let name = state.page_name(kind);
    let from_here = kind.filter(|id| state.page_before(id).as_ref() == state.followed());
    Entry {
        depth: stop.depth,
        word: if kind.is_some() { "follow" } else { "" },
        rule: kind.map_or(script.start_template(), |id| script.follow_rule(id)).unwrap_or_default(),
        count: from_here.map(|id| state.link_count(&Way::Follow(id.clone()))),
        is_current: kind == state.followed(),
        sample: state.sample_of(kind),
        removal: kind
            .map(|id| (format!("Remove the {name}"), Navigation::RemoveFollow(id.clone()))),
        name: widgets::bold(name),
    }
}

fn next<'a>(stop: &Stop, state: &'a State) -> Option<Entry<'a>> {
    let kind = stop.follow.as_ref();
    Some(Entry {
        depth: stop.depth + 1,
        word: "next",
        rule: &state.script().source()[state.script().next_span(kind)?],
        name: "to the last page".into(),
        count: None,
        is_current: false,
        sample: state.sample_of(kind),
        removal: Some(("Remove next".into(), Navigation::RemoveNext(stop.follow.clone()))),
    })
}

fn parameters(state: &State) -> impl Iterator<Item = Entry<'_>> {
    state.script().params().iter().map(|param| {
        let name = &param.name;
        Entry {
            depth: 1,
            word: "param",
            name: param.default.as_ref().map_or(name.clone(), |it| format!("{name} = {it}")).into(),
            rule: state.script().start_template().unwrap_or_default(),
            count: None,
            is_current: false,
            sample: None,
            removal: Some((format!("Remove {name}"), Navigation::RemoveParameter(name.clone()))),
        }
    })
}

fn line(ui: &mut Ui, entry: Entry<'_>, out: &mut Commands) {
    let (rect, row) = ui.allocate_exact_size(vec2(ui.available_width(), 27.0), Sense::click());
    row.widget_info(|| WidgetInfo::labeled(Role::TreeItem, true, entry.name.text()));
    if entry.is_current || (entry.sample.is_some() && row.hovered()) {
        ui.painter().rect_filled(rect, 6.0, theme::hover());
    }
    if row.clicked() {
        out.extend(entry.sample.map(Command::ShowSample));
    }
    if !entry.rule.is_empty() {
        row.on_hover_text(widgets::code(words::shortened(entry.rule, 300)));
    }
    let inside = UiBuilder::new().max_rect(rect).layout(Layout::right_to_left(Align::Center));
    contents(&mut ui.new_child(inside), entry, out);
}

fn contents(ui: &mut Ui, entry: Entry<'_>, out: &mut Commands) {
    ui.spacing_mut().button_padding.x = 7.0;
    ui.spacing_mut().item_spacing.x = 5.0;
    if let Some((action, removal)) = entry.removal {
        let cross = ui.add(widgets::quiet(widgets::muted("×")));
        if cross.accessible_name(&action).on_hover_text(action).clicked() {
            out.push(removal.into());
        }
    }
    if let Some(count) = entry.count {
        let colour = if count == 0 { theme::error() } else { theme::muted() };
        ui.label(RichText::new(count.to_string()).size(12.0).color(colour));
    }
    ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
        ui.add_space(8.0 + 12.0 * entry.depth as f32);
        if !entry.word.is_empty() {
            ui.label(widgets::code(entry.word).color(theme::accent()));
        }
        ui.add(Label::new(entry.name).truncate());
    });
}

/// Above a followed page: what it is, and the way back.
pub fn way_back(ui: &mut Ui, follow: &FollowId, state: &State, out: &mut Commands) {
    ui.horizontal(|ui| {
        let before = state.page_before(follow);
        if let Some(sample) = state.sample_of(before.as_ref()) {
            let name = match before {
                None if !state.gives_list(&follow.block) => "list".into(),
                _ => state.page_name(before.as_ref()),
            };
            if ui.add(widgets::primary(&format!("← Back to the {name}"))).clicked() {
                out.push(Command::ShowSample(sample));
            }
        }
        let record = state.fields.record.name();
        let text = match state.gives_list(&follow.block) {
            true => "One of the linked lists. What you click here is read on each of them.".into(),
            false => {
                format!("The page of one {record}. What you click here is added to each {record}.")
            }
        };
        ui.add(Label::new(RichText::new(text).color(theme::accent())).truncate());
    });
}
