use super::{CARD_RULES, Checked, NEW, OLD, SymptomKind::*, card, card_shop, cards, each, site};

#[test]
fn other_values_fewer_records_and_an_absent_option_are_news() {
    let shop = card_shop(&[&cards(&OLD)]);
    shop.is_quiet(&cards(&NEW));
    shop.is_quiet(&cards(&NEW[..1]));
    shop.is_quiet(&cards(&NEW).replace(".50", ",299.00"));
    shop.is_quiet(&cards(&NEW).replace("£6.50", "Sold out").replace("£8.50", "Sold out"));
    shop.is_quiet(&cards(&NEW).replace("<em class=badge>Dishwasher safe</em>", ""));
    shop.is_quiet(&cards(&NEW).replace("<span class=price>£10.50</span>", ""));
    shop.is_quiet(
        &cards(&NEW).replace("masthead", "top").replace("</h3>", "</h3><small>New</small>"),
    );
}

#[test]
fn a_field_under_new_markup_is_gone_even_if_optional() {
    let shop = card_shop(&[&cards(&OLD)]);
    shop.says(&cards(&NEW).replace("=price", "=cost"), Gone, "price: 0 of 5 found");
    shop.says(&cards(&NEW).replacen("=price", "=cost", 3), Gone, "price: 2 of 5 found");
    shop.says(&cards(&NEW).replace("=badge", "=note"), Gone, "badge: 0 of 5 found");
    let wrapped = cards(&NEW).replace("<em", "<p><em");
    shop.says(&wrapped, Gone, "the markup class=badge is still on the page");
}

#[test]
fn one_record_of_many_cannot_lose_a_value_that_it_shows() {
    let names = [OLD; 4].concat();
    let page = |odd: &str| {
        let record = |at, name: &str| {
            let usual = card(at, &format!("{name} {}", "I".repeat(at)))
                .replace("</div>", "<s>£99.00</s></div>");
            let price = usual.find("<span").unwrap()..usual.find("</span>").unwrap() + 7;
            if at == 13 && odd != "usual" { usual.replace(&usual[price], odd) } else { usual }
        };
        site(&format!("<div class=results>{}</div>", each(&names, record)))
    };
    let shop = card_shop(&[&page("usual")]);
    for odd in [
        "<span class=sale>£7.25</span>",
        "<p>Sale price: <b>£7.25</b></p>",
        "<p>Only £7.25 each</p>",
    ] {
        shop.says(&page(odd), Gone, "price: record 14 gives nothing, while it shows “£7.25”");
    }
    for honest in
        ["", "<span class=sale>Sold out</span>", "<p>Postage: <b>£7.25</b></p>", "<i>3 left</i>"]
    {
        shop.is_quiet(&page(honest));
    }
    let wrapped = page("usual").replacen("<em", "<p><em", 1);
    shop.says(&wrapped, Gone, "record 1 gives nothing, while it shows “Dishwasher safe”");

    let rules = CARD_RULES.replace("'price']", "'price'] => number");
    let shop = Checked::new("name, price?, badge?", &rules, &[&page("usual")]);
    shop.says(&page("<span class=sale>£7.25</span>"), Gone, "while it shows “£7.25”");
}

#[test]
fn a_default_does_not_hide_a_field_that_is_gone() {
    let rules = CARD_RULES.replace("'price']", "'price'] => default('none')");
    let shop = Checked::new("name, price, badge?", &rules, &[&cards(&OLD)]);
    shop.says(&cards(&NEW).replace("=price", "=cost"), Gone, "price: 0 of 5 found");
}

#[test]
fn look_alikes_that_the_rules_miss_are_lost_records() {
    let shop = card_shop(&[&cards(&OLD)]);
    let featured = cards(&NEW).replacen("class=card", "class='card featured'", 1);
    shop.says(
        &featured,
        Lost,
        "item: 4 found, but the page has 1 more like them, such as “Frying pan",
    );
    let rebuilt = |at, name: &str| match at {
        0..2 => card(at, name),
        _ => format!("<article><a href=/{at}>{name}</a><b>£{at}.00</b></article>"),
    };
    shop.says(&site(&format!("<div class=results>{}</div>", each(&NEW, rebuilt))), Lost, "3 more");
}

#[test]
fn a_second_list_is_lost_but_a_sidebar_or_a_pager_is_not() {
    let rules = CARD_RULES.replace("//div", "//main/div[1]/div");
    let shop = Checked::new("name, price?, badge?", &rules, &[&cards(&OLD)]);
    let with = |more: String| cards(&NEW).replace("</main>", &format!("{more}</main>"));
    shop.says(&with(format!("<div class=results>{}</div>", each(&OLD, card))), Lost, "6 more");
    shop.is_quiet(&with(format!("<div class=related>{}</div>", each(&OLD[..2], card))));
    let pager =
        "<div><a href=?p=1>1</a> <a href=?p=2>2</a> <a href=?p=2>Next</a></div></div></main>";
    shop.is_quiet(&cards(&NEW).replace("</div></main>", pager));
}

