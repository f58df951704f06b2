//! The pages for a browser. All that comes from a site or a caller goes through `escape`.

use std::sync::Arc;

use quick_xml::escape::escape;
use serde_json::{Map, Value};
use wrapsmith_script::{Param, Params};

use crate::{Offer, asking::Shape, reply::Refusal};

type Record = Map<String, Value>;

pub(crate) fn index(offers: &[Arc<Offer>]) -> String {
    let section = |offer: &Arc<Offer>| {
        let (path, name) = (offer.path(), escape(&offer.name));
        format!("<h2><a href=\"{path}.html\">{name}</a></h2>{}", form(offer, &Params::new()))
    };
    page("Wrappers", &offers.iter().map(section).collect::<String>())
}

/// Takes the records as JSON.
pub(crate) fn table(offer: &Offer, params: &Params, json: &[u8]) -> Result<String, String> {
    let records: Vec<Record> = serde_json::from_slice(json).map_err(|it| it.to_string())?;
    let query = url::form_urlencoded::Serializer::new(String::new()).extend_pairs(params).finish();
    let link = |(_, extension, _): &(Shape, &str, &str)| {
        let address = format!("{}.{extension}?{query}", offer.path());
        let address = escape(address.trim_end_matches('?'));
        format!(" · <a href=\"{address}\">{}</a>", extension.to_uppercase())
    };
    let links: String = Shape::ALL.iter().filter(|it| it.0 != Shape::Table).map(link).collect();
    let count = format!("{} record{}", records.len(), if records.len() == 1 { "" } else { "s" });
    let grid = grid(offer.wrapper.record_keys(), &records.iter().collect::<Vec<_>>());
    Ok(page(&offer.name, &format!("{}<p>{count}{links}</p>{grid}", form(offer, params))))
}

pub(crate) fn refusal(refusal: &Refusal, asked: Option<(&Offer, &Params)>) -> String {
    let form = asked.map(|(offer, params)| form(offer, params)).unwrap_or_default();
    let title = asked.map_or("Wrappers", |(offer, _)| &offer.name);
    let Refusal { status, message } = refusal;
    page(
        title,
        &format!("{form}<div role=alert><b>{status}</b><pre>{}</pre></div>", escape(message)),
    )
}

fn page(title: &str, body: &str) -> String {
    let (title, style) = (escape(title), include_str!("style.css"));
    format!(
        "<!doctype html><html lang=en><meta charset=utf-8>\
         <meta name=viewport content=\"width=device-width\"><title>{title} · Wrapsmith</title>\
         <style>{style}</style><a href=/>Wrapsmith</a><h1>{title}</h1>{body}</html>\n"
    )
}

fn form(offer: &Offer, given: &Params) -> String {
    let input = |Param { name, default, .. }: &Param| {
        let value = escape(given.get(name).or(default.as_ref()).map_or("", String::as_str));
        format!("<label>{0} <input name=\"{0}\" value=\"{value}\"></label>", escape(name))
    };
    let inputs: String = offer.open_params().map(input).collect();
    format!("<form action=\"{}.html\">{inputs}<button>Run</button></form>", offer.path())
}

/// The `keys` come first, and then any others that the records have.
fn grid(mut keys: Vec<String>, records: &[&Record]) -> String {
    for key in records.iter().flat_map(|record| record.keys()) {
        if !keys.contains(key) {
            keys.push(key.clone());
        }
    }
    let row = |record: &&Record| {
        let cells = keys.iter().map(|key| record.get(key).map(cell).unwrap_or_default());
        format!(
            "<tr>{}</tr>\n",
            cells.map(|it| format!("<td dir=auto>{it}</td>")).collect::<String>()
        )
    };
    let headings: String = keys.iter().map(|key| format!("<th>{}</th>", escape(key))).collect();
    let rows: String = records.iter().map(row).collect();
    format!("<table><thead><tr>{headings}</tr></thead><tbody>{rows}</tbody></table>")
}

fn cell(value: &Value) -> String {
    match value {
        Value::String(text) => escape(text).into(),
        Value::Object(record) => grid(Vec::new(), &[record]),
        Value::Array(items) => match items.iter().map(Value::as_object).collect::<Option<Vec<_>>>()
        {
            Some(records) => grid(Vec::new(), &records),
            None => {
                let items = items.iter().map(|item| format!("<li>{}</li>", cell(item)));
                format!("<ul>{}</ul>", items.collect::<String>())
            }
        },
        other => other.to_string(),
    }
}
