//! Joins the state, the panels, the view and the threads that do the work.

use std::sync::mpsc::{Receiver, Sender, channel};

use egui::{Context, Key, ViewportCommand};
use wrapsmith_engine::STACK_BYTES;

use crate::browsing::Browser;
use crate::mirror::{Mirror, Pointer};
use crate::state::{Command, Effect, Inspect, State};
use crate::theme;
use crate::ui::Panels;
use crate::upkeep::Upkeep;
use crate::view::{self, Instruction, Report, Stage, Twin};

pub struct Wizard {
    state: State,
    panels: Panels,
    stage: Stage,
    twin: Twin,
    browser: Browser,

    upkeep: Upkeep,
    mirror: Option<Mirror>,
    results: (Sender<Command>, Receiver<Command>),
    title: String,
    may_close: bool,
}

impl Wizard {
    pub fn new(state: State, stage: Stage, upkeep: Upkeep, mirror: Option<Mirror>) -> Self {
        let browser = Browser::new(mirror.is_some());
        let (panels, twin, results) = (Panels::default(), Twin::default(), channel());
        Self {
            state,
            panels,
            stage,
            twin,
            browser,
            upkeep,
            mirror,
            results,
            title: String::new(),
            may_close: false,
        }
    }

    fn carry_out_effects(&mut self, context: &Context) {
        for effect in self.state.take_effects() {
            match effect {
                Effect::Run(job) => {
                    let (results, context) = (self.results.0.clone(), context.clone());
                    let work = move || {
                        // Nobody listens once the window has closed.
                        _ = results.send(job());
                        context.request_repaint();
                    };
                    let thread = std::thread::Builder::new().stack_size(STACK_BYTES);
                    thread.spawn(work).expect("room for one more thread");
                }
                Effect::Copy(text) => context.copy_text(text),
                Effect::Steer { at, click } => {
                    self.stage.view.send(&Instruction::Steer { at, click })
                }
                Effect::Quit => {
                    self.upkeep.store(&self.state.keeper.settings);
                    self.may_close = true;
                    context.send_viewport_cmd(ViewportCommand::Close);
                }
            }
        }
    }

    fn hear_view(&mut self, context: &Context) {
        let survey = self.twin.hear(&mut self.stage, self.mirror.is_some());
        if let Some((mirror, survey)) = self.mirror.as_mut().zip(survey) {
            mirror.set_old_survey(survey);
        }
        for report in self.stage.reports() {
            // A panel takes a second frame to fit new contents.
            if matches!(
                report,
                Report::Picked(_) | Report::Beneath { .. } | Report::Crossed { .. } | Report::Shown
            ) {
                context.request_repaint();
            }
            match report {
                Report::Shown if self.mirror.is_some() => {
                    self.stage.view.send(&Instruction::Survey)
                }
                Report::Shown => {}
                Report::Hovered { node } => self.state.apply(Command::Hover(Some(node))),
                Report::Left => self.state.apply(Command::Hover(None)),
                Report::Picked(pick) => {
                    // egui does not see a click on the page, which should end typing like any other.
                    context.memory_mut(|memory| memory.stop_text_input());
                    self.state.apply(Command::Pick(pick));
                }
                Report::Beneath { nodes } => self.state.apply(Inspect::Beneath(nodes).into()),
                Report::Crossed { place, record } => {
                    self.state.apply(Inspect::Cross { place, record }.into())
                }
                Report::Scrolled(position) => self.twin.follow(&position),
                Report::Surveyed(survey) => {
                    if let Some(mirror) = &mut self.mirror {
                        mirror.set_survey(survey);
                    }
                }
            }
        }
    }

    /// The view has no keyboard of its own.
    fn scroll_by_keys(&mut self, context: &Context) {
        const ALL_PAGES: f32 = 10_000.0;
        let keys = [
            (Key::PageDown, 1.0),
            (Key::PageUp, -1.0),
            (Key::End, ALL_PAGES),
            (Key::Home, -ALL_PAGES),
        ];
        for (key, pages) in keys {
            if !context.text_edit_focused() && context.input(|input| input.key_pressed(key)) {
                self.stage.view.send(&Instruction::Scroll { pages });
            }
        }
    }
}

impl eframe::App for Wizard {
    fn logic(&mut self, context: &Context, _: &mut eframe::Frame) {
        while let Ok(command) = self.results.1.try_recv() {
            self.state.apply(command);
            // A panel takes a second frame to fit new contents.
            context.request_repaint();
        }
        self.upkeep.each_frame(context, &mut self.state);
        self.hear_view(context);
        if context.input(|input| input.viewport().close_requested()) && !self.may_close {
            context.send_viewport_cmd(ViewportCommand::CancelClose);
            self.state.apply(Command::Quit);
            context.request_repaint();
        }
        self.carry_out_effects(context);
    }

    fn ui(&mut self, ui: &mut egui::Ui, frame: &mut eframe::Frame) {
        for command in self.panels.show(ui, &self.state) {
            self.state.apply(command);
            ui.request_repaint();
        }
        self.browser.attend(&mut self.state, frame, ui.ctx());
        self.carry_out_effects(ui.ctx());
        self.scroll_by_keys(ui.ctx());
        if let Some(scene) = self.state.old_scene() {
            self.twin.present(scene, frame, ui.ctx());
        }
        if let Some(scene) = self.state.new_scene().or_else(|| self.state.scene()) {
            self.stage.present(scene);
            self.stage.point(self.state.pointed());
        }
        let title = self.state.title();
        if title != self.title {
            ui.send_viewport_cmd(ViewportCommand::Title(title.clone()));
            self.title = title;
        }
    }

    fn clear_color(&self, _: &egui::Visuals) -> [f32; 4] {
        theme::paper().to_normalized_gamma_f32()
    }

    fn output_hook(&mut self, context: &Context, output: &mut egui::FullOutput) {
        // A click beside an open menu must reach egui, to close it.
        let touchable = !egui::Popup::is_any_open(context);
        let scale = output.pixels_per_point;
        self.stage.view.place(view::room(output, view::PAGE), touchable, scale);
        self.twin.place(view::room(output, view::OLD_PAGE), touchable, scale);
        self.browser.place(output, touchable);
        self.mirror.iter_mut().for_each(|mirror| mirror.site = self.browser.survey(output));
        let is_loading = self.stage.is_loading() || self.twin.is_loading();
        if let Some(mirror) = &mut self.mirror
            && let Err(error) =
                mirror.write(output, Pointer::of(context), self.state.is_busy() || is_loading)
        {
            eprintln!("warning: cannot write the mirror: {error}");
        }
    }
}