#[test]
fn look_alikes_that_an_approved_page_left_out_stay_out() {
    let with_advert = |names| cards(names).replacen("class=card", "class='card paid'", 1);
    card_shop(&[&with_advert(&OLD)]).is_quiet(&with_advert(&NEW));
    card_shop(&[&cards(&OLD), &with_advert(&OLD)]).is_quiet(&with_advert(&NEW));
}

#[test]
fn a_second_copy_of_the_list_is_reported() {
    let twice = site(&format!("<div class=results>{0}</div><div>{0}</div>", each(&NEW, card)));
    card_shop(&[&cards(&OLD)]).says(&twice, Repeated, "only 5 of the 10 found differ");
}

const BY_POSITION: &str = "in //tr[td] {\n name = td[1]\n first = td[2]\n second = td[3]\n}";

fn table(headings: &str, names: &[&str], cells: impl Fn(usize) -> [String; 2]) -> String {
    let row = |at, name: &str| format!("<tr><td>{name}<td>{}", cells(at).join("<td>"));
    site(&format!("<table><tr>{headings}{}</table>", each(names, row)))
}

fn by_position(approved: &str) -> Checked {
    Checked::new("name, first?, second?", BY_POSITION, &[approved])
}

fn prices(at: usize) -> [String; 2] {
    [format!("£{}.00", 20 + at), format!("£{}.00", 30 - 3 * at)]
}

#[test]
fn columns_of_like_values_are_told_by_their_headings() {
    let shop = by_position(&table("<th>Item<th>Our price<th>List price", &OLD, prices));
    let swapped = table("<th>Item<th>List price<th>Our price", &NEW, prices);
    shop.says(
        &swapped,
        Swapped,
        "first: reads “£20.00”, which is the second, while the column “Our price” has “£30.00”",
    );
    shop.is_quiet(&table("<th>Product<th>You pay<th>Usually", &NEW, prices));
    let shifted = table("<th>Item<th>Postage<th>Our price<th>List price", &NEW, |at| {
        [format!("£{at}.00"), prices(at).join("<td>")]
    });
    shop.says(&shifted, Misread, "first: reads “£0.00”, while the column “Our price” has “£20.00”");
}

#[test]
fn columns_without_headings_are_told_by_their_values() {
    let reversed =
        |cells: fn(usize) -> [String; 2]| move |at| [1, 0].map(|it| cells(at)[it].clone());
    let kinds: [fn(usize) -> [String; 2]; 3] = [
        |at| [format!("£{}.00", 9 + at), format!("£{}.00", 12 + at)],
        |at| [format!("2024-03-1{at}"), format!("Made by hand in kiln {}", ["A", "B"][at % 2])],
        |at| [["Red", "Green"][at % 2].into(), ["Large", "Small"][at % 2].into()],
    ];
    for cells in kinds {
        let shop = by_position(&table("", &OLD, cells));
        shop.is_quiet(&table("", &NEW, cells));
        shop.says(&table("", &NEW, reversed(cells)), Swapped, "first: seems to read the second");
    }
}

#[test]
fn a_rule_that_reads_something_else_is_reported() {
    let shop = by_position(&table("", &OLD, prices));
    let stock = table("", &NEW, |at| {
        [format!("{} in stock", ["Few", "Many"][at % 2]), prices(at)[1].clone()]
    });
    shop.says(&stock, Misread, "first: reads something else");
    shop.says(
        &table("", &["Add to basket"; 5], prices),
        Misread,
        "name: is “Add to basket” every time",
    );

    let rules = CARD_RULES.replace("*[@class='price']", "span[1]");
    let shop = Checked::new("name, price?, badge?", &rules, &[&cards(&OLD)]);
    let with_old_price = cards(&NEW).replace("</h3>", "</h3><span class=was>£99.00</span>");
    shop.says(
        &with_old_price,
        Misread,
        "price: reads “£99.00”, while the markup class=price has “£10.50”",
    );
}

#[test]
fn a_label_that_stays_gives_its_field_away() {
    let page = |names, tag: &str| {
        site(&each(names, |at, name| {
            let phone =
                if at == 1 { format!("Phone: <{tag}>555 010{at}</{tag}>") } else { String::new() };
            format!("<section><h3>{name}</h3>{phone}</section>")
        }))
    };
    let shop = Checked::new(
        "name, phone?",
        "in //section {\n name = h3\n phone = b\n}",
        &[&page(&OLD, "b")],
    );
    shop.says(&page(&NEW, "i"), Gone, "the label “Phone:” is still on the page, with “555 0101”");
    shop.is_quiet(&page(&NEW, "i").replace("555 0101", "n/a"));
}

