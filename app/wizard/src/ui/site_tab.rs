//! The records of the first few pages, each with what its own page adds.

use egui::{Align, Button, Label, Layout, RichText, Ui};

use super::{Commands, table_tab, widgets};
use crate::analysis::SiteTable;
use crate::state::{Command, State};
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
                ui.add(widgets::primary("Fetch the pages")).clicked().then_some(Command::FetchSite),
            )
        });
        return;
    }
    heading(ui, state, out);
    match &state.site.preview {
        Some(Ok(table)) => {
            troubles(ui, &table.troubles);
            records(ui, table, state);
        }
        Some(Err(fault)) => troubles(ui, std::slice::from_ref(fault)),
        None => {}
    }
}

fn heading(ui: &mut Ui, state: &State, out: &mut Commands) {
    let summary = match &state.site.preview {
        _ if state.site.is_loading() => "Reading the pages…".into(),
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
            if ui.add_enabled(!state.site.is_loading(), Button::new("Fetch again")).clicked() {
                out.push(Command::FetchSite);
            }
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
    widgets::wrapped(ui, widgets::muted(format!("At most {limits}. A run takes all.")).small());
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

fn records(ui: &mut Ui, table: &SiteTable, state: &State) {
    table_tab::grid(ui, state, &table.columns, table.rows.len(), |row| {
        let index = row.index();
        row.col(|ui| _ = ui.label(table_tab::number(index)));
        for cell in &table.rows[index] {
            row.col(|ui| _ = ui.add(Label::new(table_tab::cell_text(cell)).truncate()));
        }
    });
}
