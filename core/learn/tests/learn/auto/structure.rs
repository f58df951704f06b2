//! Lists, optional parts, alternatives and kinds of page.

use serde_json::json;
use wrapsmith_learn::{Discovery, InferError, kinds_of_pages};

use super::{Auto, TEA_FIELDS, TEAS, each, gives, records};
use crate::taught::page;

#[test]
fn one_list_page_is_enough_in_any_layout() {
    let layouts = [
        ("<ul>*</ul>", "<li><b>{0}</b> <i>{1}</i> <small>{2}</small></li>"),
        ("<table>*</table>", "<tr><td>{0}<td>{1}<td>{2}"),
        ("<table>*</table>", "<tr><td>{0}<td>{1}<tr><td colspan=2>{2}"),
        ("<dl>*</dl>", "<dt>{0}<dd><b>{1}</b> <i>{2}</i>"),
        ("<div>*</div>", "<b>{0}</b> {1} <i>{2}</i><br>"),
        ("<div>Our teas<hr>*</div>", "{0}<br><b>{1}</b><br>{2}<br><br>"),
        ("*", "<div><div>{0}</div><div>{1}</div><div>{2}</div></div>"),
    ];
    for (around, record) in layouts {
        gives(&around.replace('*', &each(&TEAS, record)), records(&TEAS, TEA_FIELDS));
    }
}

#[test]
fn a_missing_value_shifts_no_other() {
    let mut teas = TEAS;
    (teas[0][1], teas[3][1]) = ("", "");
    let html = each(&teas, "<div><div>{0}</div><div>{1}</div><div>{2}</div></div>");
    let auto = gives(&html.replace("<div></div>", ""), records(&teas, TEA_FIELDS));
    assert!(
        auto.inferred.template.contains("( <div>#price</div> )?"),
        "{}",
        auto.inferred.template
    );
}

#[test]
fn a_value_in_two_markups_is_one_field_and_an_alternative() {
    let html = each(&TEAS[..3], "<li><b>{0}</b> <i>{1}</i> <small>{2}</small>")
        + &each(&TEAS[3..], "<li><b>{0}</b> <mark>{1}</mark> <small>{2}</small>");
    let auto = gives(&format!("<ul>{html}</ul>"), records(&TEAS, TEA_FIELDS));
    let template = auto.inferred.template.split_whitespace().collect::<Vec<_>>().join(" ");
    assert!(template.contains("( <mark>#price</mark> | <i>#price</i> )"), "{template}");
}

#[test]
fn a_paragraph_before_the_first_heading_is_no_record() {
    let teas = TEAS.map(|[name, price, _]| [name, price]);
    let html = format!("<p>From $3.80</p>{}", each(&teas, "<h3>{0}</h3><p>{1}</p>"));
    gives(&html, records(&teas, ["title", "price"]));
}

#[test]
fn a_heading_goes_with_each_record_under_it_however_it_is_wrapped() {
    let rows = |range: std::ops::Range<usize>| {
        each(&TEAS[range], "<div class=tea><i>{0}</i> <u>{1}</u></div>")
    };
    let html = format!(
        "<b>1 May 2024</b>{}<p><b>8 May 2024</b></p>{}<b>15 May 2024</b>{}",
        rows(0..2),
        rows(2..4),
        rows(4..5)
    );
    let mut teas = TEAS;
    for (tea, day) in
        teas.iter_mut().zip(["1 May 2024", "1 May 2024", "8 May 2024", "8 May 2024", "15 May 2024"])
    {
        tea[2] = day;
    }
    gives(&html, records(&teas, TEA_FIELDS));
}

fn tea_page([name, price, date]: [&str; 3], notes: &[&str]) -> String {
    let notes: String = notes.iter().map(|note| format!("<li>{note}</li>")).collect();
    format!(
        "<nav><a href=/>Home</a> <a href=/teas>Teas</a></nav><h1>{name}</h1>\
         <dl><dt>Price<dd>{price}<dt>Picked<dd>{date}</dl><h2>Notes</h2><ul>{notes}</ul>\
         <footer>Request 8{}1</footer>",
        name.len()
    )
}

#[test]
fn pages_about_one_thing_each_are_one_record_each() {
    let pages =
        [tea_page(TEAS[0], &["Wet stone", "Pine"]), tea_page(TEAS[1], &["Tar", "Plum", "Rope"])];
    Auto::of(&pages).gives(
        &tea_page(TEAS[2], &["Melon"]),
        json!([{"title": "Jade Needle", "price": "$7.25", "picked": "28 April 2024", "note": ["Melon"]}]),
    );
}

