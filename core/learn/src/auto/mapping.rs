//! Fits a table into a DTD that the author gave. A field takes a column only if something on the
//! page, or the type of its values, goes by the field's name.

use wrapsmith_schema::{Field, Schema};

use super::naming::{block_names, suggestions};
use super::site::Site;
use super::tables::{Column, Role, Table};
use crate::assignment::Market;
use crate::vocabulary::Vocabulary;

const LEAST_FIT: f32 = 0.28;
/// A DTD that names more elements within one record is not searched to its end.
const MOST_FIELDS: usize = 400;

/// The tables that fit, with only their parts that have a field; the fullest fit first.
pub(super) fn fitted<'p>(
    site: &Site<'p>,
    schema: &Schema,
    tables: Vec<(usize, Table<'p>)>,
) -> Vec<(usize, Table<'p>)> {
    let blocks: Vec<Field> = [schema.root()].into_iter().chain(members(&schema.root()).1).collect();
    let best_fit = |(at, table): (usize, Table<'p>)| {
        let suits = |block: &&Field| block.repeats() || table.is_of_pages();
        let fits = blocks.iter().filter(suits).map(|block| fit(site, table.clone(), block));
        let (score, table) = fits.max_by(|a, b| a.0.total_cmp(&b.0))?;
        (score > 0.0).then_some((score * 0.85_f32.powi(at as i32), at, table))
    };
    let mut fits: Vec<_> = tables.into_iter().filter_map(best_fit).collect();
    fits.sort_by(|a, b| b.0.total_cmp(&a.0));
    fits.into_iter().map(|(_, at, table)| (at, table)).collect()
}

/// The fields of one record of the block, and the blocks that repeat in it.
fn members(block: &Field) -> (Vec<Field>, Vec<Field>) {
    let (mut fields, mut lists, mut pending) = (Vec::new(), Vec::new(), block.children());
    pending.reverse();
    for _ in 0..MOST_FIELDS {
        let Some(field) = pending.pop() else { break };
        match (field.is_block(), field.repeats()) {
            _ if field.is_recursive() => {}
            (true, true) => lists.push(field),
            (true, false) => pending.extend(field.children().into_iter().rev()),
            (false, _) => fields.extend(field.holds_text().then_some(field)),
        }
    }
    (fields, lists)
}

fn fit<'p>(site: &Site<'p>, mut table: Table<'p>, block: &Field) -> (f32, Table<'p>) {
    table.field = Some(block.path.clone());
    let (fields, blocks) = members(block);
    let names: Vec<_> = table.columns.iter().map(|it| suggestions(site, &table, it)).collect();
    let scores = |field: &Field| {
        let words = Vocabulary::of(field);
        let score = |(column, names): (&Column, &Vec<(String, f32)>)| {
            let says = |(name, directness): &(String, f32)| {
                // Of two names that fit, the one that says nothing else is the better.
                words.affinity(name) * directness - 0.03 * name.matches('_').count() as f32
            };
            let fit =
                names.iter().map(says).fold(0.0, f32::max) * suitability(field, &words, column);
            if fit < LEAST_FIT { -1.0 } else { fit + 0.05 * column.worth.min(4.0) }
        };
        table.columns.iter().zip(&names).map(score).collect()
    };
    let assignment = Market::new(fields.iter().map(scores).collect(), |a, b| a.1 == b.1).best(None);
    for (field, pick) in fields.iter().zip(assignment.picks) {
        pick.into_iter().for_each(|at| table.columns[at].field = Some(field.path.clone()));
    }
    table.columns.retain(|column| column.field.is_some());

    let fits_of = |block: &Field| -> Vec<(f32, Table<'p>)> {
        let words = Vocabulary::of(block);
        let fit = |list: &Table<'p>| {
            let named =
                block_names(site, list).iter().map(|it| words.affinity(it)).fold(0.0, f32::max);
            let (score, list) = fit(site, list.clone(), block);
            (if score > 0.0 { score + named } else { -1.0 }, list)
        };
        table.lists.iter().map(fit).collect()
    };
    let fits: Vec<_> = blocks.iter().map(fits_of).collect();
    let scores = fits.iter().map(|fits| fits.iter().map(|fit| fit.0).collect()).collect();
    let lists = Market::new(scores, |a, b| a.1 == b.1).best(None);
    let picked = fits.into_iter().zip(lists.picks);
    table.lists = picked.filter_map(|(mut fits, pick)| Some(fits.swap_remove(pick?).1)).collect();
    (assignment.score + lists.score, table)
}

/// From 0 to 1, by what kind of value the field's name asks for.
fn suitability(field: &Field, words: &Vocabulary, column: &Column<'_>) -> f32 {
    let asks_for = |word: &str| words.affinity(word) > 0.2;
    let by_role = match column.role {
        Role::Link => f32::from(asks_for("url") && !asks_for("image")),
        Role::Picture if asks_for("image") => 1.0,
        Role::Picture => 0.6 * f32::from(!asks_for("url")),
        Role::Text if asks_for("url") || asks_for("image") => 0.0,
        Role::Text if asks_for("date") && !column.is_of_dates() => 0.5,
        Role::Text => 1.0,
    };
    match (field.repeats(), column.repeats) {
        (false, true) => 0.0,
        (true, false) => 0.6 * by_role,
        _ => by_role,
    }
}