#[test]
fn records_that_a_condition_refuses_are_not_lost() {
    let rules = CARD_RULES.replace("\n name", "\n where not(contains(h3, 'l'))\n name");
    let shop = Checked::new("name, price?, badge?", &rules, &[&cards(&OLD[2..4])]);
    shop.is_quiet(&cards(&NEW));
    shop.is_quiet(&cards(&NEW[..2]));
    shop.is_quiet(&cards(&NEW[1..2]));
}

/// Twenty records with a price and one of four makers, of which the seventh has the markup `odd`.
fn with_one_odd(usual: &str, odd: &str) -> String {
    let record = |at: usize, name: &str| {
        let maker = ["Ada Quill", "Bo Tarrow", "Cy Merrow", "Di Rell"][at % 4];
        let markup = if at == 6 { odd } else { usual };
        let values = markup.replace("PRICE", &format!("£{at}.50")).replace("MAKER", maker);
        format!("<div class=card><h3>{name} {}</h3>{values}</div>", "I".repeat(at))
    };
    site(&format!("<div class=results>{}</div>", each(&[NEW; 4].concat(), record)))
}

#[test]
fn one_record_of_many_cannot_give_a_wrong_price() {
    let usual = "<p class=price>PRICE</p><p class=maker>MAKER</p>";
    for filter in ["", " => number"] {
        let rules = format!(
            "in //div[@class='card'] {{\n name = h3\n price = p[has-class('price')]{filter}\n}}"
        );
        let shop = Checked::new("name, price?", &rules, &[&with_one_odd(usual, usual)]);
        for odd in [
            "<p class=price><del>£99.00</del> <ins>PRICE</ins></p>",
            "<p class=price><s>£99.00</s></p><p class=price>PRICE</p>",
            "<p class='price former'>£99.00</p><p class=price>PRICE</p>",
        ] {
            shop.says(&with_one_odd(usual, odd), Misread, "while it shows “£6.50”");
        }
        shop.says(
            &with_one_odd(usual, "<p class=price>£6<sup>50</sup></p>"),
            Misread,
            "gives “£650”",
        );
        for honest in [
            "<p class=price><b>PRICE</b></p>",
            "<p class='price reduced'>PRICE</p><s>£99.00</s>",
            "<p class=price>PRICE</p><p class='price former'>£99.00</p>",
            "<p class=price>£1,299.00</p>",
            "<p class='price sizes'>£4.50<br>£6.50</p>",
            "<p class=price>£1.50, £2.50, £3.50, £4.50, £5.50, £6.50 or £7.50</p><i>£1.50</i>",
            "<s>£99.00</s>",
        ] {
            shop.is_quiet(&with_one_odd(usual, honest));
        }
    }
}

#[test]
fn a_field_in_a_group_is_sought_only_in_its_own_record() {
    let dtd =
        "<!ELEMENT items (item*)><!ELEMENT item (name, offer)><!ELEMENT offer (price?, maker?)>
        <!ELEMENT name (#PCDATA)><!ELEMENT price (#PCDATA)><!ELEMENT maker (#PCDATA)>";
    let rules = "in //div[@class='card'] {\n name = h3\n offer {\n price = p[@class='price']\n maker = i\n}\n}";
    let usual = "<p class=price>PRICE</p><i>MAKER</i>";
    let shop = Checked::with_dtd(dtd, rules, &[&with_one_odd(usual, usual)]);
    shop.is_quiet(&with_one_odd(usual, "<i>MAKER</i>"));
    shop.says(&with_one_odd(usual, "<b>PRICE</b><i>MAKER</i>"), Gone, "it shows “£6.50”");
}

#[test]
fn a_line_more_in_one_record_does_not_shift_its_fields() {
    let usual = "<p>PRICE</p><p>MAKER</p>";
    let rules = "in //div[@class='card'] {\n name = h3\n price = p[1]\n maker = p[2]\n}";
    let shop = Checked::new("name, price, maker?", rules, &[&with_one_odd(usual, usual)]);
    let says = |odd, kind, words| shop.says(&with_one_odd(usual, odd), kind, words);
    says(
        "<p>Only 3 left</p><p>PRICE</p><p>MAKER</p>",
        Misread,
        "price: record 7 gives “Only 3 left”",
    );
    says(
        "<p>PRICE</p><p>Free delivery</p><p>MAKER</p>",
        Misread,
        "maker: record 7 gives “Free delivery”",
    );
    says("<p>PRICE</p><a>MAKER</a>", Gone, "while it shows “Cy Merrow”");
    for honest in [
        "<p>Sold out</p><p>MAKER</p>",
        "<p>PRICE</p><p>Ed Newcomer</p><p>Free delivery</p>",
        "<p>PRICE</p><b>New</b>",
    ] {
        shop.is_quiet(&with_one_odd(usual, honest));
    }
}
