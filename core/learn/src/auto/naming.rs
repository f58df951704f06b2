//! Gives tables and columns the names that a person would.

use std::collections::HashSet;

use wrapsmith_page::Node;
use wrapsmith_schema::{FieldPath, is_name};

use super::site::Site;
use super::tables::{Column, Role, Table};
use crate::names::{Naming, naming, steady_part, words};

/// Words of class names that speak of markup, and not of what it holds.
const EMPTY_WORDS: &str = "field fields view views value item items text content wrapper wrap \
    container inner outer body box block cell col column row display single link links element \
    list group card entry result results default normal rich main primary info data node \
    section table grid teaser js";
const MOST_WORDS: usize = 4;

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
    let suggested: Vec<_> = table.columns.iter().map(|it| suggestions(site, table, it)).collect();
    let mut order: Vec<usize> = (0..suggested.len()).collect();
    let claim = |at: usize| 4.0 * suggested[at][0].1 + table.columns[at].worth.min(1.5);
    order.sort_by(|a, b| claim(*b).total_cmp(&claim(*a)));
    let mut taken = blocks.clone();
    for at in order {
        let name = unused(suggested[at].iter().map(|it| it.0.clone()).collect(), &mut taken);
        table.columns[at].field = table.field.as_ref().map(|block| block.child(&name));
    }
    table.lists.iter_mut().for_each(|list| name_columns(site, list, blocks));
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
    if table.is_of_pages() {
        let body = table.records[0].first.descendants().find(|node| node.name() == "body");
        let title = table.columns.first().map(|column| column.model().element());
        let around = title.into_iter().flat_map(Node::ancestors).take_while(|it| Some(*it) != body);
        let by_class = around.take(2).chain(body).filter_map(|it| by_class(it, ""));
        let stated = site.subject.as_deref().and_then(spelt);
        return stated
            .into_iter()
            .chain(by_class.filter(|it| !it.contains('_')))
            .chain(["page".into()])
            .collect();
    }
    let record = table.records[table.records.len() / 2].first;
    let own = record.attribute("itemtype").and_then(|it| spelt(it.rsplit('/').next()?));
    let is_alone = table.records.iter().all(|it| it.first == it.last);
    let own = own.into_iter().chain(by_class(record, "").filter(|_| is_alone));
    let around = record.ancestors().take(2).filter_map(|it| by_class(it, ""));
    let heading = record.region().heading().map(Node::text).filter(|it| it.split(' ').count() < 3);
    let headings = [table.label.clone(), heading].into_iter().flatten().filter_map(|it| spelt(&it));
    let plurals = around.chain(headings).filter(|it| singular(it) != *it).map(|it| singular(&it));
    own.map(|it| singular(&it)).chain(plurals).chain(["item".into(), "entry".into()]).collect()
}

