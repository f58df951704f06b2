//! The ways to clean a field, each with what it makes of a value, and the question how the values are spelt.

use egui::text::{LayoutJob, TextFormat, TextWrapping};
use egui::{Button, FontId, RectAlign, Tooltip, Ui, vec2};
use wrapsmith_engine::{Cleaned, Cleaning, Reading};
use wrapsmith_schema::FieldPath;

use crate::state::{Clean, CleanWay, Offer, State};
use crate::ui::{Commands, dialogs, widgets};
use crate::{fields, theme, words};

const WIDTH: f32 = 340.0;

fn name(way: CleanWay) -> &'static str {
    match way {
        CleanWay::Text => "Text",
        CleanWay::Number => "Number",
        CleanWay::Date => "Date",
        CleanWay::Footnotes => "Drop footnote marks",
        CleanWay::Paragraphs => "Keep paragraphs",
    }
}

/// What the button that opens the menu says.
pub fn title(cleaning: Cleaning) -> &'static str {
    match cleaning.reading {
        Reading::Number(_) => "Number",
        Reading::Date(_) => "Date",
        Reading::Text if cleaning == Cleaning::default() => "Clean",
        Reading::Text => "Cleaned",
    }
}

pub fn show(ui: &mut Ui, field: &FieldPath, state: &State, out: &mut Commands) {
    widgets::menu_spacing(ui);
    ui.set_width(WIDTH);
    if state.wants_survey(field) {
        out.push(Clean::Survey(field.clone()).into());
    }
    let Some(offers) = state.clean_offers(field) else {
        ui.label(widgets::muted("Trying each way on your pages…"));
        return;
    };
    for offer in offers {
        if offer.way == CleanWay::Footnotes {
            ui.separator();
        }
        let (detail, is_useful) = detail(offer);
        let mut text = lines(name(offer.way));
        detail.iter().for_each(|(words, colour)| text.append(words, 0.0, small(*colour)));
        let said: String = detail.iter().map(|(words, _)| words.as_str()).collect();
        let item = widgets::menu_item(text, Some(offer.is_on)).min_size(vec2(WIDTH, 44.0));
        let item = ui
            .add_enabled(is_useful || offer.is_on, item)
            .accessible_name(format!("Clean: {}", name(offer.way)));
        ui.ctx().accesskit_node_builder(item.id, |node| node.set_value(said.trim()));
        let mut beside = Tooltip::for_enabled(&item);
        beside.popup = beside.popup.align(RectAlign::RIGHT_START).gap(10.0);
        beside.show(|ui| examples(ui, offer));
        if item.clicked() {
            out.push(Clean::Choose(offer.way).into());
        }
    }
}

fn small(colour: egui::Color32) -> TextFormat {
    TextFormat { line_height: Some(17.0), ..TextFormat::simple(FontId::proportional(12.0), colour) }
}

fn lines(title: &str) -> LayoutJob {
    let mut job = LayoutJob::simple_singleline(title.into(), theme::bold(13.0), theme::ink());
    (job.break_on_newline, job.wrap) = (true, TextWrapping::no_max_width());
    job
}

/// A value on one line, from a little before where it first differs from `other`.
fn glimpse(text: &str, other: &str) -> String {
    const LENGTH: usize = 20;
    let alike = text.chars().zip(other.chars()).take_while(|(own, other)| own == other).count();
    let skipped = if alike > LENGTH - 6 && text != other { alike - 8 } else { 0 };
    let rest: String = text.chars().skip(skipped).take(LENGTH + 1).collect();
    format!(
        "{}{}",
        if skipped > 0 { "…" } else { "" },
        words::shortened(&rest, LENGTH).replace('\n', "¶")
    )
}

fn change(before: &str, after: &str) -> String {
    format!("{}  →  {}", glimpse(before, after), glimpse(after, before))
}

