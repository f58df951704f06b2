//! An invented shop that can be laid out in many ways.

use serde_json::{Map, Value};

pub const DTD: &str = "<!ELEMENT shop (item*)>
<!ELEMENT item (name, maker, code, price, old_price, added)>
<!ELEMENT name (#PCDATA)>
<!ELEMENT maker (#PCDATA)>
<!ELEMENT code (#PCDATA)>
<!ELEMENT price (#PCDATA)>
<!ELEMENT old_price (#PCDATA)>
<!ELEMENT added (#PCDATA)>
";

/// Each field's name, its label, and another name for its class.
pub const FIELDS: [(&str, &str, &str); 6] = [
    ("name", "Item", "title"),
    ("maker", "Made by", "artisan"),
    ("code", "Code", "sku"),
    ("price", "Our price", "cost"),
    ("old_price", "Was", "rrp"),
    ("added", "Added", "when"),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    Table,
    Cards,
    /// A heading and some paragraphs for each item, with nothing around them.
    Runs,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Classes {
    Plain,
    Prefixed,
    Reworded,
    Generated,
}

#[derive(Clone, Debug)]
pub struct Design {
    pub shape: Shape,
    pub classes: Classes,
    pub has_labels: bool,
    /// How many elements stand around the list.
    pub containers: usize,
    /// The fields that it shows, in order, as indexes into [`FIELDS`].
    pub fields: Vec<usize>,
}

impl Design {
    pub fn new(shape: Shape, classes: Classes) -> Self {
        Self {
            shape,
            classes,
            has_labels: true,
            containers: 1,
            fields: (0..FIELDS.len()).collect(),
        }
    }

    pub fn records(&self, items: std::ops::Range<usize>) -> Value {
        let entry = |item, &field: &usize| (FIELDS[field].0.into(), value(item, field).into());
        items
            .map(|item| self.fields.iter().map(|it| entry(item, it)).collect::<Map<_, _>>())
            .collect()
    }

    pub fn page(&self, items: std::ops::Range<usize>) -> String {
        let records: String = items.map(|item| self.record(item)).collect();
        let heading = |&field: &usize| format!("<th>{}</th>", FIELDS[field].1);
        let headings: String =
            self.fields.iter().filter(|_| self.has_labels).map(heading).collect();
        let list = match self.shape {
            Shape::Table => {
                format!("<table><thead><tr>{headings}</tr></thead><tbody>{records}</tbody></table>")
            }
            _ => format!("<div class='{}'>{records}</div>", self.class("goods", "stock")),
        };
        format!(
            "<!DOCTYPE html><title>Crockery</title>\
             <nav><a href='/'>Home</a> <a href='/sale'>Summer sale</a> <a href='/about'>About us</a></nav>\
             <main><h1>Crockery</h1>{}{list}{}</main>\
             <footer><p>Postage <b>£3.95</b></p><p>Updated 02/01/2031</p></footer>",
            "<section>".repeat(self.containers),
            "</section>".repeat(self.containers),
        )
    }

    fn record(&self, item: usize) -> String {
        let part = |&field: &usize| {
            let ((name, label, other), text) = (FIELDS[field], value(item, field));
            let class = self.class(name, other);
            match self.shape {
                Shape::Table => format!("<td class='{class}'>{text}</td>"),
                _ if field == 0 => format!("<h3 class='{class}'>{text}</h3>"),
                _ if self.has_labels => {
                    format!("<p><b>{label}:</b> <span class='{class}'>{text}</span></p>")
                }
                _ => format!("<p class='{class}'>{text}</p>"),
            }
        };
        let parts: String = self.fields.iter().map(part).collect();
        match self.shape {
            Shape::Table => format!("<tr>{parts}</tr>"),
            Shape::Cards => format!("<div class='{}'>{parts}</div>", self.class("item", "tile")),
            Shape::Runs => parts,
        }
    }

    fn class(&self, name: &str, other: &str) -> String {
        match self.classes {
            Classes::Plain => name.into(),
            Classes::Prefixed => format!("product__{name}"),
            Classes::Reworded => other.into(),
            Classes::Generated => format!(
                "css-{:x}9z",
                name.bytes().fold(7_u32, |sum, it| (sum * 31 + u32::from(it)) % 999_983)
            ),
        }
    }
}

fn value(item: usize, field: usize) -> String {
    let pick = |words: &'static str, step: usize| {
        let words: Vec<&str> = words.split(' ').collect();
        words[item * step % words.len()]
    };
    match FIELDS[field].0 {
        "name" => format!(
            "{} {} {}",
            pick("Blue Speckled Tall Plain Fluted Rustic Ivory", 1),
            pick("stoneware china glazed enamel clay", 1),
            pick("mug jug teapot bowl dish vase saucer platter beaker tureen ladle", 1)
        ),
        "maker" => format!(
            "{} {}",
            pick("Ada Bruno Celia Idris Noor Osric Pia Wanda Jun Leo Fern", 3),
            pick(
                "Quill Tarrow Merrow Rell Ossery Estrell Abernal Prescoe Marvain Dastier Ebberley Callowan Lindqvar",
                5
            )
        ),
        "code" => format!("CR-{}", 1000 + item * 137 % 9000),
        "price" => format!("£{}.{:02}", 10 + item * 7 % 31, item * 35 % 100),
        "old_price" => format!("£{}.{:02}", 44 + item * 5 % 29, item * 45 % 100),
        _ => format!("{:02}/{:02}/2030", 1 + item * 11 % 28, 1 + item % 12),
    }
}
