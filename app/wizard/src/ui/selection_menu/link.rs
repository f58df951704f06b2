//! The part of the selection's menu that makes a link a way to other pages.

use egui::Ui;
use wrapsmith_engine::Way;

use crate::state::{Navigation, Selection, State};
use crate::theme;
use crate::ui::{Commands, widgets};

pub fn show(ui: &mut Ui, selection: &Selection, state: &State, out: &mut Commands) {
    if state.selected_link().is_none() {
        return;
    }
    ui.separator();
    widgets::section_title(ui, "Go on by this link");
    ui.horizontal_wrapped(|ui| {
        for (name, navigation) in offers(selection, state) {
            if ui.add(widgets::tinted(name, theme::accent())).clicked() {
                out.push(navigation.into());
            }
        }
    });
}

fn offers(selection: &Selection, state: &State) -> Vec<(String, Navigation)> {
    match state.way_of(selection) {
        Some(Way::Next) => {
            vec![("Stop at this page".into(), Navigation::RemoveNext(state.followed().cloned()))]
        }
        Some(Way::Follow(id)) => {
            let name = format!("Open this {}", state.page_name(Some(id)));
            vec![(name, Navigation::OpenLinked(id.clone()))]
        }
        None => {
            let (blocks, record) = (state.blocks_to_fill(selection), state.fields.record.name());
            let follows = blocks.iter().map(|block| {
                let name = match state.gives_list(block) {
                    true => "Follow to a list".into(),
                    false if blocks.len() > 1 => format!("Follow to one {record}"),
                    false => "Follow".into(),
                };
                (name, Navigation::Follow(block.clone()))
            });
            let mut offers: Vec<_> = follows.collect();
            let at = if selection.steps.is_empty() { 0 } else { offers.len() };
            offers.insert(at, ("Next page".into(), Navigation::UseAsNext));
            offers
        }
    }
}
