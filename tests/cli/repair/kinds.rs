//! One test for each kind of redesign. The shop's new pages have none of the old values.

use serde_json::{Value, json};

use super::shop::{Classes, DTD, Design, Shape};
use super::{learned, mended, run};

#[track_caller]
fn assert_mended(old: &Design, new: &Design) {
    let scratch = learned(DTD, &old.page(0..8), &old.records(0..2));
    assert_eq!(mended(&scratch, &new.page(20..27)), new.records(20..27));
}

/// A DTD of these declarations, in which the `leaves` hold text.
fn dtd(blocks: &str, leaves: &str) -> String {
    leaves.split(' ').fold(blocks.into(), |all, leaf| format!("{all}\n<!ELEMENT {leaf} (#PCDATA)>"))
}

fn each(texts: &[&str], html: impl Fn(&str) -> String) -> String {
    texts.iter().map(|text| html(text)).collect()
}

#[test]
fn renamed_classes() {
    let unlabelled = |classes| Design { has_labels: false, ..Design::new(Shape::Cards, classes) };
    assert_mended(&unlabelled(Classes::Plain), &unlabelled(Classes::Prefixed));
}

#[test]
fn a_table_becomes_cards_in_new_containers() {
    let cards = Design { containers: 3, ..Design::new(Shape::Cards, Classes::Generated) };
    assert_mended(&Design::new(Shape::Table, Classes::Plain), &cards);
}

#[test]
fn cards_become_runs_of_siblings_in_another_order() {
    let runs =
        Design { fields: vec![5, 0, 4, 3, 2, 1], ..Design::new(Shape::Runs, Classes::Generated) };
    assert_mended(&Design::new(Shape::Cards, Classes::Plain), &runs);
}

#[test]
fn a_learned_rule_follows_its_column_without_a_repair() {
    let old = Design::new(Shape::Table, Classes::Generated);
    let new = Design { fields: vec![0, 1, 2, 4, 3, 5], ..old.clone() };
    let scratch = learned(DTD, &old.page(0..8), &old.records(0..2));
    scratch.write("new.html", new.page(20..27));
    assert_eq!(run(&scratch, "old", "new.html").done().json(), new.records(20..27));
}

#[test]
fn only_the_rule_that_broke_changes() {
    let design = Design { has_labels: false, ..Design::new(Shape::Cards, Classes::Plain) };
    let scratch = learned(DTD, &design.page(0..8), &design.records(0..2));
    let script = scratch.read("old/wrapper.wrap").replace("shop {", "# Crockery only.\nshop {");
    let own_rule = |line: &str| match line.trim_start().starts_with("code") {
        true => "    code = p[starts-with(., 'CR-')]   # by hand\n".into(),
        false => format!("{line}\n"),
    };
    let script: String = script.lines().map(own_rule).collect();
    scratch.write("old/wrapper.wrap", &script);
    let page = design.page(20..27).replace("class='maker'", "class='maker-name'");
    assert_eq!(mended(&scratch, &page), design.records(20..27));
    assert_eq!(scratch.read("mended/wrapper.wrap"), script.replace("'maker'", "'maker-name'"));
}

#[test]
fn cells_merge_into_one_line_and_dates_move_into_headings() {
    let schema =
        dtd("<!ELEMENT cases (case*)> <!ELEMENT case (number, title, date)>", "number title date");
    let names = [
        "Moss v. Reed",
        "State v. Tarrow",
        "Quill v. Harbour Board",
        "Rell v. Ossery",
        "State v. Merrow",
        "Abernal v. Town of Leam",
    ];
    let case = |year: u32, at: usize, date: String| json!({"number": format!("{year}-{}", 1040 + at * 17), "title": names[(at + year as usize) % 6].replace("State", &format!("County {}", ["Hall", "Park"][year as usize % 2])), "date": date});
    let text = |record: &Value, key: &str| record[key].as_str().unwrap().to_owned();
    let old: Vec<Value> = (0..6).map(|at| case(30, at, format!("0{}/11/2030", at + 1))).collect();
    let row = |it: &Value| {
        format!("<tr><td>{}<td>{}<td>{}", text(it, "number"), text(it, "title"), text(it, "date"))
    };
    let rows: String = old.iter().map(row).collect();
    let scratch = learned(
        &schema,
        &format!("<table><tr><th>No.<th>Case<th>Filed{rows}</table>"),
        &json!(old[..2]),
    );

    let new: Vec<Value> =
        (0..6).map(|at| case(31, at, format!("March {}, 2031", 4 + at / 2))).collect();
    let line = |it: &Value| format!("<li>{} - {}</li>", text(it, "number"), text(it, "title"));
    let day = |two: &[Value]| {
        format!("<h2>{}</h2><ul>{}{}</ul>", text(&two[0], "date"), line(&two[0]), line(&two[1]))
    };
    scratch.write("new.html", new.chunks(2).map(day).collect::<String>());
    // That one date now serves several records is for the author to confirm.
    scratch.wrapsmith("repair old new.html -o mended --accept date").done();
    assert_eq!(run(&scratch, "mended", "new.html").done().json(), json!(new));
}