#[test]
fn pages_are_sorted_into_kinds_whatever_frame_they_share() {
    let list = |teas| {
        let rows = each(teas, "<tr><td>{0}<td>{1}");
        format!(
            "<nav><a href=/>Home</a> <a href=/teas>Teas</a></nav><h1>Teas</h1><table>{rows}</table>"
        )
    };
    let notes = ["Pine", "Plum"];
    let pages = [
        list(&TEAS[..3]),
        tea_page(TEAS[0], &notes),
        tea_page(TEAS[1], &[]),
        list(&TEAS[3..]),
        tea_page(TEAS[2], &notes),
    ];
    let pages = pages.map(|html| page(&html));
    assert_eq!(kinds_of_pages(&Vec::from_iter(&pages)), [vec![1, 2, 4], vec![0, 3]]);
}

#[test]
fn a_page_without_data_is_an_error() {
    for html in ["", "<p>Closed for the winter.</p>", "<frameset></frameset>"] {
        assert_eq!(Auto::onto(&[html], None).err(), Some(InferError::NoData), "{html}");
    }
}

#[test]
fn deep_nesting_overflows_no_stack() {
    let html = "<div><b>Deep</b> down".repeat(2000);
    let offers = Discovery::of(&[&page(&html), &page(&html)]).offers();
    assert!(offers.iter().all(|offer| offer.records <= 2), "{offers:?}");
}

const FLAGGED: [[&str; 3]; 8] = [
    ["", "Misty Peak", "$4.50"],
    ["New", "Old Harbour Smoke", "$12.00"],
    ["", "Jade Needle", "$7.25"],
    ["Sale", "Copper Kettle", "$3.80"],
    ["Limited", "First Frost", "$15.10"],
    ["", "Red Robe", "$9.10"],
    ["Rare", "Iron Goddess", "$5.10"],
    ["", "Silver Tip", "$8.15"],
];

/// The first tea has `first` as its flag.
fn flagged(first: &'static str, flag: &str, rest: &str) -> (String, Vec<[&'static str; 3]>) {
    let mut teas = FLAGGED.to_vec();
    teas[0][0] = first;
    let tea = |tea: &[&str; 3]| {
        each(&[*tea], &[if tea[0].is_empty() { "" } else { flag }, rest].concat())
    };
    (format!("<div>{}</div>", teas.iter().map(tea).collect::<String>()), teas)
}

#[test]
fn an_optional_first_text_stays_with_its_record() {
    let layouts = [
        ("<i>{0}</i> ", "<b>{1}</b> {2}<br>"),
        ("{0} ", "<b>{1}</b> <u>{2}</u><br>"),
        ("<i>{0}</i><br>", "<b>{1}</b><br>{2}<br><br>"),
        ("<p class=flag>{0}</p>", "<h3>{1}</h3><p class=price>{2}</p><hr>"),
    ];
    let cases = layouts
        .iter()
        .flat_map(|(flag, rest)| ["", "Fresh"].map(|first| flagged(first, flag, rest)));
    for (html, teas) in cases.chain([flagged("Fresh", "<i>{0}</i> ", "<b>{1}</b> <u>{2}</u> ")]) {
        let auto = Auto::of(&[&html]);
        let found = auto.run(&html);
        let found = found.as_array().unwrap().iter().map(|it| it.as_object().unwrap().values());
        let found: Vec<Vec<&str>> =
            found.map(|it| it.flat_map(|it| it.as_str()).collect()).collect();
        let wanted: Vec<&[&str]> =
            teas.iter().map(|it| &it[usize::from(it[0].is_empty())..]).collect();
        assert_eq!(found, wanted, "{html}\n{}", auto.script.source());
        assert_eq!(auto.inferred.doubts, []);
    }
}

#[test]
fn a_text_that_may_belong_to_either_neighbour_is_in_doubt() {
    let doubted = |html: &str| {
        Vec::from_iter(Auto::of(&[html]).inferred.doubts.iter().map(|it| it.0.name().to_owned()))
    };
    let page =
        |first| flagged(first, "<p class=flag>{0}</p>", "<h3>{1}</h3><p class=price>{2}</p>").0;
    assert_eq!(doubted(&page("")), ["flag"]);
    assert_eq!(doubted(&page("Fresh")), ["flag"]);
    assert!(doubted(&page("").replace("</div>", "<p class=flag>Last</p></div>")).is_empty());
    assert!(doubted(&page("").replace("<h3>", "<hr><h3>")).is_empty());
}
