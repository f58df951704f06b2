//! The window in Browse mode, and what Pick says of the way to its page.

use egui::{
    Align, Button, CentralPanel, Color32, EmbeddedView, Frame, Id, Layout, Margin, Panel, RichText,
    TextEdit, Ui,
};
use wrapsmith_engine::{FilledForm, Gesture, Secret};
use wrapsmith_page::Url;
use wrapsmith_script::StepKind;

use super::{Commands, status_bar, widgets};
use crate::browsing::{self, Order};
use crate::state::{Browse, Command, State, Tab};
use crate::{theme, words};

#[derive(Default)]
pub struct BrowsePanels {
    typed: String,
    /// The address that the bar was last filled with.
    address: Option<Option<Url>>,
}

fn bar_frame(fill: Color32) -> Frame {
    super::frame(fill, 10, 8)
}

/// Pick or Browse, in a row that is filled from the right.
pub fn mode_switch(ui: &mut Ui, state: &State, out: &mut Commands) {
    let is_on = state.browsing.is_on;
    let modes = [
        (true, "Browse", "Use the site as in a browser: log in, search, load more."),
        (false, "Pick", "Click the data. From Browse, this takes the page as a sample."),
    ];
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        for (mode, name, hint) in modes {
            let colour = if mode == is_on { theme::accent() } else { theme::muted() };
            let label = ui.selectable_label(mode == is_on, RichText::new(name).color(colour));
            if label.on_hover_text(hint).clicked() && mode != is_on && !state.browsing.is_taking() {
                out.push(if mode { Browse::Start } else { Browse::Pick }.into());
            }
        }
    });
}

impl BrowsePanels {
    pub fn show(&mut self, ui: &mut Ui, state: &State) -> Commands {
        let mut out = Commands::new();
        Panel::top("browse bar").frame(bar_frame(theme::paper())).show(ui, |ui| {
            ui.horizontal(|ui| self.bar(ui, state, &mut out));
        });
        Panel::bottom("recorded").frame(bar_frame(theme::paper())).show(ui, |ui| {
            status_bar::error(ui, state, &mut out);
            ui.horizontal(|ui| recorded(ui, state, &mut out));
        });
        CentralPanel::default().frame(Frame::new()).show(ui, |ui| {
            if state.browsing.trail.address.is_some() || state.browsing.is_loading {
                EmbeddedView::new(Id::unique(browsing::ROOM)).above().show_in(ui, ui.max_rect());
            } else {
                widgets::placeholder(ui, "Type the site's address above.");
            }
        });
        out
    }

    fn bar(&mut self, ui: &mut Ui, state: &State, out: &mut Commands) {
        let (browsing, id) = (&state.browsing, Id::unique("site address"));
        let orders = [
            ("←", "Back", Order::Back),
            ("→", "Forward", Order::Forward),
            ("Reload", "Reload", Order::Reload),
        ];
        for (sign, name, order) in orders {
            let button = ui.add_enabled(browsing.trail.address.is_some(), widgets::quiet(sign));
            if button.accessible_name(name).on_hover_text(name).clicked() {
                out.push(Browse::Order(order).into());
            }
        }
        if self.address.as_ref() != Some(&browsing.trail.address) {
            self.typed = browsing.trail.address.as_ref().map(Url::to_string).unwrap_or_default();
            self.address = Some(browsing.trail.address.clone());
            if self.typed.is_empty() && !browsing.is_loading {
                widgets::select_all(ui, id, "");
            }
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            if ui.button("Cancel").on_hover_text("Return to Pick without this page.").clicked() {
                out.push(Browse::Leave.into());
            }
            mode_switch(ui, state, out);
            let bar = TextEdit::singleline(&mut self.typed).id(id).hint_text("A web address");
            let bar = bar.margin(Margin::symmetric(10, 5)).desired_width(f32::INFINITY);
            if widgets::entered(&ui.add(bar).accessible_name("Site address")) {
                out.push(Browse::Go(self.typed.clone()).into());
            }
        });
    }
}

