//! The form that puts a subscription together, with the lines that it will add to the watch file.

use egui::{Button, DragValue, Margin, RadioButton, ScrollArea, TextEdit, Ui};
use wrapsmith_watch::{Destination, Interest, Wish};

use crate::state::{WatchCommand, Watching};
use crate::timeline::Timeline;
use crate::ui::{Commands, widgets};
use crate::{theme, words};

pub fn show(
    ui: &mut Ui,
    watching: &Watching,
    timeline: &Timeline,
    wish: &Wish,
    out: &mut Commands,
) {
    let mut edited = wish.clone();
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 2.0;
        widgets::section_title(ui, "Tell me when");
        interests(ui, watching, timeline, &mut edited);
        ui.add_space(8.0);
        widgets::section_title(ui, "By");
        destinations(ui, &mut edited.destination);
        widgets::checkbox(ui, &mut edited.is_weekly, "As a digest each Monday");
        ui.add_space(8.0);
        widgets::card(ui, theme::paper(), |ui| {
            widgets::wrapped(ui, widgets::code(timeline.watch.wording(wish).trim_end()));
        });
        ui.add_space(6.0);
        ui.horizontal(|ui| {
            if ui.add_enabled(!watching.is_acting, widgets::primary("Subscribe")).clicked() {
                out.push(WatchCommand::Subscribe.into());
            }
            if ui.add(Button::new("Cancel")).clicked() {
                out.push(WatchCommand::Wish(None).into());
            }
        });
    });
    if edited != *wish {
        out.push(WatchCommand::Wish(Some(edited)).into());
    }
}

fn interests(ui: &mut Ui, watching: &Watching, timeline: &Timeline, wish: &mut Wish) {
    let interest = &mut wish.interest;
    widgets::radio(ui, interest, Interest::Anything, "Anything changes");
    widgets::radio(ui, interest, Interest::New, "A record is new");
    widgets::radio(ui, interest, Interest::Gone, "A record is gone");
    if let Some(field) = watching.field() {
        widgets::radio(ui, interest, Interest::Changes(field.clone()), format!("{field} changes"));
    }
    if let Some(field) = timeline.plot.as_ref().map(|plot| &plot.field) {
        ui.horizontal(|ui| {
            let falls = matches!(interest, Interest::Falls { .. });
            if widgets::tick(ui, RadioButton::new(falls, format!("{field} falls"))).clicked()
                && !falls
            {
                *interest = Interest::Falls { field: field.clone(), percent: 10 };
            }
            if let Interest::Falls { percent, .. } = interest {
                ui.label(widgets::muted("by at least"));
                ui.add(DragValue::new(percent).range(1..=99).suffix("%"))
                    .accessible_name("Percent");
            }
        });
    }
    match wish.only.clone().or_else(|| watching.chosen_title()) {
        Some(title) => {
            let mut is_only = wish.only.is_some();
            widgets::checkbox(ui, &mut is_only, format!("Only for {}", words::quoted(&title.1)));
            wish.only = is_only.then_some(title);
        }
        None => {
            _ = widgets::wrapped(ui, widgets::muted("Click a cell to choose a record and a field."))
        }
    }
}

fn destinations(ui: &mut Ui, destination: &mut Destination) {
    let kinds = [
        ("Feed", Destination::Feed),
        ("E-mail", Destination::Mail(String::new())),
        ("Webhook", Destination::Webhook(String::new())),
    ];
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 16.0;
        for (name, kind) in kinds {
            let is_on = std::mem::discriminant(&kind) == std::mem::discriminant(destination);
            if widgets::tick(ui, RadioButton::new(is_on, name)).clicked() && !is_on {
                *destination = kind;
            }
        }
    });
    let (address, hint) = match destination {
        Destination::Feed => return,
        Destination::Mail(address) => (address, "An e-mail address"),
        Destination::Webhook(address) => (address, "https://…"),
    };
    let edit = TextEdit::singleline(address).hint_text(hint).margin(Margin::symmetric(8, 5));
    ui.add(edit.desired_width(f32::INFINITY)).accessible_name("Send to");
    if matches!(destination, Destination::Mail(_)) {
        let note = "It is sent through the server in WRAPSMITH_SMTP.";
        widgets::wrapped(ui, widgets::muted(note).small());
    }
}
