//! What is taken for a value, and what it is called.

use serde_json::json;
use wrapsmith_learn::Discovery;

use super::{Auto, TEA_FIELDS, TEAS, each, gives, records};
use crate::taught::page;

#[test]
fn menus_advertisements_counters_and_tracking_are_left_out() {
    let topics: String =
        (1..40).map(|it| format!("<li><a href=/topic/{it}>Topic {it}</a>")).collect();
    let card = |(number, tea): (usize, &[&str; 3])| {
        let card = format!(
            "<div class=tea><span>{}.</span> <b>{{0}}</b> <i>{{1}}</i> <small>{{2}}</small>\
             <a href='https://social.example/share?u=https://tea.example/{number}'>Share</a>\
             <img src='/pixel?id={number}' width=1 height=1></div>",
            number + 1
        );
        let advert = "<div class=advert><b>Kettles, half price</b> <i>$20.00</i></div>";
        each(&[*tea], &card) + if number == 2 { advert } else { "" }
    };
    let cards: String = TEAS.iter().enumerate().map(card).collect();
    let html = format!("<ul>{topics}</ul><main>{cards}</main><footer><ul>{topics}</ul></footer>");
    gives(&html, records(&TEAS, TEA_FIELDS));
    let offers = Discovery::of(&[&page(&html)]).offers();
    assert_eq!((&*offers[0].name, offers[0].records), ("tea", 5));
}

#[test]
fn a_text_is_split_at_a_steady_delimiter() {
    for line in ["{0} | {1} | {2}", "{0} - {1} ({2})", "{0}, Price: {1} Date: {2}"] {
        let html = format!("<ul>{}</ul>", each(&TEAS, &format!("<li>{line}</li>")));
        gives(&html, records(&TEAS, TEA_FIELDS));
    }
}

#[test]
fn emphasis_within_a_text_does_not_split_it() {
    let html = format!("<table>{}</table>", each(&TEAS, "<tr><td>{0}<td>{1}<td>{2}"));
    gives(&html.replace("Harbour", "<i>Harbour</i>"), records(&TEAS, TEA_FIELDS));
}

#[test]
fn a_small_word_in_italics_does_not_split_a_name() {
    let blends = TEAS.map(|[name, price, _]| [name, "and", price]);
    let html = format!("<table>{}</table>", each(&blends, "<tr><td>{0} <i>{1}</i> Honey<td>{2}"));
    assert_eq!(
        Auto::of(&[&html]).run(&html)[2],
        json!({"name": "Jade Needle and Honey", "price": "$7.25"})
    );
}

#[test]
fn names_come_from_headings_labels_properties_and_classes() {
    let named = ["blend", "per_ounce", "picked_on"];
    let layouts = [
        ("<table><tr><th>Blend<th>Per ounce<th>Picked on*</table>", "<tr><td>{0}<td>{1}<td>{2}"),
        ("<table><tr><td>Blend<td>Per ounce<td>Picked on*</table>", "<tr><td>{0}<td>{1}<td>{2}"),
        ("*", "<div><p><b>Blend:</b> {0}<p><b>Per ounce:</b> {1}<p>Picked on: {2}</div>"),
        ("*", "<div><p itemprop=blend>{0}<p itemprop=perOunce>{1}<p itemprop=pickedOn>{2}</div>"),
        (
            "*",
            "<div class=tea><p class='mb-2 tea__blend'>{0}<p class=per-ounce>{1}<p class=tea-picked-on>{2}</div>",
        ),
    ];
    for (around, record) in layouts {
        gives(&around.replace('*', &each(&TEAS, record)), records(&TEAS, named));
    }
}

#[test]
fn an_optional_value_is_named_by_a_label_without_a_colon() {
    let mut teas = TEAS;
    (teas[1][1], teas[2][1], teas[4][1]) = ("", "", "");
    let html =
        each(&teas, "<div><b>Blend</b> {0}<br><b>Sold at</b> {1}<br><b>Picked</b> {2}</div>");
    gives(&html.replace("<b>Sold at</b> <br>", ""), records(&teas, ["blend", "sold_at", "picked"]));
}

#[test]
fn json_ld_names_fields_and_keeps_one_that_the_pages_share() {
    let product = |[name, price, _]: [&str; 3]| {
        let stated = json!({"@type": "Product", "name": name, "brand": {"name": "Hill Garden"}, "material": format!("Leaves of {name}")});
        format!(
            "<script type='application/ld+json'>{stated}</script>\
             <h1>{name}</h1><address>Hill Garden</address><p>Leaves of {name}</p><div>{price}</div>"
        )
    };
    let auto = Auto::of(&[product(TEAS[0]), product(TEAS[1])]);
    assert_eq!(auto.inferred.schema.record().as_str(), "products/product");
    auto.gives(
        &product(TEAS[2]),
        json!([{"name": "Jade Needle", "brand": "Hill Garden", "material": "Leaves of Jade Needle", "price": "$7.25"}]),
    );
}

#[test]
fn a_label_in_any_script_makes_a_valid_name() {
    let html = each(&TEAS, "<div><p>Größe: {0}<p>価格: {1}<p>l'année: {2}</div>");
    gives(&html, records(&TEAS, ["größe", "価格", "lannée"]));
}

#[test]
fn records_are_not_named_after_the_first_ones_own_id() {
    let card = |tea: &[&str; 3]| {
        let id = tea[0].to_lowercase().replace(' ', "-");
        each(&[*tea], &format!("<div id={id}><b>{{0}}</b> <i>{{1}}</i> <small>{{2}}</small></div>"))
    };
    let html = format!("<h1>Teas in stock</h1><main>{}</main>", TEAS.map(|it| card(&it)).concat());
    assert_eq!(Discovery::of(&[&page(&html)]).offers()[0].name, "tea");
}
