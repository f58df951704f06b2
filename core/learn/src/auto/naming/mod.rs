//! Gives tables and columns the names that a person would.

mod spelling;
mod types;

use std::collections::HashSet;

use wrapsmith_page::Node;
use wrapsmith_schema::{FieldPath, is_name};

use super::site::Site;
use super::tables::{Column, Role, Table};
use spelling::{by_class, plural, singular, spelt};

/// A name that is given less directly than this is no better than another with a number.
const VAGUE: f32 = 0.45;

/// A name, and from 0 to 1 how directly the page gives it.
pub(super) type Suggestion = (String, f32);

/// Gives every part of the table its field. The root is the plural of its record.
pub(super) fn name<'p>(site: &Site<'p>, table: &mut Table<'p>) {
    let record = block_names(site, table).swap_remove(0);
    let root = plural(&record);
    let mut blocks = HashSet::from([root.clone(), record.clone()]);
    table.field = Some(FieldPath::root(&root).child(&record));
    name_blocks(site, table, &mut blocks);
    name_columns(site, table, &blocks);
}

/// A DTD declares each name once, so no two blocks share one, and no field has a block's.
fn name_blocks<'p>(site: &Site<'p>, table: &mut Table<'p>, taken: &mut HashSet<String>) {
    for list in &mut table.lists {
        let name = unused(block_names(site, list), taken);
        list.field = table.field.as_ref().map(|block| block.child(&name));
        name_blocks(site, list, taken);
    }
}

fn name_columns<'p>(site: &Site<'p>, table: &mut Table<'p>, blocks: &HashSet<String>) {
    let columns = &table.columns;
    let suggested: Vec<_> = columns.iter().map(|it| suggestions(site, table, it)).collect();
    let wholes: Vec<Option<usize>> = (0..columns.len()).map(|at| whole_of(columns, at)).collect();
    let claim = |at: usize| 4.0 * suggested[at][0].1 + columns[at].worth.min(1.5);
    let (mut order, parts): (Vec<usize>, Vec<usize>) =
        (0..columns.len()).partition(|at| wholes[*at].is_none());
    order.sort_by(|a, b| claim(*b).total_cmp(&claim(*a)));
    let (mut names, mut taken) = (vec![String::new(); columns.len()], blocks.clone());
    for at in order.into_iter().chain(parts) {
        let (best, others) = (&suggested[at][0].0, &suggested[at][1..]);
        let others = others.iter().filter(|it| it.1 >= VAGUE).map(|it| &it.0);
        let wanted = match wholes[at] {
            Some(whole) => {
                (1..=columns.len()).map(|number| format!("{}_{number}", names[whole])).collect()
            }
            None => [best].into_iter().chain(others).cloned().collect(),
        };
        names[at] = unused(wanted, &mut taken);
    }
    for (column, name) in table.columns.iter_mut().zip(names) {
        column.field = table.field.as_ref().map(|block| block.child(&name));
    }
    table.lists.iter_mut().for_each(|list| name_columns(site, list, blocks));
}

/// The column that this one is a piece of, and is named after for want of a label or a type.
fn whole_of(columns: &[Column<'_>], at: usize) -> Option<usize> {
    let piece = Some(&columns[at]).filter(|it| it.is_piece && types::by_form(it).is_none())?;
    let is_whole = |it: &Column| it.length() > piece.length() && it.overlaps(piece);
    let whole = columns[..at].iter().rposition(|it| is_whole(it) && it.slots == piece.slots)?;
    (piece.label.is_none() || piece.label == columns[whole].label).then_some(whole)
}

fn unused(names: Vec<String>, taken: &mut HashSet<String>) -> String {
    let numbered = (2..).map(|number| format!("{}_{number}", names[0]));
    let name = names.iter().cloned().chain(numbered).find(|it| !taken.contains(it));
    let name = name.unwrap_or_default();
    taken.insert(name.clone());
    name
}

/// Best first; never empty.
pub(super) fn block_names<'p>(site: &Site<'p>, table: &Table<'p>) -> Vec<String> {
    let first = table.records[0].first;
    if table.is_of_pages() {
        let title = table.columns.first().map(|column| column.model().element());
        let around = title.into_iter().flat_map(Node::ancestors).take(2);
        let is_part = |it: &Node| matches!(it.name(), "main" | "article" | "section");
        let by_class = around.filter(is_part).filter_map(|it| by_class(it, ""));
        let stated = site.subject.as_deref().and_then(spelt);
        return stated.into_iter().chain(by_class).chain(["page".into()]).collect();
    }
    let own = first.attribute("itemtype").and_then(|it| spelt(it.rsplit('/').next()?));
    let is_alone = table.records.iter().all(|it| it.first == it.last);
    // An id is often made of the record's own title.
    let is_shared = |name: &String| {
        table.records.iter().skip(1).take(3).any(|it| by_class(it.first, "").as_ref() == Some(name))
    };
    let own = own.into_iter().chain(by_class(first, "").filter(|it| is_alone && is_shared(it)));
    // What holds or heads a list is often the plural of its records, as in "Hotels in Leeds".
    let around = first.ancestors().take(2).filter_map(|it| by_class(it, ""));
    let headings = [table.label.clone(), first.region().heading().map(Node::text)];
    let words = headings.iter().flatten().flat_map(|it| it.split(' ').take(3)).filter_map(spelt);
    let plurals = around.chain(words).filter(|it| singular(it) != *it);
    own.chain(plurals).map(|it| singular(&it)).chain(["item".into(), "entry".into()]).collect()
}

