//! One test for each way in which a value stands in its record.

use serde_json::{Value, json};

use crate::taught::{Taught, list_of, two_give_all};

fn records<const N: usize>(fields: [&str; N], rows: &[[&str; N]]) -> Value {
    let record = |row: &[&str; N]| -> Value {
        fields
            .iter()
            .zip(row)
            .filter(|(_, value)| !value.is_empty())
            .map(|(field, value)| (*field, *value))
            .collect()
    };
    rows.iter().map(record).collect()
}

#[test]
fn a_heading_above_a_group() {
    let html = "<h2>Sailings on 3 May</h2><ul><li>Puffin</ul><h2>Sailings on 4 May</h2><ul><li>Gannet<li>Petrel<li>Skua</ul>
        <h2>Sailings on 12 May</h2><ul><li>Fulmar<li>Tern</ul>";
    let rows = [
        ["Puffin", "3 May"],
        ["Gannet", "4 May"],
        ["Petrel", "4 May"],
        ["Skua", "4 May"],
        ["Fulmar", "12 May"],
        ["Tern", "12 May"],
    ];
    two_give_all(&list_of("boat, day"), html, records(["boat", "day"], &rows));
}

#[test]
fn a_heading_row_and_a_cell_that_spans_rows() {
    let rows = [
        ["North quay", "Puffin", "9:00"],
        ["North quay", "Gannet", "11:30"],
        ["South quay", "Petrel", "8:15"],
        ["South quay", "Skua", "14:00"],
    ];
    for html in [
        "<table><tr><td colspan=2>North quay<tr><td>Puffin<td>9:00<tr><td>Gannet<td>11:30
         <tr><td colspan=2>South quay<tr><td>Petrel<td>8:15<tr><td>Skua<td>14:00</table>",
        "<table><tr><th>Quay<th>Boat<th>Leaves<tr><td rowspan=2>North quay<td>Puffin<td>9:00<tr><td>Gannet<td>11:30
         <tr><td rowspan=2>South quay<td>Petrel<td>8:15<tr><td>Skua<td>14:00</table>",
    ] {
        two_give_all(&list_of("quay, boat, time"), html, records(["quay", "boat", "time"], &rows));
    }
}

#[test]
fn parts_of_one_text_even_where_a_value_holds_the_delimiter() {
    let rows = [
        ["F-12", "Puffin", "1998"],
        ["F-7", "Gannet", "2004"],
        ["K-130", "Petrel, the second", "2011"],
        ["K-2", "Skua (old)", "1987"],
    ];
    let html: String =
        rows.iter().map(|[code, boat, year]| format!("<li>{code}: {boat}, built {year}")).collect();
    two_give_all(&list_of("code, boat, year"), &html, records(["code", "boat", "year"], &rows));
}

#[test]
fn text_that_spans_elements() {
    let html = "<div class=boat><h3>Puffin</h3><p>Small.</p><p>Quick.</p></div><div class=boat><h3>Gannet</h3><p>Large.</p><p>Slow.</p></div>
        <div class=boat><h3>Petrel</h3><p>Old.</p><p><b>Very</b> loud.</p><p>Red.</p></div>";
    let rows = [
        ["Puffin", "Small. Quick."],
        ["Gannet", "Large. Slow."],
        ["Petrel", "Old. Very loud. Red."],
    ];
    two_give_all(&list_of("boat, notes"), html, records(["boat", "notes"], &rows));
}

#[test]
fn attributes_and_parts_of_them() {
    let rows = [
        ["Puffin", "/b/1", "4.5", "a71"],
        ["Gannet", "/b/2", "3.0", "c9"],
        ["Petrel", "/b/3", "4.9", "x204"],
    ];
    let item = |[boat, link, stars, code]: &[&str; 4]| {
        format!(
            "<li><a href=/help>?</a><a href={link}>{boat}</a><i data-stars={stars}></i><button onclick=\"book('{code}')\">Book</button>"
        )
    };
    two_give_all(
        &list_of("boat, link, stars, code"),
        &rows.iter().map(item).collect::<String>(),
        records(["boat", "link", "stars", "code"], &rows),
    );
}

#[test]
fn a_column_is_taken_by_its_heading() {
    let html = "<table><tr><th>Boat<th>Single<th>Return<tr><td>Puffin<td>£4<td>£7<tr><td>Gannet<td>£5<td>£9<tr><td>Skua<td>£6<td>£11</table>";
    let taught = two_give_all(
        &list_of("boat, fare"),
        html,
        records(["boat", "fare"], &[["Puffin", "£4"], ["Gannet", "£5"], ["Skua", "£6"]]),
    );
    let swapped = "<table><tr><th>Boat<th>Return<th>Single<tr><td>Tern<td>£8<td>£3</table>";
    taught.gives(swapped, &json!([{"boat": "Tern", "fare": "£3"}]));
}

#[test]
fn a_value_follows_its_label_wherever_that_moves() {
    let html = "<div class=port><h3>Oban</h3><b>Phone:</b> 555 01<br><b>Fax:</b> 555 02</div>
        <div class=port><h3>Uig</h3><b>Phone:</b> 555 03<br><b>Fax:</b> 555 04</div>
        <div class=port><h3>Tarbert</h3><b>Fax:</b> 555 05<br><b>Phone:</b> 555 06</div>
        <div class=port><h3>Mallaig</h3><b>Phone:</b> 555 07<br><b>Radio:</b> 555 08</div>";
    let rows = [
        ["Oban", "555 01", "555 02"],
        ["Uig", "555 03", "555 04"],
        ["Tarbert", "555 06", "555 05"],
        ["Mallaig", "555 07", ""],
    ];
    let taught =
        two_give_all(&list_of("port, phone, fax?"), html, records(["port", "phone", "fax"], &rows));
    assert_eq!(taught.rule("item/fax"), "after('Fax:') annotation \"Fax:\"");
}

