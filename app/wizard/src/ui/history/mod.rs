//! The window while it shows a project's history: the versions on the left, what changed in the middle, a plot below it,
//! and on the right the form for a subscription.

mod changes;
mod plot;
mod subscribing;
mod versions;

use egui::{Align, Button, CentralPanel, Color32, Key, Label, Layout, Modifiers, Panel, Ui};
use wrapsmith_watch::Kind;

use super::{Commands, frame, status_bar, widgets};
use crate::state::{Command, State, Tone, WatchCommand, Watching};
use crate::theme;
use crate::timeline::Timeline;
use crate::words::counted;

pub fn show(ui: &mut Ui, state: &State, watching: &Watching) -> Commands {
    let mut out: Commands = pressed(ui, state, watching).into_iter().collect();
    Panel::top("history title").frame(frame(theme::paper(), 12, 8)).show(ui, |ui| {
        title(ui, watching, &mut out);
    });
    Panel::bottom("history status").frame(frame(theme::paper(), 12, 6)).show(ui, |ui| {
        status(ui, state, watching);
    });
    let timeline = watching.timeline.as_ref();
    if let Some(trouble) = timeline.and_then(|it| it.status.as_ref()?.trouble.as_ref()) {
        Panel::top("history trouble").frame(frame(theme::tint(theme::error()), 12, 8)).show(
            ui,
            |ui| {
                let text =
                    "The wrapper is broken. Nothing enters its history until it is well again.";
                ui.label(widgets::bold(text).color(theme::error()));
                trouble
                    .reasons
                    .iter()
                    .take(3)
                    .for_each(|reason| _ = ui.add(Label::new(reason).truncate()));
                if let Some(mended) = &trouble.mended {
                    ui.add(
                        Label::new(format!("A mended wrapper is in {}", mended.display()))
                            .truncate(),
                    );
                }
            },
        );
    }
    if let Some((timeline, wish)) = timeline.zip(watching.wish.as_ref()) {
        let form = Panel::right("history form").default_size(330.0).size_range(300.0..=460.0);
        form.frame(frame(theme::panel(), 12, 12)).show(ui, |ui| {
            subscribing::show(ui, watching, timeline, wish, &mut out);
        });
    }
    match timeline.filter(|it| !it.versions.is_empty()) {
        Some(timeline) => stored(ui, watching, timeline, &mut out),
        None => {
            CentralPanel::default().frame(frame(theme::panel(), 0, 120)).show(ui, |ui| {
                let text = "No version is stored yet.\nCheck now takes the first, and each later check that finds a change adds one.";
                widgets::placeholder(ui, if timeline.is_some() { text } else { "" });
            });
        }
    }
    out
}

fn stored(ui: &mut Ui, watching: &Watching, timeline: &Timeline, out: &mut Commands) {
    let list = Panel::left("history versions").default_size(270.0).size_range(240.0..=400.0);
    list.frame(frame(theme::panel(), 10, 12)).show(ui, |ui| versions::show(ui, timeline, out));
    if let Some(plot) = &timeline.plot {
        let height = ui.available_height();
        let panel =
            Panel::bottom("history plot").resizable(true).default_size((height * 0.42).round());
        panel
            .size_range(140.0..=(height * 0.55).max(140.0))
            .frame(frame(theme::paper(), 14, 10))
            .show(ui, |ui| {
                plot::show(ui, watching, timeline, plot);
            });
    }
    CentralPanel::default().frame(frame(theme::paper(), 14, 12)).show(ui, |ui| {
        changes::show(ui, watching, timeline, out);
    });
}

fn pressed(ui: &Ui, state: &State, watching: &Watching) -> Option<Command> {
    let is_free = state.dialog.is_none() && !egui::Popup::is_any_open(ui.ctx());
    let is_back = is_free && ui.input_mut(|input| input.consume_key(Modifiers::NONE, Key::Escape));
    let back = if watching.wish.is_some() { WatchCommand::Wish(None) } else { WatchCommand::Leave };
    is_back.then(|| back.into())
}

fn title(ui: &mut Ui, watching: &Watching, out: &mut Commands) {
    ui.horizontal(|ui| {
        ui.heading("History");
        ui.add_space(6.0);
        if let Some(Timeline { watch, source, .. }) = &watching.timeline {
            if watch.source_names().count() == 1 {
                ui.label(widgets::muted(source));
            } else {
                ui.menu_button(source, |ui| {
                    for name in watch.source_names() {
                        if ui.selectable_label(name == source, name).clicked() {
                            out.push(WatchCommand::ShowSource(name.into()).into());
                        }
                    }
                });
            }
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            if ui.add_enabled(!watching.is_acting, widgets::primary("Check now")).clicked() {
                out.push(WatchCommand::Check.into());
            }
            let can_open = watching.timeline.is_some() && watching.wish.is_none();
            if ui.add_enabled(can_open, Button::new("Subscribe…")).clicked() {
                out.push(WatchCommand::Wish(watching.first_wish()).into());
            }
            if ui.button("Back to the page").clicked() {
                out.push(WatchCommand::Leave.into());
            }
        });
    });
}

fn status(ui: &mut Ui, state: &State, watching: &Watching) {
    ui.horizontal_wrapped(|ui| {
        if let Some(Timeline { watch, source, status, versions, .. }) = &watching.timeline {
            let subscriptions = counted(watch.subscriptions_to(source).len(), "subscription");
            let visited = status.as_ref().and_then(|it| it.visited);
            let checked = visited.map(|time| format!("; last checked {}", watch.local(time)));
            let flaps = if status.as_ref().is_some_and(|it| it.is_flapping) {
                "; the site flaps"
            } else {
                ""
            };
            let (versions, checked) =
                (counted(versions.len(), "version"), checked.unwrap_or_default());
            ui.label(format!("{versions}, {subscriptions}{checked}{flaps}."));
        }
        let can_compare = watching.timeline.as_ref().is_some_and(|it| it.versions.len() > 2);
        let text = match &state.notice {
            _ if watching.is_acting => widgets::bold("Working…").color(theme::accent()),
            Some(notice) if notice.tone == Tone::Error => {
                // A fault in the watch file has its place on the second line, and then a caret that needs a fixed pitch.
                let lines: Vec<_> = notice.text.lines().take(2).map(str::trim).collect();
                widgets::bold(lines.join(" ").replace("--> ", "in ")).color(theme::error())
            }
            Some(notice) => widgets::bold(&notice.text).color(status_bar::colour(notice.tone)),
            None if can_compare => {
                widgets::muted("Shift-click a second version to compare the two.")
            }
            None => return,
        };
        ui.label(text);
    });
}

fn colour(kind: Kind) -> Color32 {
    match kind {
        Kind::New => theme::good(),
        Kind::Gone => theme::error(),
        _ => theme::warning(),
    }
}
