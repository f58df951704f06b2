use std::io::Cursor;

use calamine::{Data, Reader, Xlsx};
use wrapsmith_schema::{Element, Format, Layout, Renderer, Schema, TableOptions, ValueType};

use crate::{element, path, schema, text};

fn hotels() -> Schema {
    schema(
        "<!ELEMENT hotels (hotel*)><!ATTLIST hotels city CDATA #IMPLIED>
         <!ELEMENT hotel (name, phone?, price?, tag*, room*, open?)><!ATTLIST price unit CDATA 'EUR'>
         <!ELEMENT room (kind?, tag*)><!ELEMENT open EMPTY>",
        "name phone price tag kind",
    )
}

fn hotels_root() -> Element {
    let rooms = [
        element("room", &[], [text("tag", "Bath"), text("tag", "View")]),
        element("room", &[], [text("kind", "Twin")]),
    ];
    let fields = [
        text("name", "Elm, \"The\""),
        text("phone", "12"),
        text("price", "90"),
        text("tag", "Spa"),
        text("tag", "Bar; late"),
    ];
    let full = element("hotel", &[], fields.into_iter().chain(rooms).chain([Element::new("open")]));
    element("hotels", &[("city", "Leeds")], [element("hotel", &[], [text("name", "Ash")]), full])
}

fn renderer(schema: &Schema, format: Format, options: TableOptions) -> Renderer {
    Renderer::new(schema, format, Layout::OneRoot).with_table(options)
}

/// The names of the columns and then each row, with `|` between cells.
fn grid(schema: &Schema, root: &Element, rows: Option<&str>) -> Vec<String> {
    let renderer = renderer(
        schema,
        Format::Csv,
        TableOptions { rows: rows.map(path), ..TableOptions::default() },
    );
    let names = renderer.table().columns().iter().map(|column| column.name.clone()).collect();
    [vec![names], renderer.table().rows(root)]
        .concat()
        .iter()
        .map(|row: &Vec<_>| row.join("|"))
        .collect()
}

/// A list of `v`, each in a record of its own.
fn list(values: &[&str]) -> (Schema, Element) {
    let records = values.iter().map(|value| element("a", &[], [text("v", value)]));
    (schema("<!ELEMENT r (a*)><!ELEMENT a (v)>", "v"), element("r", &[], records))
}

fn sheets(values: &[&str], value_type: ValueType) -> Vec<Vec<Data>> {
    let (schema, root) = list(values);
    let options =
        TableOptions { types: [(path("r/a/v"), value_type)].into(), ..TableOptions::default() };
    let bytes = renderer(&schema, Format::Xlsx, options).document(&root).unwrap();
    let mut book = Xlsx::new(Cursor::new(bytes)).unwrap();
    assert!(book.worksheet_formula("r").unwrap().used_cells().next().is_none());
    book.worksheets()
        .iter()
        .map(|(_, sheet)| sheet.cells().map(|(.., cell)| cell.clone()).collect())
        .collect()
}

#[test]
fn columns_come_from_the_dtd_though_the_first_record_lacks_fields() {
    assert_eq!(
        grid(&hotels(), &hotels_root(), None),
        [
            "city|name|phone|price/unit|price|tag|room/kind|room/tag|open",
            "Leeds|Ash|||||||",
            "Leeds|Elm, \"The\"|12|EUR|90|Spa; \"Bar; late\"|; Twin|\"Bath; View\"; |true"
        ]
    );
    let csv = hotels().render(&hotels_root(), Format::Csv);
    assert!(
        csv.starts_with("city,name,phone,") && csv.contains("\nLeeds,\"Elm, \"\"The\"\"\",12,"),
        "{csv}"
    );
}

#[test]
fn a_repeating_field_can_get_a_row_for_each_item() {
    let fields: Vec<_> = hotels().row_fields().into_iter().map(|(name, _)| name).collect();
    assert_eq!(fields, ["tag", "room", "room/tag"]);
    let rows = grid(&hotels(), &hotels_root(), Some("hotels/hotel/room/tag"));
    assert_eq!(rows[0], grid(&hotels(), &hotels_root(), None)[0]);
    let ends: Vec<_> = rows[1..].iter().map(|row| row.splitn(7, '|').last().unwrap()).collect();
    assert_eq!(ends, ["||", "|Bath|true", "|View|true", "Twin||true"]);
}

