//! The records of the first few pages, each with what its own page adds.

use egui::{Align, Label, Layout, RichText, Ui};

use super::table;
use crate::analysis::SiteTable;
use crate::state::{SiteCommand, State};
use crate::ui::{Commands, widgets};
use crate::{theme, words};

const MOST_TROUBLES: usize = 3;

pub fn show(ui: &mut Ui, state: &State, out: &mut Commands) {
    if !state.has_fields() {
        return widgets::placeholder(
            ui,
            "The records of several pages show here\nonce a field is mapped.",
        );
    }
    if !state.may_fetch_site() {
        widgets::placeholder(
            ui,
            "This is a saved page, so nothing has been fetched.\nThe preview may use the network.",
        );
        ui.vertical_centered(|ui| {
            out.extend(
                ui.add(widgets::primary("Fetch the pages"))
                    .clicked()
                    .then_some(SiteCommand::Fetch.into()),
            )
        });
        return;
    }
    heading(ui, state, out);
    match &state.site.preview {
        Some(Ok(table)) => {
            troubles(ui, &table.troubles);
            records(ui, table, state, out);
        }
        Some(Err(fault)) => troubles(ui, std::slice::from_ref(fault)),
        None => {}
    }
}

fn heading(ui: &mut Ui, state: &State, out: &mut Commands) {
    let summary = match &state.site.preview {
        _ if let Some(read) = state.site.pages_read() => {
            ui.request_repaint_after(std::time::Duration::from_millis(200));
            format!("Reading: {} so far…", words::counted(read, "page"))
        }
        _ if state.site.is_stopped => "Stopped".into(),
        Some(Ok(SiteTable { rows, pages, .. })) => {
            format!(
                "{} from {}",
                words::counted(rows.len(), "record"),
                words::counted(*pages, "page")
            )
        }
        _ => String::new(),
    };
    ui.horizontal(|ui| {
        ui.label(widgets::bold(summary));
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            let (name, command) = match state.site.is_loading() {
                true => ("Stop", SiteCommand::Stop),
                false => ("Fetch again", SiteCommand::Fetch),
            };
            out.extend(ui.button(name).clicked().then_some(command.into()));
        });
    });
    let (pages, links) = (SiteTable::PAGES, SiteTable::LINKS);
    let follows = state.script().follows();
    let has_follow = |of_list| follows.iter().any(|id| state.gives_list(&id.block) == of_list);
    let limits = [
        has_follow(true).then(|| format!("{} lists", links.lists)),
        Some(format!("{pages} pages of a list")),
        has_follow(false).then(|| format!("{} links on a page", links.others)),
    ];
    let limits = limits.into_iter().flatten().collect::<Vec<_>>().join(", ");
    widgets::wrapped(
        ui,
        widgets::muted(format!("At most {limits}. A run takes all. Click a cell to see its page."))
            .small(),
    );
}

fn troubles(ui: &mut Ui, troubles: &[String]) {
    if troubles.is_empty() {
        return;
    }
    widgets::card(ui, theme::tint(theme::warning()), |ui| {
        for trouble in troubles.iter().take(MOST_TROUBLES) {
            let text = RichText::new(words::shortened(trouble, 200));
            widgets::wrapped(ui, text.small().color(theme::warning()));
        }
        if troubles.len() > MOST_TROUBLES {
            ui.label(
                widgets::muted(format!("and {} more", troubles.len() - MOST_TROUBLES)).small(),
            );
        }
    });
}

fn records(ui: &mut Ui, table: &SiteTable, state: &State, out: &mut Commands) {
    table::grid(ui, state, &table.columns, table.rows.len(), |row| {
        let index = row.index();
        if row.col(|ui| _ = ui.label(table::number(index))).1.clicked() {
            out.push(SiteCommand::Show(index, 0).into());
        }
        for (column, cell) in table.rows[index].iter().enumerate() {
            if row.col(|ui| _ = ui.add(Label::new(table::cell_text(cell)).truncate())).1.clicked() {
                out.push(SiteCommand::Show(index, column).into());
            }
        }
    });
}
