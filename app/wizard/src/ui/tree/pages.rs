//! The kinds of page that a run goes through, as a tree with their samples, and the bar that leads back up it.

use egui::accesskit::Role;
use egui::{Align, Label, Layout, RichText, Sense, Ui, UiBuilder, WidgetInfo, vec2};
use wrapsmith_engine::{FollowId, Way};

use crate::state::{Command, FileAction, Navigation, State, Stop};
use crate::ui::{Commands, widgets};
use crate::{theme, words};

/// A line of the tree.
#[derive(Default)]
struct Entry<'a> {
    depth: usize,
    /// The word of the script that it stands for.
    word: &'a str,
    name: RichText,
    /// Shown under the pointer.
    rule: String,
    /// Whether the wrapper fits the sample.
    passes: Option<bool>,
    count: Option<usize>,
    is_current: bool,
    /// What a click shows.
    sample: Option<usize>,
    /// The name of the button that removes it, and what that does.
    removal: Option<(String, Command)>,
}

pub fn show(ui: &mut Ui, state: &State, out: &mut Commands) {
    widgets::section_title(ui, "Pages");
    ui.add_space(4.0);
    for stop in state.route() {
        line(ui, page(&stop, state), out);
        samples(&stop, state).into_iter().for_each(|entry| line(ui, entry, out));
        if stop.follow.is_none() {
            parameters(state).for_each(|entry| line(ui, entry, out));
        }
        next(&stop, state).into_iter().for_each(|entry| line(ui, entry, out));
    }
    ui.add_space(6.0);
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing = vec2(4.0, 4.0);
        let mut offer = |name, help, command: Command| {
            if ui.button(RichText::new(name).size(12.0)).on_hover_text(help).clicked() {
                out.push(command);
            }
        };
        if state.has_fields() && state.followed().is_none() {
            offer(
                "+ Sample",
                "Try the wrapper on another page of the site",
                Command::Ask(FileAction::AddSample),
            );
        }
        if state.script().next_span(state.followed()).is_none() {
            offer(
                "+ Next page",
                "Go through all the pages of this list",
                Navigation::AwaitNext.into(),
            );
        }
        offer(
            "+ Follow a link",
            "Take more from the page behind it",
            Navigation::AwaitFollow.into(),
        );
        if !state.script().start_parts().is_empty() {
            let help = "Let each run choose a part of the start address";
            offer("+ Parameter", help, Navigation::AskParameter.into());
        }
    });
}

fn page<'a>(stop: &Stop, state: &'a State) -> Entry<'a> {
    let (kind, script) = (stop.follow.as_ref(), state.script());
    let name = state.page_name(kind);
    let from_here = kind.filter(|id| state.page_before(id).as_ref() == state.followed());
    let is_alone = state.samples_of(kind).len() == 1;
    let verdict = state.sample_of(kind).filter(|_| is_alone).and_then(|it| state.verdict(it));
    let rule = kind.map_or(script.start_template(), |id| script.follow_rule(id));
    Entry {
        depth: stop.depth,
        word: if kind.is_some() { "follow" } else { "" },
        rule: rule.unwrap_or_default().into(),
        passes: verdict.map(|it| it.faults.is_empty()),
        count: from_here.map(|id| state.link_count(&Way::Follow(id.clone()))),
        is_current: is_alone && kind == state.followed(),
        sample: state.sample_of(kind),
        removal: kind
            .map(|id| (format!("Remove the {name}"), Navigation::RemoveFollow(id.clone()).into())),
        name: widgets::bold(name),
    }
}

/// The samples of a kind of page, if it has several.
fn samples<'a>(stop: &Stop, state: &'a State) -> Vec<Entry<'a>> {
    let samples = state.samples_of(stop.follow.as_ref());
    let entry = |&(index, name): &(usize, &str)| {
        let verdict = state.verdict(index);
        let faults = verdict.iter().flat_map(|it| &it.faults).take(3).cloned();
        Entry {
            depth: stop.depth + 1,
            name: name.into(),
            rule: state
                .sample_names()
                .nth(index)
                .into_iter()
                .chain(faults)
                .collect::<Vec<_>>()
                .join("\n"),
            passes: verdict.map(|it| it.faults.is_empty()),
            count: verdict.map(|it| it.records),
            is_current: index == state.sample_index(),
            sample: Some(index),
            removal: Some((format!("Remove {name}"), Command::RemoveSample(Some(index)))),
            ..Entry::default()
        }
    };
    samples.iter().filter(|_| samples.len() > 1).map(entry).collect()
}

fn next<'a>(stop: &Stop, state: &'a State) -> Option<Entry<'a>> {
    let kind = stop.follow.as_ref();
    Some(Entry {
        depth: stop.depth + 1,
        word: "next",
        rule: state.script().source()[state.script().next_span(kind)?].into(),
        name: "to the last page".into(),
        sample: state.sample_of(kind),
        removal: Some(("Remove next".into(), Navigation::RemoveNext(stop.follow.clone()).into())),
        ..Entry::default()
    })
}

fn parameters(state: &State) -> impl Iterator<Item = Entry<'_>> {
    state.script().params().iter().map(|param| {
        let name = &param.name;
        Entry {
            depth: 1,
            word: "param",
            name: param.default.as_ref().map_or(name.clone(), |it| format!("{name} = {it}")).into(),
            rule: state.script().start_template().unwrap_or_default().into(),
            removal: Some((
                format!("Remove {name}"),
                Navigation::RemoveParameter(name.clone()).into(),
            )),
            ..Entry::default()
        }
    })
}

fn line(ui: &mut Ui, entry: Entry<'_>, out: &mut Commands) {
    let (rect, row) = ui.allocate_exact_size(vec2(ui.available_width(), 26.0), Sense::click());
    row.widget_info(|| WidgetInfo {
        current_text_value: entry
            .passes
            .map(|passes| if passes { "passes" } else { "fails" }.into()),
        ..WidgetInfo::labeled(Role::TreeItem, true, entry.name.text())
    });
    if entry.is_current || (entry.sample.is_some() && (row.hovered() || row.has_focus())) {
        ui.painter().rect_filled(rect, 6.0, theme::hover());
    }
    if row.clicked() {
        out.extend(entry.sample.map(Command::ShowSample));
    }
    if !entry.rule.is_empty() {
        row.on_hover_text(widgets::code(words::shortened(&entry.rule, 500)));
    }
    let inside = UiBuilder::new().max_rect(rect).layout(Layout::right_to_left(Align::Center));
    contents(&mut ui.new_child(inside), entry, out);
}

fn contents(ui: &mut Ui, entry: Entry<'_>, out: &mut Commands) {
    ui.spacing_mut().item_spacing.x = 5.0;
    if entry.removal.is_none() {
        ui.add_space(8.0);
    }
    if let Some((action, removal)) = entry.removal {
        out.extend(widgets::cross(ui, &action).clicked().then_some(removal));
    }
    if let Some(count) = entry.count {
        let colour = if count == 0 { theme::error() } else { theme::muted() };
        ui.label(RichText::new(count.to_string()).size(12.0).color(colour));
    }
    if let Some(passes) = entry.passes {
        let (sign, colour) =
            if passes { ("✓", theme::good()) } else { ("fails", theme::error()) };
        ui.add_space(4.0);
        ui.label(RichText::new(sign).size(12.0).color(colour));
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