#[test]
fn records_that_alternate_share_columns() {
    let schema = schema(
        "<!ELEMENT r (book|film)*><!ELEMENT book (title, pages)><!ELEMENT film (title)>",
        "title pages",
    );
    let root = element(
        "r",
        &[],
        [
            element("book", &[], [text("title", "A"), text("pages", "9")]),
            element("film", &[], [text("title", "B")]),
        ],
    );
    assert_eq!(grid(&schema, &root, None), ["#element|title|pages", "book|A|9", "film|B|"]);
}

#[test]
fn what_nests_without_end_is_json_and_a_lone_text_has_a_column() {
    let tree = schema("<!ELEMENT part (name, part?)>", "name");
    let root =
        element("part", &[], [text("name", "Car"), element("part", &[], [text("name", "Door")])]);
    assert_eq!(grid(&tree, &root, None), ["name|part", "Car|{\"name\":\"Door\"}"]);
    assert_eq!(grid(&schema("", "title"), &text("title", "A"), None), ["title", "A"]);

    let names: Vec<_> = (0..30).map(|number| format!("e{number}")).collect();
    let web: String =
        names.iter().map(|name| format!("<!ELEMENT {name} ({}?)>", names.join("?,"))).collect();
    let web = schema(&format!("<!ELEMENT r (e0)>{web}"), "");
    assert!(grid(&web, &Element::new("r"), None)[0].split('|').count() <= 2000);
}

#[test]
fn no_csv_value_becomes_a_formula() {
    let (schema, root) = list(&["=1+1", "+1+cmd", "-A1", "@SUM(A1)", "\t=1", "-5.5", "-", "a=b"]);
    assert_eq!(
        schema.render(&root, Format::Csv),
        "v\n'=1+1\n'+1+cmd\n'-A1\n'@SUM(A1)\n'\t=1\n-5.5\n-\na=b\n"
    );
}

#[test]
fn a_run_without_pages_still_has_its_heading() {
    let options = TableOptions { delimiter: Some(b';'), marked: true, ..TableOptions::default() };
    let bytes = renderer(&hotels(), Format::Csv, options).output(Vec::new()).finish().unwrap();
    assert!(bytes.starts_with("\u{FEFF}city;name;".as_bytes()));
    assert_eq!(sheets(&[], ValueType::Text), [[Data::from("v")]]);
}

#[test]
fn cells_are_typed_only_where_that_changes_nothing() {
    let texts = ["007", "=1+1", "{=A1}", "_x0041_", "a\u{b}b\nc"];
    assert_eq!(sheets(&texts, ValueType::Text)[0][1..], texts.map(Data::from));
    let numbers = sheets(&["-1299.50", "12345678901234567", "sold out", "1e5"], ValueType::Number);
    assert_eq!(
        numbers[0][1..],
        [Data::Float(-1299.5), "12345678901234567".into(), "sold out".into(), "1e5".into()]
    );

    let dates = sheets(
        &["2024-04-23", "2024-04-23T18:00:00", "1850-01-01", "2024-04-23T18:00:00Z"],
        ValueType::Date,
    );
    let shown = |cell: &Data| {
        if let Data::DateTime(date) = cell { date.as_f64().to_string() } else { cell.to_string() }
    };
    assert_eq!(
        dates[0][1..].iter().map(shown).collect::<Vec<_>>(),
        ["45405", "45405.75", "1850-01-01", "2024-04-23T18:00:00Z"]
    );
}

#[test]
fn a_value_too_long_for_its_cell_is_whole_on_another_sheet() {
    let long = "é😀x".repeat(20_000);
    let sheets = sheets(&[&long], ValueType::Text);
    assert!(
        sheets[0][1].to_string().ends_with("[all of it is in row 1 of the sheet \"Long values\"]")
    );
    assert_eq!(sheets[1].iter().map(Data::to_string).collect::<String>(), long);
}
