//! One test for each way in which pages lay out their records.

use serde_json::{Value, json};

use crate::taught::{Taught, list_of, schema, two_give_all};

const TREES: [(&str, &str); 6] = [
    ("Common ash", "35 m"),
    ("Wych elm", "30 m"),
    ("Silver fir", "45 m"),
    ("Holm oak", "25 m"),
    ("Irish yew", "12 m"),
    ("Crab apple", "9 m"),
];

fn each(trees: &[(&str, &str)], template: &str) -> String {
    trees
        .iter()
        .map(|(name, height)| template.replace("NAME", name).replace("HEIGHT", height))
        .collect()
}

fn all_trees() -> Value {
    TREES.iter().map(|(name, height)| json!({"name": name, "height": height})).collect()
}

#[track_caller]
fn finds_all_trees(html: &str) -> Taught {
    let furniture = "<nav><ul><li><a href=/>Home page</a><li><a href=/map>Site map</a></ul></nav><h1>Trees</h1>";
    two_give_all(
        &list_of("name, height"),
        &format!("{furniture}{html}<footer><p>Open 9 to 5</p></footer>"),
        all_trees(),
    )
}

#[test]
fn cards() {
    let taught = finds_all_trees(&each(
        &TREES,
        "<div class=tree><h3>NAME</h3><p class=height>HEIGHT</p></div>",
    ));
    assert_eq!(taught.rule("item"), "//div[has-class('tree')]");
}

#[test]
fn table_rows_below_a_header_of_plain_cells() {
    finds_all_trees(&format!(
        "<table><tr><td>Tree name<td>Grown height{}</table>",
        each(&TREES, "<tr><td>NAME<td>HEIGHT")
    ));
}

#[test]
fn two_rows_for_each_record() {
    finds_all_trees(&format!(
        "<table>{}</table>",
        each(&TREES, "<tr><td><b>NAME</b><tr><td>HEIGHT")
    ));
}

#[test]
fn terms_with_their_definitions() {
    let taught = finds_all_trees(&format!("<dl>{}</dl>", each(&TREES, "<dt>NAME<dd>HEIGHT")));
    assert_eq!(taught.rule("item"), "runs(//dt)");
}

#[test]
fn a_run_of_siblings_that_only_their_order_tells_apart() {
    finds_all_trees(&format!("<div id=trees>{}</div>", each(&TREES, "<p>NAME</p><p>HEIGHT</p>")));
}

#[test]
fn one_line_for_each_record() {
    finds_all_trees(&format!("<p class=trees>{}</p>", each(&TREES, "NAME - HEIGHT<br>")));
}

#[test]
fn lines_parted_by_blank_lines() {
    finds_all_trees(&format!("<div class=trees>{}</div>", each(&TREES, "NAME<br>HEIGHT<br><br>")));
}

#[test]
fn a_list_split_over_sections_and_tables() {
    let section = |trees| {
        format!(
            "<section><h2>Wood</h2><table><tr><th>Name<th>Height{}</table></section>",
            each(trees, "<tr><td>NAME<td>HEIGHT")
        )
    };
    finds_all_trees(&(section(&TREES[..2]) + &section(&TREES[2..5]) + &section(&TREES[5..])));
}

#[test]
fn several_records_side_by_side_in_each_row() {
    let row = |trees| format!("<tr>{}", each(trees, "<td><b>NAME</b><br><i>HEIGHT</i>"));
    finds_all_trees(&format!("<table>{}{}</table>", row(&TREES[..3]), row(&TREES[3..])));
}

#[test]
fn a_column_for_each_record() {
    let (names, heights) = (each(&TREES, "<td>NAME"), each(&TREES, "<td>HEIGHT"));
    let taught = finds_all_trees(&format!(
        "<table><tr><th>Name{names}<tr><th>Soil{}<tr><th>Height{heights}</table>",
        "<td>clay".repeat(6)
    ));
    assert_eq!(taught.rule("item/height"), "row('Height')");
}

#[test]
fn advertisements_and_related_items_are_not_records() {
    let card = "<div class=card><h3>NAME</h3><span>HEIGHT</span></div>";
    let advertisement = "<div class='card sponsored'><h3>Long ladder</h3><span>8 m</span></div>";
    let related = each(&[("Dog rose", "3 m"), ("Blackthorn", "4 m")], card);
    finds_all_trees(&format!(
        "<main>{}{advertisement}{}</main><aside>{related}</aside>",
        each(&TREES[..3], card),
        each(&TREES[3..], card)
    ));
}

#[test]
fn no_rule_leans_on_a_striping_or_generated_class() {
    let rows = TREES.iter().zip(["odd", "odd", "even", "odd", "even", "odd"]);
    let rows = rows.map(|(tree, stripe)| each(&[*tree], &format!("<tr class='{stripe} css-1x9fk2'><td class='md:w-1/2'>NAME<td class=css-9zq1k7>HEIGHT")));
    let taught = finds_all_trees(&format!("<table>{}</table>", rows.collect::<String>()));
    assert!(!taught.script.source().contains("class"), "{}", taught.script.source());
}

#[test]
fn records_that_differ_in_their_tag() {
    let (first, rest) = (
        each(&TREES[..1], "<section><h3>NAME</h3><p>HEIGHT</section>"),
        each(&TREES[1..], "<article><h3>NAME</h3><p>HEIGHT</article>"),
    );
    finds_all_trees(&format!("<div id=trees>{first}{rest}</div>"));
}

