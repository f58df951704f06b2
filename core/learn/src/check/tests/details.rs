//! Pages with one record, where no count can tell.

use super::{Checked, NEW, OLD, SymptomKind::*, each, site};

const RULES: &str = "{
  title = //h1
  maker = //p[@class='maker']
  weight = //dd[1]
  part = //ul[@class='parts'][1]/li
}";
const MAKER: &str = "<p class=maker>Ada Potter</p>";

fn set(parts: &[&str]) -> String {
    let items = each(parts, |_, name| format!("<li>{name}"));
    site(&format!(
        "<script type=application/ld+json>{{\"brand\": {{\"name\": \"Ada Potter\"}}}}</script>\
         <h1>A set of {}</h1>{MAKER}<dl><dt>Weight<dd>{} kg<dt>Height<dd>30 cm</dl><ul class=parts>{items}</ul>",
        parts.len(),
        parts[0].len()
    ))
}

fn shop() -> Checked {
    Checked::new("title, maker?, weight?, part*", RULES, &[&set(&OLD)])
}

#[test]
fn another_item_and_an_absent_option_are_news() {
    let shop = shop();
    shop.is_quiet(&set(&NEW));
    shop.is_quiet(&set(&NEW[..1]).replace("10 kg", "about 1 kg 200 g"));
    shop.is_quiet(&set(&NEW).replace(MAKER, ""));
    shop.is_quiet(&set(&[""]).replace("<ul class=parts><li></ul>", "<p>No parts are listed yet."));
}

#[test]
fn the_pages_own_data_gives_a_field_away() {
    shop().says(
        &set(&NEW).replace("=maker", "=by"),
        Gone,
        "maker: not found; the page's own data gives “Ada Potter” as its brand",
    );
}