#[test]
fn nested_groups() {
    let schema = dtd(
        "<!ELEMENT menu (course*)> <!ELEMENT course (heading, dish+)> <!ELEMENT dish (name, price)>",
        "heading name price",
    );
    let menu = |headings: [&str; 3], dishes: [&str; 3], cents: u32| -> Value {
        let dish = |course: usize, at: usize| json!({"name": format!("{} with {}", dishes[at], ["leeks", "red onion", "thyme"][course]), "price": format!("€{}.{cents}", 5 + course * 4 + at)});
        (0..3).map(|it| json!({"heading": headings[it], "dish": (0..2 + it % 2).map(|at| dish(it, at)).collect::<Value>()})).collect()
    };
    let page = |menu: &Value, course: &str, dish: &str| -> String {
        let fill = |form: &str, record: &Value, key: &str| {
            form.replace(&key.to_uppercase(), record[key].as_str().unwrap())
        };
        let dishes = |it: &Value| {
            it["dish"]
                .as_array()
                .unwrap()
                .iter()
                .map(|it| fill(&fill(dish, it, "name"), it, "price"))
                .collect::<String>()
        };
        menu.as_array()
            .unwrap()
            .iter()
            .map(|it| fill(course, it, "heading").replace("DISHES", &dishes(it)))
            .collect()
    };
    let old =
        menu(["Starters", "Mains", "Sides"], ["Lentil soup", "Baked trout", "Barley stew"], 50);
    let old_page = page(
        &old,
        "<div class=course><h2>HEADING</h2><table>DISHES</table></div>",
        "<tr><td class=dish>NAME<td class=price>PRICE",
    );
    let new =
        menu(["Lunch", "Supper", "Specials"], ["Bean salad", "Roast squash", "Potato cake"], 90);
    let new_page = page(
        &new,
        "<section><header><h2>HEADING</h2></header><ul>DISHES</ul></section>",
        "<li><em class=dish-price>PRICE</em> <b class=dish-name>NAME</b></li>",
    );
    assert_eq!(mended(&learned(&schema, &old_page, &old), &new_page), new);
}

#[test]
fn a_page_of_one_record_is_found_by_its_structured_data() {
    let schema = dtd(
        "<!ELEMENT recipes (recipe*)> <!ELEMENT recipe (title, ingredient+, step+)>",
        "title ingredient step",
    );
    let ingredients = ["200 g red lentils", "1 large onion", "2 tbsp olive oil"];
    let steps = [
        "Chop the onion and fry it gently in the oil.",
        "Add the lentils and water, and simmer for half an hour.",
    ];
    let item = |text: &str| format!("<li>{text}</li>");
    let old_page = format!(
        "<h1>Lentil soup</h1><ul class=ingredients>{}</ul><ol class=method>{}</ol>",
        each(&ingredients, item),
        each(&steps, item)
    );
    let scratch = learned(
        &schema,
        &old_page,
        &json!([{"title": "Lentil soup", "ingredient": ingredients, "step": steps}]),
    );

    let ingredients = ["300 g plain flour", "2 small eggs", "1 tsp salt", "50 ml milk"];
    let tools = ["1 large bowl", "2 wooden spoons", "1 iron pan"];
    let steps = [
        "Whisk the flour with the eggs and the milk.",
        "Rest the batter for an hour.",
        "Fry it thinly in a hot pan.",
    ];
    let remarks =
        ["I made these twice and the children loved them.", "Add a little sugar to the batter."];
    let data = json!({"@type": "Recipe", "name": "Pancakes", "recipeIngredient": ingredients, "recipeInstructions": steps});
    let part = |id: &str, texts: &[&str]| {
        format!("<div id={id}>{}</div>", each(texts, |text| format!("<p>{text}</p>")))
    };
    let page = format!(
        "<script type='application/ld+json'>{data}</script><h2>Pancakes</h2>{}{}{}{}",
        part("kit", &tools),
        part("buy", &ingredients),
        part("cook", &steps),
        part("talk", &remarks)
    );
    assert_eq!(
        mended(&scratch, &page),
        json!([{"title": "Pancakes", "ingredient": ingredients, "step": steps}])
    );
}

#[test]
fn several_pages_are_mended_together() {
    let (old, new) =
        (Design::new(Shape::Table, Classes::Plain), Design::new(Shape::Cards, Classes::Reworded));
    let scratch = learned(DTD, &old.page(0..8), &old.records(0..2));
    scratch.write("site/1.html", new.page(20..26)).write("site/2.html", new.page(26..27));
    scratch.wrapsmith("repair old site -o mended").done();
    assert_eq!(run(&scratch, "mended", "site").done().json(), new.records(20..27));
}

#[test]
fn the_start_is_the_default_page_and_the_output_may_be_one_file() {
    let (old, new) =
        (Design::new(Shape::Table, Classes::Plain), Design::new(Shape::Cards, Classes::Plain));
    let scratch = learned(DTD, &old.page(0..8), &old.records(0..2));
    let script = scratch.read("old/wrapper.wrap").replace("shop {", "start '../new.html'\nshop {");
    scratch.write("old/wrapper.wrap", script).write("new.html", new.page(20..27));
    scratch.wrapsmith("repair old -o mended.wrap").done();
    assert!(scratch.read("mended.wrap").contains("<!ELEMENT"));
    assert_eq!(run(&scratch, "mended.wrap", "new.html").done().json(), new.records(20..27));
    scratch.wrapsmith("repair old -o mended.wrap").ends_with(2, "exists");
}
