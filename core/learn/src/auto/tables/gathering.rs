//! Makes a column of each slot and a table of each list. Parts that read as one text are one value.

use wrapsmith_page::Node;

use super::{Column, Role, Table, Value, tidying};
use crate::auto::align::{List, Part, Record, Slot, TEXT, Token, is_wording};
use crate::auto::site::Site;
use crate::item::Item;
use crate::lesson::spread;

/// A line that is longer than this is not one value made of parts.
const LONGEST_PHRASE: f32 = 160.0;

/// The table with one record for each page, and all that the template has.
pub(super) fn pages<'p>(site: &Site<'p>, template: &[Part<'p>]) -> Table<'p> {
    let records = site.pages.iter().enumerate().map(Record::of_page).collect();
    Table { records, ..gathered(template, false) }
}

fn gathered<'p>(parts: &[Part<'p>], is_in_list: bool) -> Table<'p> {
    let mut table = Table::default();
    for part in parts {
        let found = match part {
            Part::Slot(slot) if slot.model().is_label && is_in_list => continue,
            // What a few pages all have may be a value all the same, if they state it to machines.
            Part::Slot(slot) if slot.model().is_label => {
                table.columns.extend(
                    text_of(slot, vec![slot.model().first])
                        .map(|it| Column { is_label: true, ..it }),
                );
                continue;
            }
            Part::Slot(slot) => of_slot(slot, is_in_list),
            Part::List(list) => of_list(list, is_in_list),
        };
        table.columns.extend(found.columns);
        table.lists.extend(found.lists);
    }
    table
}

fn of_list<'p>(list: &List<'p>, is_in_list: bool) -> Table<'p> {
    let (records, label) = (list.records.clone(), list.label.map(str::to_owned));
    let mut table = Table { records, label, ..gathered(&list.body, true) };
    if is_in_list && is_prose(&table) {
        return Table { columns: joined(&table).into_iter().collect(), ..Table::default() };
    }
    tidying::tidy(&mut table);
    let has_data = !table.columns.is_empty() || !table.lists.is_empty();
    Table { lists: has_data.then_some(table).into_iter().collect(), ..Table::default() }
}

/// Whether the records are the paragraphs or lines of one text.
fn is_prose(list: &Table<'_>) -> bool {
    let is_paragraph = |it: &Record| matches!(it.first.name(), "p" | TEXT);
    let Some(whole) = list.whole().filter(|_| list.records.iter().all(is_paragraph)) else {
        return false;
    };
    let is_structured = list.columns.iter().filter(|it| list.fill(it) > 0.7).count() > 1;
    whole.length() > 50.0 && !is_structured
}

fn joined<'p>(list: &Table<'p>) -> Option<Column<'p>> {
    let value = |run: &[Record<'p>]| {
        let (first, last) = (run[0], run[run.len() - 1]);
        Value::shown(first.owner, first.first, Record { last: last.last, ..first }.shown())
    };
    let values = list.records.chunk_by(|a, b| a.owner == b.owner).filter_map(value);
    let column = Column::new(Role::Text, values, list.whole()?.slots)?;
    Some(Column { label: list.label.clone(), ..column })
}

fn of_slot<'p>(slot: &Slot<'p>, is_in_list: bool) -> Table<'p> {
    let mut table = gathered(&slot.inner, is_in_list);
    if slot.model().tag == TEXT {
        table.columns.extend(text_of(slot, vec![slot.model().first]));
    } else if let Some(whole) = whole_of(slot, &table, is_in_list) {
        let is_line = slot.tokens.iter().all(is_one_line);
        let is_all = is_in_list && (is_line && is_phrase(&table, &whole) || is_one_text(&table));
        let may_be_all = match is_in_list {
            true => is_named_value(slot, &table, &whole),
            false => is_line && (!has_link(&table, &whole) || whole.share(starts_with_digit) > 0.5),
        };
        if is_all {
            table.columns.retain(|column| column.role != Role::Text);
            table.lists.clear();
        }
        if is_all || may_be_all {
            table.columns.insert(0, tidying::without_label(whole));
        }
    }
    table.columns.extend(address_of(slot));
    label_of(slot).into_iter().for_each(|label| give_label(&mut table, label));
    table
}

/// All the text of an element that has several parts, unless they have labels of their own.
fn whole_of<'p>(slot: &Slot<'p>, parts: &Table<'p>, is_in_list: bool) -> Option<Column<'p>> {
    let mut texts = parts.all_columns();
    texts.retain(|column| column.role == Role::Text && !column.is_label);
    let label = texts.first()?.label.clone();
    let has_parts =
        texts.len() > 1 || !parts.lists.is_empty() || !is_in_list && slot.inner.len() > 1;
    let is_label =
        |other: &String| other.len() > 3 && is_in_list || slot.model().text.contains([':', '：']);
    let is_labelled_twice =
        texts.iter().any(|it| it.label != label && it.label.as_ref().is_some_and(is_label));
    let slots = (has_parts && !is_labelled_twice).then(|| texts.iter().map(|it| it.slots[0]))?;
    Some(Column { label, ..text_of(slot, slots.collect())? })
}