#[test]
fn data_that_refers_to_a_thing_by_its_id_gives_a_field_away_too() {
    let graph =
        r##"{"@graph": [{"brand": {"@id": "#m"}}, {"@id": "#m", "name": "the old kiln"}]}"##;
    let page = set(&NEW).replace(r#"{"brand": {"name": "Ada Potter"}}"#, graph).replace(MAKER, "");
    shop().is_quiet(&page);
    let page = format!("{page}<footer>the old kiln</footer>");
    shop().says(&page, Gone, "as its brand");
    shop().is_quiet(&page.replace("@graph", "review"));
}

#[test]
fn a_renamed_value_in_its_old_place_gives_a_field_away() {
    let renamed = set(&NEW).replace(MAKER, "<p class=by>Bo Thrower</p>");
    shop().says(&renamed, Gone, "maker: not found; “Bo Thrower” stands where it stood");
}

#[test]
fn a_value_that_is_renamed_and_moved_is_found_by_its_new_name() {
    let moved =
        |markup: &str| set(&NEW).replace(MAKER, "").replace("</dl>", &format!("</dl>{markup}"));
    let renamed = moved("<b class=item-maker>Bo Thrower</b>");
    shop().says(&renamed, Gone, "maker: not found; new markup named item-maker holds “Bo Thrower”");
    shop().is_quiet(&moved("<b class=item-maker>n/a</b><b class=offer>Half price</b>"));

    let advert = "<b class=featured-maker>Cy Glazer</b>";
    let approved = set(&OLD).replace("</dl>", &format!("</dl>{advert}"));
    Checked::new("title, maker?, weight?, part*", RULES, &[&approved]).is_quiet(&moved(advert));
}

#[test]
fn a_value_that_moves_into_nameless_markup_is_found_by_its_looks() {
    let moved =
        |markup: &str| set(&NEW).replace(MAKER, "").replace("</dl>", &format!("</dl>{markup}"));
    for markup in
        ["<b>Bo Thrower</b>", "<div class=x1><span class=css-9fk2a>Bo Thrower</span></div>"]
    {
        shop().says(&moved(markup), Gone, "maker: not found; “Bo Thrower” is like its values");
    }
    shop().is_quiet(&moved("<p>Glaze: <b>Deep Blue</b></p><h4>Also Inside</h4><i>2 left</i>"));

    let page = |at: usize, date: &str| site(&format!("<h1>{}</h1>{date}<p>Sold out", OLD[at]));
    let rules = "{\n title = //h1\n fired = //time\n}";
    let kiln = Checked::new("title, fired?", rules, &[&page(0, "<time>3 May 2024</time>")]);
    kiln.says(&page(1, "<div><small>12 June 2025</small></div>"), Gone, "fired: not found");
    kiln.is_quiet(&page(1, "<div><small>£12.50</small></div>"));
    let kiln = Checked::new("title, fired?", rules, &[&page(0, "<time>45 min</time>")]);
    kiln.says(&page(1, "<div><small>2 hours</small></div>"), Gone, "fired: not found");
    kiln.is_quiet(&page(1, "<div><small>2 left</small></div>"));
}

#[test]
fn a_crossed_out_price_is_not_the_price() {
    let page = |price: &str| {
        site(&format!("<h1>Teapot</h1><p class=price>{price}</p><aside><s>£3.00</s> £2.00</aside>"))
    };
    let shop = Checked::new(
        "title, price",
        "{\n title = //h1\n price = //p[@class='price']\n}",
        &[&page("£19.90")],
    );
    shop.says(&page("<del>£19.90</del> <ins>£15.00</ins>"), Misread, "while it shows “£15.00”");
    shop.says(&page("£15<sup>90</sup>"), Misread, "gives “£1590”");
    shop.is_quiet(&page("<b>£1,215.00</b>"));
    shop.is_quiet(&page("Sold out"));

    let rules = "{\n title = //h1\n former = //p[@class='price']\n}";
    Checked::new("title, former", rules, &[&page("<s>£19.90</s>")])
        .is_quiet(&page("<del>£15.00</del>"));
}

#[test]
fn many_pages_tell_what_one_cannot() {
    let page = |at: usize, code: &str| site(&format!("<h1>{}</h1><i>{code}</i>", OLD[at % 6]));
    let rules = "{\n title = //h1\n code = //i\n}";
    let approved = [page(0, "AB-1234"), page(1, "CD-5678"), page(2, "EF-9012")];
    let shop = Checked::new("title, code?", rules, &approved.each_ref().map(String::as_str));
    let trend = |count, page: &dyn Fn(usize) -> String| shop.trend((0..count).map(page));

    assert_eq!(trend(30, &|at| page(at, if at % 3 == 0 { "GH-3456" } else { "" })), "");
    assert_eq!(trend(7, &|at| page(at, "")), "");
    assert_eq!(
        trend(8, &|at| page(at, "")),
        "code: none of 8 pages has it, and 3 of 3 approved had"
    );
    assert!(
        trend(9, &|at| page(at, "Ask our friendly staff about it"))
            .starts_with("code: 9 of 9 pages")
    );
    assert!(trend(8, &|_| page(3, "GH-3456")).starts_with("title: is “Egg cup” on all 8 pages"));
}

#[test]
fn items_under_a_new_class_are_lost() {
    let page = |parts, class| {
        site(&format!(
            "<h1>A set</h1><ul>{}</ul>",
            each(parts, |at, name| {
                format!("<li><b class={}>{name}</b>", if at < 2 { "part" } else { class })
            })
        ))
    };
    let shop = Checked::new(
        "title, part*",
        "{\n title = //h1\n part = //b[@class='part']\n}",
        &[&page(&OLD, "part")],
    );
    shop.says(&page(&NEW, "piece"), Lost, "part: 2 found, but the page has 3 more");
}

#[test]
fn a_missing_option_on_a_rebuilt_page_is_not_trusted() {
    let rebuilt = set(&NEW)
        .replace(MAKER, "")
        .replace(" id=", " id=new-")
        .replace("=menu", "=bar")
        .replace("=finder", "=find");
    shop().says(&rebuilt, Gone, "maker: not found; the page keeps only");
}

#[test]
fn the_main_list_cannot_go_unnoticed() {
    shop().says(&set(&NEW).replace("=parts", "=contents"), Gone, "part: not found");
    let grouped = set(&NEW).replace("<li>Cake", "</ul><h4>Also</h4><ul class=parts><li>Cake");
    shop().says(&grouped, Lost, "part: 2 found, but the page has 3 more");
}

#[test]
fn a_value_under_another_label_is_misread() {
    let reordered = set(&NEW).replace("<dl>", "<dl><dt>Volume<dd>2 l");
    shop().says(&reordered, Misread, "weight: reads “2 l”, while the label “Weight” has “10 kg”");
}

#[test]
fn an_error_page_is_no_record_although_the_title_is_found() {
    let only_title = Checked::new("title", "{\n title = //h1\n}", &[&set(&OLD)]);
    only_title.says("<h1>503 Service Unavailable</h1>", ErrorPage, "“503 Service Unavailable”");
    only_title.is_quiet(&set(&NEW).replace("A set of 5", "Trial and error"));
    shop().says(&site("<h1>Page not found</h1>"), ErrorPage, "this looks like an error page");
}