#[test]
fn a_record_that_lacks_a_required_value_is_kept_so_that_the_run_reports_it() {
    let card = "<div class=tree><h3>NAME</h3><p class=height>HEIGHT</p></div>";
    let html = each(&TREES[..2], card)
        + "<div class=tree><h3>Box elder</h3></div>"
        + &each(&TREES[2..], card);
    let mut records = all_trees();
    records.as_array_mut().unwrap().insert(2, json!({"name": "Box elder"}));
    two_give_all(&list_of("name, height"), &html, records);
}

#[test]
fn groups_nest_as_deep_as_the_dtd() {
    let schema = schema(&[
        ("list", "author*"),
        ("author", "name, book*"),
        ("book", "title, edition*"),
        ("edition", "year, price"),
    ]);
    let edition = |year: u32| {
        (
            format!("<tr><td>{year}<td>${}.50", year % 37),
            json!({"year": year.to_string(), "price": format!("${}.50", year % 37)}),
        )
    };
    let book = |title: &str, years: &[u32]| {
        let (rows, editions): (String, Vec<Value>) =
            years.iter().map(|year| edition(*year)).unzip();
        (
            format!("<li><cite>{title}</cite><table>{rows}</table>"),
            json!({"title": title, "edition": editions}),
        )
    };
    let author = |name: &str, books: Vec<(String, Value)>| {
        let (items, books): (String, Vec<Value>) = books.into_iter().unzip();
        (format!("<h2>{name}</h2><ul>{items}</ul>"), json!({"name": name, "book": books}))
    };
    let (html, records): (String, Vec<Value>) = [
        author("Oda Wren", vec![book("Salt roads", &[1990, 1994]), book("Low tide", &[2001])]),
        author("Ivo Marsh", vec![book("Night ferry", &[1985])]),
        author(
            "Una Fell",
            vec![
                book("Dry stone", &[2010, 2012, 2019]),
                book("High fold", &[2020]),
                book("Tarn", &[2021]),
            ],
        ),
    ]
    .into_iter()
    .unzip();
    two_give_all(&schema, &html, records.into());
}

#[test]
fn an_optional_first_part_is_of_its_own_record_alone() {
    let teas = json!([
        {"flag": "Fresh", "name": "Misty Peak"}, {"name": "Jade Needle"}, {"flag": "Sale", "name": "Red Robe"},
        {"flag": "Rare", "name": "First Frost"}, {"name": "Silver Tip"}, {"flag": "New", "name": "Old Smoke"},
    ]);
    for (flag, name) in
        [("* ", "<b>*</b><br>"), ("<i>*</i> ", "<b>*</b> "), ("<p>*</p>", "<h3>*</h3>")]
    {
        let part =
            |form: &str, text: &serde_json::Value| text.as_str().map(|it| form.replace('*', it));
        let parts = teas
            .as_array()
            .unwrap()
            .iter()
            .flat_map(|it| [part(flag, &it["flag"]), part(name, &it["name"])]);
        let html = format!("<div>{}</div>", parts.flatten().collect::<String>());
        two_give_all(&list_of("flag?, name"), &html, teas.clone());
    }
}

#[test]
fn the_lines_of_a_card_are_not_records_that_share_its_values() {
    let teas = json!([
        {"name": "Misty", "price": "$1.00", "note": "as good as new", "date": "2000-01-12"},
        {"name": "Jade Needle", "price": "$53.33", "note": "picked before the spring rain", "date": "2001-07-25"},
        {"name": "Harbour", "price": "$715.56", "date": "2029-06-11"},
        {"name": "Copper Kettle Blend", "price": "$2.49", "note": "smoked lightly", "date": "2020-03-22"},
    ]);
    let card = |tea: &serde_json::Value| {
        let line =
            |(field, label)| Some(format!("<b>{label}:</b> {}<br>", tea.get(field)?.as_str()?));
        let labels = [("name", "Item"), ("price", "Price"), ("note", "Remark"), ("date", "Listed")];
        format!("<li>{}</li>", labels.into_iter().filter_map(line).collect::<String>())
    };
    let html =
        format!("<ul>{}</ul>", teas.as_array().unwrap().iter().map(card).collect::<String>());
    two_give_all(&list_of("name, price, note?, date"), &html, teas);
}

#[test]
fn the_paragraphs_under_a_heading_are_one_record() {
    let teas = json!([
        {"name": "Misty", "note": "as good as new", "date": "2002-08-28", "price": "$1.00"},
        {"name": "Jade Needle", "note": "picked early", "date": "2023-01-24", "price": "$9.61"},
        {"name": "Old Harbour", "date": "2001-01-29", "price": "$201.77"},
        {"name": "Copper Kettle Blend", "note": "smoked lightly", "date": "2008-08-22", "price": "$3.14"},
        {"name": "First Frost", "note": "rolled by hand", "date": "2024-06-26", "price": "$245.14"},
    ]);
    let run = |tea: &serde_json::Value| {
        let line = |(field, label)| Some(format!("<p>{label}: {}</p>", tea.get(field)?.as_str()?));
        let lines = [("note", "Remark"), ("date", "Listed"), ("price", "Price")]
            .into_iter()
            .filter_map(line);
        format!("<h3>{}</h3>{}", tea["name"].as_str().unwrap(), lines.collect::<String>())
    };
    let html =
        format!("<div>{}</div>", teas.as_array().unwrap().iter().map(run).collect::<String>());
    two_give_all(&list_of("name, note?, date, price"), &html, teas);
}
