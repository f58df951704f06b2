//! A panel on its own, over a real state and with no window, for tests.
//!
//! A snapshot is what a screen reader is told, with each widget's rectangle. The fonts are built in, so it is the same
//! on every machine. `UPDATE_EXPECT=1` writes the snapshots anew.

use std::fmt::Write;
use std::path::Path;

use egui::accesskit::{Role, Toggled};
use egui::{Event, Key, Modifiers, Theme, Ui};
use egui_kittest::kittest::{NodeT, Queryable};
use egui_kittest::{Harness, Node};

use super::Commands;
use crate::state::State;
use crate::state::tests::Session;
use crate::theme;

pub struct Rig {
    pub harness: Harness<'static, Session>,
}

impl Rig {
    /// The panel's commands are carried out, jobs and all. A widget without an accessible name fails the test.
    pub fn new(
        session: Session,
        size: [f32; 2],
        mut panel: impl FnMut(&mut Ui, &State, &mut Commands) + 'static,
    ) -> Self {
        let draw = move |ui: &mut Ui, session: &mut Session| {
            let mut out = Commands::new();
            panel(ui, &session.state, &mut out);
            for command in out {
                session.run(command);
                ui.request_repaint();
            }
        };
        let builder = Harness::builder().with_size(size).with_max_steps(16);
        let builder = builder.with_theme(Theme::Light).with_context_setup(theme::install);
        Self { harness: builder.build_ui_state(draw, session) }
    }

    pub fn state(&self) -> &State {
        &self.harness.state().state
    }

    #[track_caller]
    pub fn click(&mut self, name: &str) -> &mut Self {
        self.harness.get_by_label(name).click();
        self.harness.run();
        self
    }

    pub fn write(&mut self, text: &str) -> &mut Self {
        self.harness.event(Event::Text(text.into()));
        self.harness.run();
        self
    }

    pub fn key(&mut self, key: Key) -> &mut Self {
        self.harness.key_press_modifiers(Modifiers::NONE, key);
        self.harness.run();
        self
    }

    /// Compares the panel with `snapshots/NAME.txt`.
    #[track_caller]
    pub fn snapshot(&mut self, name: &str) -> &mut Self {
        self.harness.run();
        let mut text = String::new();
        describe(&self.harness.root(), &mut text);
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("snapshots");
        expect_test::expect_file![folder.join(format!("{name}.txt"))].assert_eq(&text);
        self
    }
}

fn describe(node: &Node<'_>, text: &mut String) {
    let own = node.accesskit_node();
    let words: Vec<_> = own.label().into_iter().chain(own.value()).collect();
    if own.role() != Role::TextRun && own.bounding_box().is_some() && !words.is_empty() {
        let rect = node.rect();
        let [x, y, width, height] = [rect.left(), rect.top(), rect.width(), rect.height()];
        _ = write!(text, "{x:>4.0},{y:>4.0} {width:>4.0}x{height:<3.0} {:?}", own.role());
        words.iter().for_each(|words| _ = write!(text, " {words:?}"));
        let is_on = own.toggled() == Some(Toggled::True) || own.is_selected() == Some(true);
        *text += if is_on { " on" } else { "" };
        *text += if own.is_disabled() { " disabled\n" } else { "\n" };
    }
    node.children().for_each(|child| describe(&child, text));
}