/// What a run will do again, and what to do next.
fn recorded(ui: &mut Ui, state: &State, out: &mut Commands) {
    let (browsing, recording) = (&state.browsing, &state.browsing.trail.recording);
    ui.set_min_height(26.0);
    let mut chip = |ui: &mut Ui, text: String, name: &str, forget: Browse| {
        let chip =
            ui.add(widgets::tinted(format!("{}  ×", words::shortened(&text, 60)), theme::accent()));
        if chip.on_hover_text(name).clicked() {
            out.push(forget.into());
        }
    };
    if let Some(form) = recording.login.first() {
        let text = format!("Login at {}", form.page.host_str().unwrap_or_default());
        chip(ui, text, "Do not log in on each run.", Browse::ForgetLogin);
    }
    if !recording.forms.is_empty() {
        let text = format!("Search: {}", filled(&recording.forms));
        chip(ui, text, "Do not submit this on each run.", Browse::ForgetSearch);
    }
    match recording.gestures.last() {
        Some(Gesture::Pressed(button)) => {
            _ = ui.label(format!("Pressed “{}”.", words::shortened(&button.text, 30)))
        }
        Some(Gesture::Scrolled) => _ = ui.label("Scrolled for more."),
        None => {}
    }
    let advice = match &browsing.fault {
        Some(fault) => RichText::new(fault).color(theme::error()),
        None if browsing.is_taking() => "Trying the way to this page, as a run will go it…".into(),
        None if browsing.is_loading => widgets::muted("Loading…"),
        None => widgets::muted("Log in, search or load more. When the data shows, return to Pick."),
    };
    ui.add(egui::Label::new(advice).truncate());
}

fn filled(forms: &[FilledForm]) -> String {
    let fields = forms.iter().flat_map(|form| &form.fields);
    let fields: Vec<_> =
        fields.map(|it| format!("{} = {}", it.name, it.values.join(", "))).collect();
    if fields.is_empty() { "as the form stands".into() } else { fields.join("; ") }
}

/// Above the page in Pick: the first thing that is to be said or asked of the way to it.
pub fn banner(ui: &mut Ui, state: &State, out: &mut Commands) {
    let browsing = &state.browsing;
    let (colour, text, choices): (_, String, Vec<(_, Command)>) = if let Some(fault) =
        &browsing.fault
    {
        (theme::warning(), fault.clone(), vec![("Dismiss", Browse::DismissFault.into())])
    } else if !browsing.offered.is_empty() && state.script().login().is_some() {
        let file = Secret::file();
        let text = format!(
            "Keep this login for the command line? It goes unencrypted into {}.",
            file.display()
        );
        let [yes, no] = [true, false].map(|it| Browse::Remember(it).into());
        (theme::accent(), text, vec![("Not now", no), ("Keep the login", yes)])
    } else if state.is_page_undrawn() {
        let text = "This page seems to be drawn by its scripts, which Pick does not run.".into();
        (theme::accent(), text, vec![("Open it in Browse", Browse::Start.into())])
    } else if let Some(text) = way(state) {
        let rules =
            (state.tab != Tab::Rules).then_some(("Show the steps", Command::ShowTab(Tab::Rules)));
        (theme::muted(), text, rules.into_iter().collect())
    } else {
        return;
    };
    Panel::top("way here").frame(bar_frame(theme::tint(colour))).show(ui, |ui| {
        ui.horizontal(|ui| {
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                for (name, command) in choices {
                    if ui.add(Button::new(name)).clicked() {
                        out.push(command);
                    }
                }
                ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                    widgets::wrapped(ui, text)
                });
            });
        });
    });
}

/// What a run does before it reads a page of the kind that is shown.
fn way(state: &State) -> Option<String> {
    let (script, page) = (state.script(), state.followed());
    let steps = script.steps(page);
    let logs_in = (page.is_none() && script.login().is_some()).then(|| "logs in".to_owned());
    let renders = steps.is_rendered().then(|| "renders the page in Chromium".to_owned());
    let others = steps.list().iter().filter_map(|step| match &step.kind {
        StepKind::Submit(submit) if submit.fields.is_empty() => Some("submits a form".into()),
        StepKind::Submit(submit) => Some(format!("searches by {}", submit.names().join(" and "))),
        StepKind::More(_) => Some("loads more".into()),
        StepKind::Scroll => Some("scrolls to the end".into()),
        StepKind::Click(_) | StepKind::Wait(_) => None,
    });
    let deeds: Vec<String> = logs_in.into_iter().chain(renders).chain(others).collect();
    (!deeds.is_empty()).then(|| format!("A run {}.", deeds.join(", ")))
}

#[cfg(test)]
mod tests {
    use egui::Key;

    use crate::state::tests::Session;
    use crate::state::{Browse, Command};
    use crate::ui::Panels;
    use crate::ui::rig::Rig;

    #[test]
    fn the_way_out_can_be_cancelled_and_a_failure_shows() {
        let (mut session, mut panels) = (Session::with_rules("title = h3"), Panels::default());
        session.run(Browse::Start.into());
        session.run(Command::Quit);
        let show = move |ui: &mut egui::Ui, state: &_, out: &mut Vec<_>| {
            out.extend(panels.show(ui, state))
        };
        let mut rig = Rig::new(session, [1000.0, 600.0], show);
        assert!(rig.state().dialog.is_some());
        assert!(rig.key(Key::Escape).state().dialog.is_none());

        let failure = Browse::Remembered(Err("the disk is full".into()));
        rig.harness.state_mut().run(failure.into());
        rig.harness.run();
        assert!(rig.click("Dismiss").state().notice.is_none());
    }
}
