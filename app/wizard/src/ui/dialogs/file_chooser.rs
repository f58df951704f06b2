//! The desktop's own file dialog, beside a box in which the path can be typed.

use std::path::PathBuf;
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use egui::{Button, Context, Ui};

use crate::ui::widgets;

/// rfd reports a missing dialog as a cancelled one, but nobody cancels as fast as this.
const NO_DIALOG: Duration = Duration::from_millis(400);

#[derive(Clone, Copy)]
pub enum Wanted {
    Page,
    Folder,
    Dtd,
    NewFile,
}

#[derive(Default)]
pub struct FileChooser {
    answer: Option<Receiver<Browsed>>,
    is_unavailable: bool,
}

enum Browsed {
    Chosen(PathBuf),
    Cancelled,
    Unavailable,
}

impl FileChooser {
    /// Returns whether a path has just been chosen.
    pub fn button(&mut self, ui: &mut Ui, wanted: Wanted, path: &mut String) -> bool {
        if ui.add_enabled(self.answer.is_none(), Button::new("Browse…")).clicked() {
            self.answer = Some(browse(ui.ctx().clone(), wanted, PathBuf::from(&path)));
        }
        let Some(browsed) = self.answer.as_ref().and_then(|answer| answer.try_recv().ok()) else {
            return false;
        };
        *self = Self { answer: None, is_unavailable: matches!(browsed, Browsed::Unavailable) };
        let Browsed::Chosen(chosen) = browsed else { return false };
        *path = chosen.display().to_string();
        true
    }

    /// Says so if the button did nothing.
    pub fn excuse(&self, ui: &mut Ui) {
        if self.is_unavailable {
            let text = "This desktop offers no file dialog. Type the path, or install zenity.";
            widgets::wrapped(ui, widgets::muted(text));
        }
    }
}

fn browse(context: Context, wanted: Wanted, typed: PathBuf) -> Receiver<Browsed> {
    let (sender, receiver) = channel();
    std::thread::spawn(move || {
        let folder = typed.ancestors().find(|folder| folder.is_dir()).unwrap_or(&typed);
        let dialog = rfd::FileDialog::new().set_directory(folder);
        let name = typed.file_name().unwrap_or_default().to_string_lossy();
        let opened = Instant::now();
        let chosen = match wanted {
            Wanted::Page => dialog
                .add_filter("Pages", &["html", "htm", "xhtml", "mhtml", "mht", "gz"])
                .add_filter("All files", &["*"])
                .pick_file(),
            Wanted::Folder => dialog.pick_folder(),
            Wanted::Dtd => {
                dialog.add_filter("DTDs", &["dtd"]).add_filter("All files", &["*"]).pick_file()
            }
            Wanted::NewFile => dialog.set_file_name(name).save_file(),
        };
        let nothing =
            if opened.elapsed() < NO_DIALOG { Browsed::Unavailable } else { Browsed::Cancelled };
        // Nobody listens once our own dialog has closed.
        _ = sender.send(chosen.map_or(nothing, Browsed::Chosen));
        context.request_repaint();
    });
    receiver
}
