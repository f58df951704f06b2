use wrapsmith_schema::Schema;
use wrapsmith_script::{Outcome, ParamError, Params};

use crate::{compile, hotels, outline, page};

fn run(script: &str, schema: &Schema, html: &str) -> Outcome {
    compile(script, schema).run(&page(html), &Params::new())
}

fn output(script: &str, dtd: &str, html: &str) -> String {
    outline(&run(script, &Schema::parse(dtd).unwrap(), html).root)
}

#[test]
fn output_follows_the_dtd_whatever_the_order_of_rules() {
    let script = "
        param city = 'leeds'
        hotels {
          hotel in //div {   # one for each card
            amenity = ul/li
            phone   = after('Phone:')
                      => default('none')
            name    = h3
                    | h4
          }
          @city = $city
        }";
    let html = "<div><h3>Ash</h3><ul><li>Bar<li>Gym</ul></div><div>advert</div><div><h4>Elm</h4>Phone: 5</div>";
    assert_eq!(
        outline(&run(script, &hotels(), html).root),
        "hotels(@city=leeds hotel(name(Ash) phone(none) amenity(Bar) amenity(Gym)) hotel(name(Elm) phone(5)))"
    );
}

#[test]
fn a_script_saved_on_windows_runs_alike() {
    let script = "\u{feff}hotels { # all\r\n\thotel in //p {\r\n\t\tname = .\r\n\t}\r\n}\r\n";
    assert_eq!(outline(&run(script, &hotels(), "<p>Ash").root), "hotels(hotel(name(Ash)))");
}

#[test]
fn a_block_that_reads_nothing_gives_no_element() {
    let script =
        "hotels { hotel in //p {\n name = b\n rooms {\n single = i\n double = 'ask'\n }\n } }";
    assert_eq!(
        outline(&run(script, &hotels(), "<p><b>Ash</b><p><b>Elm</b><i>4</i>").root),
        "hotels(hotel(name(Ash)) hotel(name(Elm) rooms(single(4) double(ask))))"
    );
}

#[test]
fn constant_and_demanded_blocks_are_written() {
    let dtd =
        "<!ELEMENT a (tags, by?)> <!ELEMENT tags (t*)> <!ELEMENT by (t)> <!ELEMENT t (#PCDATA)>";
    assert_eq!(
        output("a {\n tags { t = //i }\n by { t = 'us' }\n}", dtd, ""),
        "a(tags() by(t(us)))"
    );
}

#[test]
fn fields_that_alternate_come_in_page_order() {
    let dtd = "<!ELEMENT faq (q, a)+> <!ELEMENT q (#PCDATA)> <!ELEMENT a (#PCDATA)>";
    let html = "<dl><dt>1<dd>2<dt>3<dd>4</dl>";
    assert_eq!(output("faq {\n a = //dd\n q = //dt\n}", dtd, html), "faq(q(1) a(2) q(3) a(4))");

    let mixed = "<!ELEMENT p (#PCDATA | b)*> <!ELEMENT b (#PCDATA)>";
    assert_eq!(output("p in //p {\n b = b\n . = text()\n}", mixed, "<p>x<b>y</b>z"), "p(x b(y) z)");
}

#[test]
fn elements_with_attributes_or_without_content() {
    let dtd = "<!ELEMENT a (price, wifi?, pool?)> <!ELEMENT price (#PCDATA)> <!ELEMENT wifi EMPTY>\
        <!ELEMENT pool EMPTY> <!ATTLIST price in CDATA #IMPLIED>";
    let script = "a {\n price in //b {\n . = .\n @in = @title\n }\n wifi = //img\n pool = count(//img) > 1\n}";
    assert_eq!(output(script, dtd, "<b title=EUR>9</b><img>"), "a(price(@in=EUR 9) wifi())");
    assert_eq!(output("a { price = //b }", dtd, "<b>9</b>"), "a(price(9))");
}

#[test]
fn fields_may_be_named_like_keywords() {
    let dtd = "<!ELEMENT start (div, else, annotation)> <!ELEMENT div (#PCDATA)>\
        <!ELEMENT else (#PCDATA)> <!ELEMENT annotation (#PCDATA)>";
    let script = "start {\n else = 1\n annotation = 2\n div = 3\n}";
    assert_eq!(output(script, dtd, ""), "start(div(3) else(1) annotation(2))");
}

#[test]
fn a_record_knows_its_position_and_can_reach_the_whole_page() {
    let script = "hotels { hotel in //p {\n name = concat(position(), '/', last(), .)\n phone = //b[2]\n } }";
    assert_eq!(
        outline(&run(script, &hotels(), "<b>1</b><b>2</b><p>a<p>b<p>c").root),
        "hotels(hotel(name(1/3a) phone(2)) hotel(name(2/3b) phone(2)) hotel(name(3/3c) phone(2)))"
    );
}

fn prices(filter: &str, column: &[&str]) -> (Vec<String>, Vec<String>) {
    let html: String = column.iter().map(|price| format!("<p>{price}")).collect();
    let outcome =
        run(&format!("hotels {{ hotel in //p {{ price = . => {filter} }} }}"), &hotels(), &html);
    let values =
        outcome.root.children().flat_map(|hotel| hotel.children()).map(|price| price.text());
    (values.collect(), outcome.problems.iter().map(ToString::to_string).collect())
}

#[test]
fn a_column_decides_its_decimal_mark() {
    for (column, expected) in [
        (["1.299", "1.299,00 €"], ["1299", "1299.00"]),
        (["1,299", "1 299,00 €"], ["1.299", "1299.00"]),
        (["$1,299", "$1,299.00"], ["1299", "1299.00"]),
    ] {
        assert_eq!(prices("number", &column), (expected.map(String::from).to_vec(), vec![]));
    }
    assert_eq!(prices("number(',')", &["1.299"]), (vec!["1299".into()], vec![]));
}

#[test]
fn what_number_cannot_read_is_kept_and_reported() {
    let (values, problems) = prices("number", &["80", "1.299", "sold out"]);
    assert_eq!(values, ["80", "1.299", "sold out"]);
    assert_eq!(
        problems,
        [
            "record 2, field hotels/hotel/price: \"1.299\" is ambiguous; \
         name the decimal mark with `number('.')` or `number(',')`",
            "record 3, field hotels/hotel/price: \"sold out\" is not a number",
        ]
    );
    assert_eq!(prices("number", &["1,5", "2.5", "1.299"]).1.len(), 1);
}

#[test]
fn parameters_are_checked() {
    let program = compile("param city\nparam unused\nhotels { @city = $city }", &hotels());
    let given = |name: &str| Params::from([(name.into(), "York".into())]);
    assert_eq!(program.check_params(&given("city")), Ok(()));
    assert_eq!(outline(&program.run(&page(""), &given("city")).root), "hotels(@city=York)");
    assert_eq!(
        program.check_params(&given("citty")).unwrap_err().to_string(),
        "the wrapper has no parameter `citty`; did you mean `city`?"
    );
    assert_eq!(
        program.check_params(&Params::new()),
        Err(ParamError::Missing { name: "city".into() })
    );
    assert_eq!(program.run(&page(""), &Params::new()).problems.len(), 1);
}