/// The lines under a way's name, and whether it would do any good.
fn detail(offer: &Offer) -> (Vec<(String, egui::Color32)>, bool) {
    let line = |text: String| (format!("\n{text}"), theme::muted());
    let Ok([first, others @ ..]) = offer.results.as_deref() else {
        return (vec![line("Does not go with this rule".into())], false);
    };
    let mut read =
        first.values.iter().filter_map(|(before, after)| Some((before, after.as_ref()?)));
    let changed = read.clone().filter(|(before, after)| before != after);
    let (count, total) = (changed.clone().count(), first.values.len());
    let Some((before, after)) = changed.clone().next().or_else(|| read.next()) else {
        return (
            vec![line(format!("No value reads as a {}", name(offer.way).to_lowercase()))],
            false,
        );
    };
    let mut detail = vec![line(match doubtful(first, others).next() {
        Some(at) if !offer.is_on => {
            format!("Asks what {} means", words::quoted(&first.values[at].0))
        }
        _ if offer.way == CleanWay::Text => {
            format!("As it stands:  {}", words::shortened(before, 34))
        }
        _ if offer.way.is_switch() && count == 0 => "Changes no value here".into(),
        _ if offer.way.is_switch() => format!(
            "{}\nChanges {count} of {}",
            change(before, after),
            words::counted(total, "value")
        ),
        _ => change(before, after),
    })];
    if let Some(text) = first.unread().next() {
        let unread = first.unread().count();
        detail.push((
            format!("\nCannot read {unread} of {total}, such as “{}”", words::shortened(text, 22)),
            theme::warning(),
        ));
    }
    (detail, true)
}

fn examples(ui: &mut Ui, offer: &Offer) {
    let Ok([cleaned, ..]) = offer.results.as_deref() else { return };
    let mut values: Vec<_> = cleaned.values.iter().collect();
    values.sort_by_key(|(before, after)| after.as_ref() == Some(before));
    egui::Grid::new("examples").spacing(vec2(24.0, 2.0)).min_row_height(18.0).show(ui, |ui| {
        widgets::section_title(ui, "Before");
        widgets::section_title(ui, "After");
        ui.end_row();
        for (before, after) in values.into_iter().take(8) {
            ui.label(glimpse(before, after.as_deref().unwrap_or_default()));
            match after {
                Some(after) => ui.label(glimpse(after, before)),
                None => ui.colored_label(theme::warning(), "cannot be read"),
            };
            ui.end_row();
        }
    });
}

/// The values that the spellings read differently, by index.
fn doubtful<'c>(first: &'c Cleaned, others: &'c [Cleaned]) -> impl Iterator<Item = usize> + 'c {
    (0..first.values.len())
        .filter(|&at| others.iter().any(|it| it.values.get(at) != first.values.get(at)))
}

pub fn ask_spelling(ui: &mut Ui, field: &FieldPath, answers: &[Cleaned], out: &mut Commands) {
    let [first, others @ ..] = answers else { return };
    let doubtful: Vec<_> = doubtful(first, others).take(3).collect();
    let example = doubtful.first().map_or("it", |at| &first.values[*at].0);
    let detail = format!(
        "The page does not tell. Your answer goes into the rule of {}, and holds for every page.",
        fields::name(field)
    );
    dialogs::heading(ui, &format!("What does {} mean?", words::quoted(example)), &detail);
    for answer in answers {
        let meaning = match answer.cleaning.reading {
            Reading::Number(Some(",")) => "A comma marks the decimals",
            Reading::Number(_) => "A point marks the decimals",
            Reading::Date(Some("dmy")) => "Day, month, year",
            Reading::Date(Some("mdy")) => "Month, day, year",
            Reading::Date(Some("dm")) => "Day, then month",
            Reading::Date(Some("md")) => "Month, then day",
            _ => "Year, month, day",
        };
        let mut text = lines(meaning);
        for (before, after) in doubtful.iter().filter_map(|at| answer.values.get(*at)) {
            text.append(
                &format!("\n{}", change(before, after.as_deref().unwrap_or("?"))),
                0.0,
                small(theme::muted()),
            );
        }
        ui.spacing_mut().button_padding = vec2(12.0, 8.0);
        let button = Button::new(text).right_text("").min_size(vec2(ui.available_width(), 0.0));
        if ui.add(button).accessible_name(meaning).clicked() {
            out.push(Clean::Apply(field.clone(), answer.cleaning).into());
        }
    }
    ui.spacing_mut().button_padding = ui.global_style().spacing.button_padding;
    dialogs::buttons(ui, out, |_, _| {});
}
