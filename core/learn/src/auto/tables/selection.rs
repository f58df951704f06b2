//! Chooses the values of a page about one thing: those that differ from page to page, that have a
//! label or that the page states to machines, and most of all those that stand near such.

use wrapsmith_page::Node;

use super::{Column, Role, lists, worth};
use crate::auto::site::Site;

/// A few pages differ in much by chance, so fewer of their values are taken.
const MOST_OF_FEW_PAGES: usize = 26;
const LEAST_WORTH: f32 = 0.9;
/// From this worth on, a value is surely data, and speaks for those near it.
const SURE: f32 = 3.0;
/// In bytes of visible text.
const NEAR: f32 = 300.0;

/// The columns that are worth having, in the order of the page.
pub(super) fn chosen<'p>(site: &Site<'p>, mut columns: Vec<Column<'p>>) -> Vec<Column<'p>> {
    columns
        .retain(|it| site.novelty(it) > 0.0 || worth::prominence(it) > 0.6 && it.length() < 80.0);
    columns.iter_mut().for_each(|column| column.stated = site.stated(column));
    columns.retain(|it| !it.is_label || it.stated.as_ref().is_some_and(|(_, fully)| *fully > 0.95));
    for at in 0..columns.len() {
        columns[at].stated = stated_of_number(&columns[at..]).or(columns[at].stated.take());
        columns[at].worth = own_worth(site, &columns[at]);
    }
    let sure: Vec<Column> = columns.iter().filter(|it| it.worth >= SURE).cloned().collect();
    for column in &mut columns {
        let (page, at) = place(column);
        let others = sure.iter().filter_map(|it| it.values_in(page).first());
        let distance = others.map(|value| value.item.shown.start.abs_diff(at)).min();
        column.worth *= 0.8 + 0.7 * distance.map_or(0.3, |it| (-(it as f32) / NEAR).exp());
    }
    columns.sort_by(|a, b| b.worth.total_cmp(&a.worth));
    let mut kept: Vec<Column> = Vec::new();
    for mut column in columns.into_iter().take_while(|it| it.worth >= LEAST_WORTH) {
        column.worth *= newness(&column, &kept);
        if column.worth >= LEAST_WORTH {
            column.worth *= if is_one_of_many(site, &column, &kept) { 0.5 } else { 1.0 };
            kept.push(column);
        }
    }
    let most = if site.has_many_pages() { lists::MOST_COLUMNS } else { MOST_OF_FEW_PAGES };
    let mut kept = lists::best(kept, most);
    kept.sort_by_key(place);
    kept
}

/// The first page that has the column, and how far into its text.
fn place(column: &Column<'_>) -> (usize, usize) {
    (column.values[0].record, column.values[0].item.shown.start)
}

/// "20 min" is meant where the 20 is stated. The first column comes just before its parts.
fn stated_of_number(columns: &[Column<'_>]) -> Option<(String, f32)> {
    let (whole, later) = columns.split_first()?;
    let is_core = |it: &&Column| {
        !it.repeats
            && it.role == whole.role
            && (1.0..20.0).contains(&(whole.length() - it.length()))
            && it.overlaps(whole)
            && it.share(|text| text.starts_with(char::is_numeric)) > 0.9
    };
    later.iter().take(4).filter(is_core).find_map(|it| Some((it.stated.clone()?.0, 1.01)))
}

/// From 0 to 1: how much the column says that the kept ones do not.
fn newness<'p>(column: &Column<'p>, kept: &[Column<'p>]) -> f32 {
    let is_copy = |it: &Column<'p>| {
        column.repeats_values_of(it) && (column.length() > 3.0 || column.overlaps(it))
    };
    let numbers = |it: &Column| {
        it.mean(|item| {
            item.text.split(' ').filter(|it| it.starts_with(char::is_numeric)).count() as f32
        })
    };
    let overlapping: Vec<&Column> =
        kept.iter().filter(|it| it.is_piece == column.is_piece && column.overlaps(it)).collect();
    // The 30 of "1 hr 30 min" means nothing on its own.
    let is_fragment =
        |whole: &Column| column.length() < 4.0 && whole.length() < 30.0 && numbers(whole) > 1.2;
    match overlapping[..] {
        _ if kept.iter().any(is_copy) => 0.0,
        [] => 1.0,
        [other] if !is_fragment(other) => 0.6,
        _ => 0.25,
    }
}

/// A long table of figures must leave room for the other fields.
fn is_one_of_many(site: &Site<'_>, column: &Column<'_>, kept: &[Column<'_>]) -> bool {
    let (page, at) = place(column);
    let is_neighbour = |it: &&Column| {
        it.label.is_some() && place(it).0 == page && (place(it).1.abs_diff(at) as f32) < NEAR
    };
    column.label.is_some()
        && !site.states_of_subject(column)
        && kept.iter().filter(is_neighbour).count() > 4
}

fn own_worth(site: &Site<'_>, column: &Column<'_>) -> f32 {
    let novelty = if site.pages.len() > 1 { site.novelty(column) } else { 0.35 };
    let (key, fully) = column.stated.as_ref().map_or(("", -1.0), |(key, fully)| (key, *fully));
    let stated = match column.role {
        // These are the trail of links to the page, and the site's name and logo.
        _ if key.starts_with("ListItem")
            || key.starts_with("BreadcrumbList")
            || key.ends_with("site_name") =>
        {
            return 0.0;
        }
        Role::Picture if novelty == 0.0 || column.share(|it| it.contains("logo")) > 0.5 => {
            return 0.0;
        }
        _ if site.is_of_subject(key) => 3.0,
        Role::Text => 1.3,
        _ => novelty,
    };
    let seen = match column.role {
        Role::Text => text_worth(site, column, novelty),
        Role::Picture => 1.2 * novelty,
        Role::Link => 0.5 * novelty + 0.5 * f32::from(column.label.is_some()),
    };
    let fill = column.by_record().count() as f32 / site.pages.len() as f32;
    let presence = if site.has_many_pages() { fill.sqrt().max(0.9) } else { fill.powf(1.3) };
    let prominence = worth::prominence(column) * (1.0 - 0.6 * column.share_within(is_hidden));
    presence * (seen * prominence + stated * (0.5 + 0.5 * fully) * prominence.max(0.4))
}

fn text_worth(site: &Site<'_>, column: &Column<'_>, novelty: f32) -> f32 {
    let is_title = column.share_within(|node| node.name() == "h1") > 0.5;
    let is_figure =
        column.length() < 30.0 && column.share(|it| it.contains(char::is_numeric)) > 0.9;
    let text = column.mass() / site.pages.len() as f32;
    let bulk =
        if column.repeats { (text / 100.0).ln_1p().min(3.0) } else { 0.3 * (text / 50.0).min(1.0) };
    let as_menu = if column.repeats && worth::is_link_text(column) { 0.3 } else { 1.0 };
    as_menu * novelty * (1.3 + bulk)
        + 2.5 * f32::from(is_title)
        + f32::from(column.label.is_some()) * if is_figure { 1.0 } else { 0.5 }
        + 0.4 * f32::from(is_figure)
}

fn is_hidden(node: Node<'_>) -> bool {
    let style = node.attribute("style").unwrap_or("").replace(' ', "");
    node.attribute("hidden").is_some() || style.contains("display:none") || node.name() == "label"
}