/// Best first; never empty.
pub(super) fn suggestions<'p>(
    site: &Site<'p>,
    table: &Table<'p>,
    column: &Column<'p>,
) -> Vec<Suggestion> {
    let block = table.field.as_ref().map_or("", FieldPath::name);
    let subject = site.subject.as_deref().and_then(spelt).unwrap_or_default();
    let stated = column.stated.clone().or_else(|| site.stated(column));
    let property = stated.map(|(key, _)| {
        let name = key.rsplit(['.', ':']).find_map(spelt).unwrap_or_default();
        let own = name.strip_prefix(&format!("{subject}_")).unwrap_or(&name).to_owned();
        (own, if site.is_of_subject(&key) { 1.0 } else { 0.55 })
    });
    let holders = holders(table, column);
    let attribute = |name| holders.iter().find_map(|it| spelt(it.attribute(name)?));
    let directness = if column.is_piece { 0.45 } else { 0.8 };
    let label = column.label.as_deref().and_then(spelt);
    let label = label.map(|it| if matches!(&*it, "no" | "nr") { "number".into() } else { it });
    let class = holders.iter().filter_map(|it| by_class(*it, block)).take(2);
    let (kind, certainty) = by_value(table, column);
    let mut found: Vec<Suggestion> = [label.map(|it| (it, 0.95)), property]
        .into_iter()
        .flatten()
        .chain(
            ["itemprop", "data-label"]
                .into_iter()
                .filter_map(attribute)
                .map(|it| (it, directness + 0.1)),
        )
        .chain(class.map(|it| (it, directness)))
        .filter(|(name, _)| is_name(name))
        .collect();
    if column.role == Role::Link {
        let text = Some(column.model().element().text())
            .filter(|it| column.mean(|item| f32::from(item.element().text() == *it)) > 0.7);
        found.extend(text.and_then(|it| spelt(&it)).map(|it| (it, 0.96)));
        found
            .iter_mut()
            .for_each(|it| *it = (format!("{}_url", it.0.trim_end_matches("_url")), 0.6 * it.1));
    }
    found.push((kind.into(), certainty));
    if column.repeats {
        found.iter_mut().for_each(|it| it.0 = singular(&it.0));
    }
    found.sort_by(|a, b| b.1.total_cmp(&a.1));
    found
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

/// The last words of the first class or id that says something.
fn by_class(node: Node<'_>, block: &str) -> Option<String> {
    let said = |class: &str| {
        let class = if naming(class) == Naming::Unsteady { steady_part(class)? } else { class };
        let own = class.split("--").next()?.rsplit("__").next()?;
        let is_telling =
            |word: &String| word.len() > 1 && !EMPTY_WORDS.split(' ').any(|it| it == word);
        let mut words: Vec<String> = words(own).map(str::to_lowercase).filter(is_telling).collect();
        if let Some(at) = words.iter().position(|it| it == block).filter(|at| at + 1 < words.len())
        {
            words.drain(..=at);
        }
        let name = words[words.len().saturating_sub(2)..].join("_");
        (naming(class) == Naming::Meaningful && is_name(&name)).then_some(name)
    };
    node.classes().chain(node.attribute("id")).find_map(said)
}

fn by_value<'p>(table: &Table<'p>, column: &Column<'p>) -> (&'static str, f32) {
    let mostly = |test: fn(&str) -> bool| column.share(test) > 0.7;
    let is_short = column.length() < 30.0;
    let stands_in = |test: fn(Node) -> bool| column.share_within(test) > 0.7;
    let is_heading = stands_in(|node| node.is_heading());
    let is_wordy = |it: &&Column| {
        it.role == Role::Text
            && !it.is_shared
            && (6.0..120.0).contains(&it.length())
            && it.variety() > 0.6
            && it.share(|text| digits(text) * 5 < text.len()) > 0.7
    };
    let is_first_name =
        table.columns.iter().find(is_wordy).is_some_and(|it| std::ptr::eq(it, column));
    match column.role {
        Role::Picture => ("image", 0.6),
        Role::Link if mostly(|link| link.starts_with("mailto:")) => ("email_url", 0.7),
        Role::Link => ("url", 0.7),
        _ if column.is_of_dates() => ("date", 0.7),
        _ if is_short && mostly(is_price) => ("price", 0.7),
        _ if mostly(|it| {
            !it.contains(' ') && it.split_once('@').is_some_and(|it| it.1.contains('.'))
        }) =>
        {
            ("email", 0.7)
        }
        _ if is_short && mostly(is_phone) => ("phone", 0.5),
        _ if mostly(|it| it.parse().is_ok_and(|year: u32| (1500..2100).contains(&year))) => {
            ("year", 0.6)
        }
        _ if mostly(|it| {
            it.chars().all(|c| c.is_numeric() || ".,-−+ ".contains(c))
                && it.rfind('-').is_none_or(|at| at == 0)
        }) =>
        {
            ("number", 0.5)
        }
        _ if is_short && mostly(|it| digits(it) * 3 >= it.len()) => ("code", 0.5),
        _ if column.is_shared => ("heading", 0.5),
        _ if is_heading && !column.repeats => ("title", 0.6),
        _ if column.repeats && stands_in(|node| node.name() == "p") => ("paragraph", 0.5),
        _ if column.length() > 120.0 => ("description", 0.5),
        _ if is_first_name && !column.repeats => ("name", 0.5),
        _ => ("text", 0.2),
    }
}

fn digits(text: &str) -> usize {
    text.bytes().filter(u8::is_ascii_digit).count()
}

fn is_price(text: &str) -> bool {
    let is_currency =
        |word: &str| matches!(word, "USD" | "EUR" | "GBP" | "CHF" | "AUD" | "CAD" | "kr" | "zł");
    digits(text) > 0
        && (text.contains(['$', '€', '£', '¥', '₹', '₩', '₽']) || text.split(' ').any(is_currency))
}

fn is_phone(text: &str) -> bool {
    let is_dialled = text.chars().all(|c| c.is_ascii_digit() || "+()- ./".contains(c));
    let is_grouped = text.starts_with(['+', '(', '0']) || text.matches(['-', ' ']).count() == 2;
    is_dialled && is_grouped && (8..=15).contains(&digits(text))
}

/// `date_filed` of "Date Filed:" or `dateFiled`.
fn spelt(text: &str) -> Option<String> {
    let text = text.replace("(s)", "s").replace(['\'', '’'], "");
    let words: Vec<String> = words(&text).take(MOST_WORDS).map(str::to_lowercase).collect();
    Some(words.join("_")).filter(|name| is_name(name))
}

fn singular(name: &str) -> String {
    let is_kept =
        name.len() < 4 || ["ss", "us", "is", "news", "series"].iter().any(|it| name.ends_with(it));
    match name.strip_suffix('s').filter(|_| !is_kept) {
        Some(stem) if stem.ends_with("ie") && !stem.ends_with("vie") => {
            format!("{}y", &stem[..stem.len() - 2])
        }
        Some(stem) if ["sse", "xe", "che", "she"].iter().any(|it| stem.ends_with(it)) => {
            stem[..stem.len() - 1].into()
        }
        stem => stem.unwrap_or(name).into(),
    }
}

fn plural(name: &str) -> String {
    match name.strip_suffix('y').filter(|stem| !stem.ends_with(['a', 'e', 'o', 'u'])) {
        Some(stem) => format!("{stem}ies"),
        None if ["s", "x", "ch", "sh"].iter().any(|it| name.ends_with(it)) => format!("{name}es"),
        None => format!("{name}s"),
    }
}