#[test]
fn a_missing_value_leaves_the_others_with_their_records() {
    let html =
        "<div><h3>Mug</h3><b>$4</b></div><div><h3>Jug</h3></div><div><h3>Pot</h3><b>$9</b></div>";
    Taught::from_json(
        &list_of("name, price?"),
        html,
        &json!([{"name": "Mug", "price": "$4"}, {"name": "Jug"}]),
        None,
    )
    .gives(html, &records(["name", "price"], &[["Mug", "$4"], ["Jug", ""], ["Pot", "$9"]]));
}

#[test]
fn an_optional_value_never_takes_its_neighbours_place() {
    let rows = [
        ["Mug", "Blue glaze", "$4"],
        ["Jug", "Holds two pints", "$7"],
        ["Pot", "", "$9"],
        ["Cup", "Chipped", "$1"],
    ];
    let item = |row: &[&str; 3]| {
        format!(
            "<div class=ware>{}</div>",
            row.iter()
                .filter(|it| !it.is_empty())
                .map(|it| format!("<p>{it}</p>"))
                .collect::<String>()
        )
    };
    two_give_all(
        &list_of("name, note?, price"),
        &rows.iter().map(item).collect::<String>(),
        records(["name", "note", "price"], &rows),
    );
}

#[test]
fn lists_inside_records_as_elements_or_as_text() {
    let expected = json!([{"inn": "Anchor", "perk": ["Bar", "Garden"]}, {"inn": "Bell", "perk": ["Pool"]}, {"inn": "Crown", "perk": ["Gym", "Spa", "Lift"]}]);
    for html in [
        "<div><h3>Anchor</h3><ul><li>Bar<li>Garden</ul></div><div><h3>Bell</h3><ul><li>Pool</ul></div>
         <div><h3>Crown</h3><ul><li><b>Indoors:</b><li>Gym<li>Spa<li><b>Access:</b><li>Lift</ul></div>",
        "<div><h3>Anchor</h3><p>Has: Bar, Garden</div><div><h3>Bell</h3><p>Has: Pool</div><div><h3>Crown</h3><p>Has: Gym, Spa, Lift</div>",
    ] {
        two_give_all(&list_of("inn, perk*"), html, expected.clone());
    }
}

#[test]
fn a_field_with_two_kinds_of_markup_gets_two_paths() {
    let html = "<li><h3>Mug</h3><b class=price>$4</b><li><h3>Jug</h3><s>$9</s><em class=sale>$7</em>
        <li><h3>Pot</h3><s>$12</s><em class=sale>$9</em> <i>Last one</i><li><h3>Cup</h3><b class=price>$1</b> <i>New</i>";
    let taught = two_give_all(
        &list_of("name, price"),
        html,
        records(["name", "price"], &[["Mug", "$4"], ["Jug", "$7"], ["Pot", "$9"], ["Cup", "$1"]]),
    );
    assert!(taught.rule("item/price").contains(" else "), "{}", taught.script.source());
}

#[test]
fn a_label_with_an_apostrophe_becomes_the_annotation() {
    let html = "<h1>Puffin</h1><dl><dt>Port<dd>Leith<dt>Ship's pilot<dd>Ada Quill</dl>";
    let examples = json!([{"name": "Puffin", "pilot": "Ada Quill"}]);
    let taught = Taught::from_json(&list_of("name, pilot"), html, &examples, None);
    assert_eq!(taught.rule("item/pilot"), r#"after("Ship's pilot") annotation "Ship's pilot""#);
}

#[test]
fn the_value_of_another_field_is_no_label() {
    let rows = [["Sofa", "1.299 €[1]"], ["Desk", "849 €"], ["Bed", "sold out"]];
    let all = records(["name", "price"], &rows);
    let row = |[name, price]: &[&str; 2]| format!("<tr><th>{name}<td>{price}");
    let html = format!("<table>{}</table>", rows.iter().map(row).collect::<String>());
    Taught::from_json(&list_of("name, price?"), &html, &json!([all[0]]), None).gives(&html, &all);
}

#[test]
fn a_labelled_value_is_found_where_the_one_before_it_is_absent() {
    let page = |films: &[[&str; 3]]| -> String {
        let offer = |(label, price): (&str, &str)| match price {
            "" => String::new(),
            _ => format!("<span><small>{label}</small> <strong>{price}</strong></span>"),
        };
        let film = |[name, disc, tape]: &[&str; 3]| {
            let offers = [("On DVD", *disc), ("On VHS", *tape)].map(offer).join(" ");
            format!("<li class=film><h2>{name}</h2><p>{offers}</p></li>")
        };
        films.iter().map(film).collect()
    };
    let fields = ["name", "disc", "tape"];
    let mut films = [
        ["Salt Orchard", "$19.98", "$14.98"],
        ["Marlow Ferry", "$15.38", "$9.99"],
        ["Lighthouse", "$21.00", "$12.50"],
    ];
    let taught =
        two_give_all(&list_of("name, disc?, tape?"), &page(&films), records(fields, &films));
    films[1][1] = "";
    taught.gives(&page(&films), &records(fields, &films));
}
