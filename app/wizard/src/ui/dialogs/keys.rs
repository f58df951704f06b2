//! The list of keys.

use egui::{Align, Layout, ScrollArea, Ui};

use crate::state::Command;
use crate::ui::{Commands, dialogs, shortcuts, widgets};

/// Keys that no menu names.
const OTHERS: [(&str, &str); 4] = [
    ("Address bar", "Ctrl+L"),
    ("Open a menu", "Alt+F, E, V, D, H"),
    ("Scroll the page", "Page Down, Page Up"),
    ("Close, or stop waiting for a click", "Esc"),
];

pub fn show(ui: &mut Ui, out: &mut Commands) {
    dialogs::heading(ui, "Keys", concat!("Wrapsmith ", env!("CARGO_PKG_VERSION")));
    let bound = shortcuts::all().filter(|action| action.keys.is_some());
    let named = bound.map(|action| (action.name.trim_end_matches('…'), action.written_keys(ui)));
    let keys: Vec<_> = named.chain(OTHERS.map(|(name, keys)| (name, keys.into()))).collect();
    let room = ui.content_rect().height() - 200.0;
    ScrollArea::vertical().max_height(room).min_scrolled_height(room).show(ui, |ui| {
        ui.spacing_mut().item_spacing = egui::vec2(36.0, 2.0);
        ui.spacing_mut().interact_size.y = 20.0;
        ui.columns(2, |columns| {
            for (ui, keys) in columns.iter_mut().zip(keys.chunks(keys.len().div_ceil(2))) {
                for (name, keys) in keys {
                    ui.horizontal(|ui| {
                        ui.label(*name);
                        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                            ui.label(widgets::muted(keys))
                        });
                    });
                }
            }
        });
    });
    ui.horizontal(|ui| {
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            out.extend(ui.add(widgets::primary("Close")).clicked().then_some(Command::Cancel));
        });
    });
}
