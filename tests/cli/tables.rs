//! CSV and XLSX, and a run for each row of a table of parameters.

use calamine::{Data, Reader, Xlsx};
use wrapsmith_tests::{
    Scratch,
    hotels::{self, CITIES, HotelSite},
};

use crate::{names, shop, shop_page, utf16};

/// A shop with a page for each town, whose root says which.
fn towns() -> Scratch {
    let scratch = shop();
    let rules = "param town\nparam sort-by = 'name'\nstart '{town}.html'\nshop {\n @town = $town\n item in //li { name = b }\n}";
    scratch.write("shop/wrapper.wrap", rules);
    scratch
        .write("shop/Zürich.html", shop_page("Mug"))
        .write("shop/Leeds, UK.html", shop_page("Jug Pot"));
    scratch
}

fn sheet(scratch: &Scratch, name: &str) -> Vec<Vec<Data>> {
    let mut book: Xlsx<_> = calamine::open_workbook(scratch.path(name)).unwrap();
    book.worksheet_range_at(0).unwrap().unwrap().rows().map(Vec::from).collect()
}

#[test]
fn twenty_five_cities_give_exactly_the_sites_records_in_one_file_or_in_twenty_five() {
    let (site, scratch) = (HotelSite::default(), Scratch::default());
    let script = format!(
        "param city\nstart '{}/city/{{city}}'\nnext //a[has-class('next')]\nhotels {{ hotel in //div[has-class('card')] {{
           name = h3\n city = //h1\n price = after('From:')
           follow a[has-class('more')] {{ description = //*[@id='about']\n amenity = //ul[has-class('amenities')]/li }}\n}} }}",
        site.server.address
    );
    let cities: String = (0..CITIES).map(|city| format!("{city}\r\n")).collect();
    scratch
        .write("h/wrapper.wrap", script)
        .write("h/schema.dtd", hotels::DTD)
        .write("cities.csv", format!("City\r\n{cities}"));
    for output in ["all.csv", "all.xlsx", "by/{city}/hotels.json"] {
        scratch.wrapsmith(&format!("run h --params cities.csv -o {output}")).done();
    }

    let columns = ["name", "city", "description", "price", "amenity"];
    let cell = |value: &serde_json::Value| match value.as_array() {
        Some(items) => {
            items.iter().map(|item| item.as_str().unwrap()).collect::<Vec<_>>().join("; ")
        }
        None => value.as_str().unwrap().to_owned(),
    };
    let records = site.records(0..CITIES);
    let rows = records
        .as_array()
        .unwrap()
        .iter()
        .map(|record| columns.map(|name| cell(&record[name])).to_vec());
    let expected: Vec<_> = [columns.map(String::from).to_vec()].into_iter().chain(rows).collect();
    let mut csv =
        csv::ReaderBuilder::new().has_headers(false).from_path(scratch.path("all.csv")).unwrap();
    assert_eq!(csv.deserialize().collect::<Result<Vec<Vec<String>>, _>>().unwrap(), expected);
    let texts = |row: &Vec<Data>| row.iter().map(Data::to_string).collect::<Vec<_>>();
    assert_eq!(sheet(&scratch, "all.xlsx").iter().map(texts).collect::<Vec<_>>(), expected);
    assert_eq!(scratch.list("by").len(), CITIES);
    for city in 0..CITIES {
        let written: serde_json::Value =
            scratch.read(&format!("by/{city}/hotels.json")).parse().unwrap();
        assert_eq!(written, site.records([city]));
    }
}

#[test]
fn rules_type_the_cells_and_an_ambiguous_column_says_so() {
    let scratch = shop();
    scratch.write(
        "shop/wrapper.wrap",
        "shop { item in //li { name = b\n price = i => number\n link = u => date } }",
    );
    for price in ["1.299,00 €", "1 299,00 €", "$1,299.00"] {
        scratch.write("a.html", format!("<li><b>=007</b><i>{price}</i><u>23. April 2024</u>"));
        let csv = scratch.wrapsmith("run shop a.html -f csv").done().stdout;
        assert_eq!(csv, "town,name,price,link\n,'=007,1299.00,2024-04-23\n");
    }
    scratch.wrapsmith("run shop a.html -o a.xlsx").done();
    let row = &sheet(&scratch, "a.xlsx")[1];
    assert_eq!(row[1..3], [Data::from("=007"), Data::Float(1299.0)]);
    assert!(matches!(row[3], Data::DateTime(_)));
    scratch.wrapsmith("run shop a.html -o a.tsv").done();
    assert!(scratch.read("a.tsv").starts_with("\u{FEFF}town\tname\t"));

    scratch.write("a.html", "<li><b>Mug</b><i>1.299</i>");
    scratch.wrapsmith("run shop a.html -o b.xlsx").ends_with(3, "\"1.299\" is ambiguous");
    assert_eq!(sheet(&scratch, "b.partial.xlsx")[1][2], Data::from("1.299"));
}

#[test]
fn rows_names_a_repeating_field() {
    let scratch = Scratch::default();
    let dtd = "<!ELEMENT r (a*)><!ELEMENT a (b, i*)><!ELEMENT b (#PCDATA)><!ELEMENT i (#PCDATA)>";
    scratch.write("w/schema.dtd", dtd).write("w/wrapper.wrap", "r { a in //p { b = b\n i = i } }");
    scratch.write("a.html", "<p><b>A</b><i>1</i><i>2</i>");
    assert_eq!(
        scratch.wrapsmith("run w a.html -f csv --rows i --delimiter ;").done().stdout,
        "b;i\nA;1\nA;2\n"
    );
    scratch
        .wrapsmith("run w a.html -f csv --rows b")
        .ends_with(1, "no repeating field `b` to make rows of; it has i");
    scratch.wrapsmith("run w a.html --rows i").ends_with(2, "--rows is for CSV and XLSX");
}

#[test]
fn a_table_reads_the_same_however_it_was_saved() {
    let scratch = towns();
    let spellings: [Vec<u8>; 8] = [
        "town\nZürich\n\"Leeds, UK\"".into(),
        "\u{FEFF}Town,Sort by\r\nZürich,\r\n,\r\n\r\n\"Leeds, UK\",price\r\n".into(),
        b"sep=;\r\nTOWN;sort_by;;\r\nZ\xFCrich;name;;\r\nLeeds, UK;name;;\r\n".into(),
        utf16("town\tsort-by\r\nZürich\tname\r\nLeeds, UK\tname\r\n"),
        "Our towns,\r\rtown,sort-by\r Zürich , name\r\"Leeds, UK\",name\r".into(),
        "Town;\nsort-by;town\nname;Zürich\nsort-by;town\nname;Leeds, UK".into(),
        "```csv\ntown\nZürich\n\"Leeds, UK\"\nZürich\n```".into(),
        ";town\n;=\"Zürich\"\n; \"Leeds, UK\"".into(),
    ];
    for spelling in spellings {
        scratch.write("t.csv", &spelling);
        assert_eq!(
            names(&scratch.wrapsmith("run shop --params t.csv -f json").done()),
            "Mug Jug Pot"
        );
    }
    let xml = scratch.wrapsmith("run shop --params t.csv").done().stdout;
    assert!(
        xml.contains("<shop town=\"Zürich\">") && xml.contains("<shop town=\"Leeds, UK\">"),
        "{xml}"
    );
}

#[test]
fn a_doubtful_table_is_refused_with_its_line_before_anything_is_written() {
    let scratch = towns();
    for (table, message) in [
        ("Zürich\nYork", "no row names its columns after the wrapper's parameters: town, sort-by"),
        ("town\n", "no rows"),
        ("town\r\nZürich\r\n\r\nLeeds, UK", "line 4 has more cells than the heading"),
        ("town,sort-by\n,name", "line 2 has no `town`"),
        ("town,sortbye\nZürich,name", "did you mean `sort-by`?"),
        ("town,nights\nZürich,2\nTotal,2", "line 3 looks like a row of totals"),
        ("town,Town\na,b", "two columns"),
        ("town,note\nZürich,\"big\nYork,small", "line 2 has a value of several lines"),
        ("town\nZürich\n../x", "t.csv, line 3: the parameter `town` cannot be"),
    ] {
        scratch
            .write("t.csv", table)
            .wrapsmith("run shop --params t.csv -o {town}.xml")
            .ends_with(1, message);
    }
    scratch
        .write("t.csv", b"town\n\xCC\xEE\xF1\xEA\xE2\xE0")
        .wrapsmith("run shop --params t.csv")
        .ends_with(1, "line 2: this is not UTF-8");
    scratch.write("t.csv", "town\nZürich");
    scratch.wrapsmith("run shop --params t.csv -p town=York").ends_with(2, "set both");
    scratch.wrapsmith("run shop --params t.csv -o t.csv").ends_with(2, "is an input");
    assert_eq!(scratch.list("."), ["shop", "t.csv"]);
}

#[test]
fn a_row_that_fails_spoils_only_its_own_output() {
    let scratch = towns();
    scratch.write("t.csv", "town,note\nYork,gone\nZürich,").write("out/York.csv", "last week");
    scratch
        .wrapsmith("run shop --params t.csv -o out/{town}.csv")
        .ends_with(4, "are no parameters: note");
    assert_eq!(scratch.list("out"), ["York.csv", "York.partial.csv", "Zürich.csv"]);
    assert_eq!(scratch.read("out/York.csv"), "last week");
}

#[test]
fn a_name_holds_the_date_and_no_parameter_leads_it_out_of_its_folder() {
    let scratch = towns();
    scratch.write("t.csv", "sort-by\n..\n../up\n/root\na\\b").write("out/keep", "");
    scratch.wrapsmith("run shop -p town=Zürich --params t.csv -o out/{sort-by}/a.xml").done();
    assert_eq!(scratch.list("out"), ["%2E%2E", "%2E.%2Fup", "%2Froot", "a%5Cb", "keep"]);

    scratch.wrapsmith("run shop -p town=Zürich -o out/z{{{date}}}{time}.xml").done();
    let shape = scratch.list("out").pop().unwrap().replace(|c: char| c.is_ascii_digit(), "0");
    assert_eq!(shape, "z{0000-00-00}000000.xml");
    scratch
        .wrapsmith("run shop -p town=Zürich -o {city}.xml")
        .ends_with(1, "holds {city}, which is not");
    scratch.wrapsmith("run shop -p town=Zürich -o {town.xml").ends_with(2, "brace");
}