/// The label is that of the first text, of the first list, and of any address.
fn give_label(parts: &mut Table<'_>, label: String) {
    let mut texts = parts.columns.iter_mut().filter(|it| it.role == Role::Text && !it.is_label);
    let named = texts.find(|column| column.share(|text| text != label) > 0.5);
    if let Some(column) = named.filter(|column| column.label.is_none()) {
        *column = tidying::without_label(Column { label: Some(label.clone()), ..column.clone() });
    }
    let addresses = parts.columns.iter_mut().filter(|it| it.role != Role::Text);
    let list = parts.lists.first_mut().map(|list| &mut list.label);
    for unnamed in addresses.map(|column| &mut column.label).chain(list) {
        unnamed.get_or_insert_with(|| label.clone());
    }
}

/// A cell, a heading or a link is one value to its author, unless it plainly holds several.
fn is_named_value(slot: &Slot<'_>, parts: &Table<'_>, whole: &Column<'_>) -> bool {
    let element = slot.model().first;
    let is_short = whole.length() < 26.0
        && parts.columns.iter().all(|it| it.role == Role::Text && it.label.is_none());
    let is_wording = || {
        slot.tokens.iter().all(is_one_line)
            && parts.texts().all(|it| {
                it.share(|text| {
                    text.contains(char::is_alphabetic) && !text.contains(char::is_numeric)
                }) > 0.5
            })
            && whole.share(|text| text.contains(['|', '(', ':', '–', '—']) || text.contains(" - "))
                < 0.5
    };
    element.is_cell() && (is_short || has_only_remarks(parts))
        || (element.is_cell() || element.is_heading() || element.name() == "a") && is_wording()
}

fn has_link(parts: &Table<'_>, whole: &Column<'_>) -> bool {
    parts.columns.iter().any(|it| it.role == Role::Link && it.values.len() * 2 > whole.values.len())
}

fn starts_with_digit(text: &str) -> bool {
    text.starts_with(char::is_numeric)
}

fn label_of(slot: &Slot<'_>) -> Option<String> {
    let own = slot.tokens.iter().filter_map(|token| token.label);
    let own = own.clone().next().filter(|_| own.count() * 2 >= slot.tokens.len());
    let cell = slot.tokens[slot.tokens.len() / 2].first;
    let heading = || cell.column_headings().next_back().filter(|_| cell.is_cell());
    own.map(str::to_owned).or_else(|| heading().map(Node::text).filter(|text| is_wording(text)))
}

fn text_of<'p>(slot: &Slot<'p>, slots: Vec<Node<'p>>) -> Option<Column<'p>> {
    let value = |token: &Token<'p>| Value::shown(token.owner, token.first, token.shown());
    Column::new(Role::Text, slot.tokens.iter().filter_map(value), slots)
}

fn address_of<'p>(slot: &Slot<'p>) -> Option<Column<'p>> {
    let role = match slot.model().tag {
        "a" => Role::Link,
        "img" => Role::Picture,
        _ => return None,
    };
    let value = |token: &Token<'p>| {
        let node = token.first;
        let attribute =
            if role == Role::Link { node.attribute_node("href") } else { node.picture() };
        let item = Item::attribute(attribute?);
        let is_tiny =
            ["width", "height"].iter().any(|it| matches!(node.attribute(it), Some("0" | "1")));
        let leads_nowhere = item.text.is_empty()
            || item.text.starts_with('#')
            || item.text.to_ascii_lowercase().starts_with("javascript:");
        (!is_tiny && !leads_nowhere).then_some(Value { record: token.owner, item })
    };
    Column::new(role, slot.tokens.iter().filter_map(value), vec![slot.model().first])
}

fn is_one_line(token: &Token<'_>) -> bool {
    let is_break = |node: Node<'_>| node.is_block();
    !token.first.descendants().any(is_break)
}

/// Whether the parts of a line run on as words do, as in "2 cups flour".
fn is_phrase(parts: &Table<'_>, whole: &Column<'_>) -> bool {
    let (mut joints, mut smooth) = (0, 0);
    let mut starts = Vec::new();
    for column in parts.all_columns().into_iter().filter(|column| column.role == Role::Text) {
        starts.extend(spread(&column.values, 20).map(|value| &value.item));
    }
    for item in starts {
        let line = item.node.ancestors().find(|up| up.is_block()).unwrap_or(item.node);
        let map = line.page().text_map();
        let before =
            &map.text()[map.range(line.region()).start.min(item.shown.start)..item.shown.start];
        if before.contains(char::is_alphanumeric) && !before.trim_end().ends_with(':') {
            joints += 1;
            let goes_on = item.text.starts_with(char::is_lowercase)
                && !item.text.split(' ').next().is_some_and(|it| it.contains(['@', '/', '.']));
            smooth += usize::from(goes_on);
        }
    }

    whole.length() < LONGEST_PHRASE
        && !has_link(parts, whole)
        && smooth * 5 > joints * 3
        && whole.share(|text| text.contains(char::is_numeric)) > 0.5
}

fn is_one_text(parts: &Table<'_>) -> bool {
    parts.texts().any(|column| column.length() > LONGEST_PHRASE) && has_only_remarks(parts)
}

/// Whether the parts are one text, and odds and ends that few of those texts have.
fn has_only_remarks(parts: &Table<'_>) -> bool {
    let Some(main) = parts.texts().max_by(|a, b| a.mass().total_cmp(&b.mass())) else {
        return false;
    };
    let mut others = parts.all_columns().into_iter().filter(|it| !std::ptr::eq(*it, main));
    let is_odd = |it: &Column| it.label.is_none() && it.values.len() * 2 < main.values.len();
    others.all(is_odd)
}