/// Best first; never empty.
pub(super) fn suggestions<'p>(
    site: &Site<'p>,
    table: &Table<'p>,
    column: &Column<'p>,
) -> Vec<Suggestion> {
    let mut found: Vec<Suggestion> =
        by_property(site, column).into_iter().chain(by_label(column)).collect();
    let (holders, directness) = (holders(table, column), if column.is_piece { VAGUE } else { 0.8 });
    let attribute = |name| holders.iter().find_map(|it| spelt(it.attribute(name)?));
    found.extend(
        ["itemprop", "data-label"]
            .into_iter()
            .filter_map(attribute)
            .map(|it| (it, directness + 0.1)),
    );
    let block = table.field.as_ref().map_or("", FieldPath::name);
    found.extend(
        holders.iter().filter_map(|it| by_class(*it, block)).take(2).map(|it| (it, directness)),
    );
    found.retain(|(name, _)| is_name(name));
    if column.role == Role::Link {
        let text = column.model().element().text();
        let is_steady = column.mean(|item| f32::from(item.element().text() == text)) > 0.7;
        found.extend(spelt(&text).filter(|_| is_steady).map(|name| (name, 0.96)));
        for (name, directness) in &mut found {
            (*name, *directness) =
                (format!("{}_url", name.trim_end_matches("_url")), 0.6 * *directness);
        }
    }
    found.push(types::by_value(table, column));
    if column.repeats {
        found.iter_mut().for_each(|it| it.0 = singular(&it.0));
    }
    found.sort_by(|a, b| b.1.total_cmp(&a.1));
    found
}

fn by_property(site: &Site<'_>, column: &Column<'_>) -> Option<Suggestion> {
    let (key, _) = column.stated.clone().or_else(|| site.stated(column))?;
    let name = key.rsplit(['.', ':']).find_map(spelt)?;
    let prefix = site.subject.as_deref().and_then(spelt).unwrap_or_default() + "_";
    let own = name.strip_prefix(&prefix).unwrap_or(&name).to_owned();
    Some((own, if site.is_of_subject(&key) { 1.0 } else { 0.55 }))
}

/// A small word, as in "from $80", only leads up to a value.
fn by_label(column: &Column<'_>) -> Option<Suggestion> {
    let label = column.label.as_deref()?;
    let leads_up =
        label.len() <= 4 && label.starts_with(|c: char| c.is_ascii_lowercase()) || label == "By";
    let name =
        spelt(label).map(|it| if matches!(&*it, "no" | "nr") { "number".into() } else { it })?;
    Some((name, if leads_up { 0.52 } else { 0.95 }))
}

/// The elements that hold the value and little else, the innermost first.
fn holders<'p>(table: &Table<'p>, column: &Column<'p>) -> Vec<Node<'p>> {
    let value = &column.values[column.values.len() / 2];
    let (element, record) = (value.item.element(), table.records[value.record]);
    let size = |node: Node| node.page().text_map().range(node.region()).len();
    let label = column.label.as_ref().map_or(0, |label| label.len() + 2);
    let most = if column.is_piece { size(element) } else { value.item.shown.len() + label };
    let is_own = |it: &Node<'p>| *it != record.first || record.first != record.last;
    let around = element.self_and_ancestors().take(5).take_while(is_own);
    let own = around
        .clone()
        .take_while(|it| {
            size(*it) <= most.max(size(element) * usize::from(column.role != Role::Text))
        })
        .count();
    around.take(own + if column.repeats { 2 } else { 0 }).collect()
}
