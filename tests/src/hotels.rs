//! An invented hotel guide on loopback: 25 cities, each a list over several pages, and a page for each hotel.

use std::sync::{Arc, Mutex};

use serde_json::{Value, json};

use crate::{Answer, Server, Visit, answer};

/// Reads a card of a list, and the page behind it.
pub(crate) const HOTEL_BLOCK: &str = "  hotel in //div[has-class('card')] {
    name  = h3
    city  = //h1
    price = after('From:')
    follow a[has-class('more')] {
      description = //*[@id='about']
      amenity     = //ul[has-class('amenities')]/li
    }
  }";

pub const CITIES: usize = 25;
const PER_PAGE: usize = 6;

pub const DTD: &str = "<!ELEMENT hotels (hotel*)>
<!ELEMENT hotel (name, city, description, price, amenity*)>
<!ELEMENT name (#PCDATA)>
<!ELEMENT city (#PCDATA)>
<!ELEMENT description (#PCDATA)>
<!ELEMENT price (#PCDATA)>
<!ELEMENT amenity (#PCDATA)>
";

/// How the site differs from its usual self.
#[derive(Clone, Debug)]
pub struct Design {
    /// The attributes and the text of the link to the next page.
    pub next: (&'static str, &'static str),
    /// The class of the link to a hotel's page.
    pub link: &'static str,
    /// The markup around a hotel's description.
    pub about: (&'static str, &'static str),
    pub most_hotels: usize,
}

impl Default for Design {
    fn default() -> Self {
        Self {
            next: ("class='next'", "Next"),
            link: "more",
            about: ("<p id='about'>", "</p>"),
            most_hotels: usize::MAX,
        }
    }
}

/// `/` lists the cities, `/city/N?page=M` a city's hotels, and `/hotel/N-M` is one hotel.
pub struct HotelSite {
    pub server: Server,
    design: Arc<Mutex<Design>>,
}

impl Default for HotelSite {
    fn default() -> Self {
        Self::new(|_, _| None)
    }
}

impl HotelSite {
    /// `mishap` is given each request with the page for it, and may answer in its place.
    pub fn new(mishap: impl Fn(&Visit, &str) -> Option<Answer> + Send + Sync + 'static) -> Self {
        let design = Arc::new(Mutex::new(Design::default()));
        let current = design.clone();
        let server = Server::new(move |visit| {
            let page = page(&visit.path, &current.lock().unwrap());
            let usual = |page| answer(200, &["Content-Type: text/html; charset=utf-8"], page);
            page.map_or(answer(404, &[], ""), |it| mishap(visit, &it).unwrap_or_else(|| usual(it)))
        });
        Self { server, design }
    }

    pub fn redesign(&self, change: impl FnOnce(&mut Design)) {
        change(&mut self.design.lock().unwrap());
    }

    /// The address of the first page of a city's list.
    pub fn city(&self, city: usize) -> String {
        format!("{}/city/{city}", self.server.address)
    }

    /// A wrapper for [`DTD`] that gives the hotels of all cities.
    pub fn script(&self) -> String {
        let address = &self.server.address;
        format!(
            "start \"{address}/\"

hotels {{
  follow //ul[@id='cities']//a {{
    next //a[has-class('next')]
{HOTEL_BLOCK}
  }}
}}
"
        )
    }

    /// The records of these cities, as `--format json` should give them.
    pub fn records(&self, cities: impl IntoIterator<Item = usize>) -> Value {
        let design = self.design.lock().unwrap();
        let hotels = |city| (0..count(city, &design)).map(move |number| hotel(city, number));
        cities.into_iter().flat_map(hotels).collect()
    }
}

/// From one page to four. City 0 has three.
pub(crate) fn count(city: usize, design: &Design) -> usize {
    (3 + (12 + city * 7) % 19).min(design.most_hotels)
}

pub(crate) fn city_name(city: usize) -> String {
    let (starts, ends) =
        (["Ash", "Bram", "Col", "Dun", "Elm"], ["ford", "wick", "by", "mouth", "ton"]);
    format!("{}{}", starts[city / 5], ends[city % 5])
}

pub(crate) fn hotel(city: usize, number: usize) -> Value {
    let colour = ["Red", "White", "Golden", "Black", "Green"][(city + number) % 5];
    let sign = ["Lion", "Swan", "Anchor", "Crown", "Hart"][number / 5];
    let amenities = &["Garden", "Bar & grill", "Parking"][..3 - (city + number) % 3];
    json!({
        "name": format!("The {colour} {sign}"),
        "city": city_name(city),
        "description": format!("A house of {} rooms, {} minutes from the station of {}.", 8 + number, 2 + city, city_name(city)),
        "price": format!("£{}", 60 + (city * 13 + number * 29) % 140),
        "amenity": amenities,
    })
}

fn page(path: &str, design: &Design) -> Option<String> {
    let body = if let Some(rest) = path.strip_prefix("/city/") {
        let (city, page) = rest.split_once("?page=").unwrap_or((rest, "1"));
        list(city.parse().ok().filter(|&city| city < CITIES)?, page.parse().ok()?, design)?
    } else if let Some((city, number)) =
        path.strip_prefix("/hotel/").and_then(|it| it.split_once('-'))
    {
        detail(&hotel(city.parse().ok()?, number.parse().ok()?), design)
    } else {
        let link = |city| format!("<li><a href='/city/{city}'>{}</a>", city_name(city));
        let links: String = (0..CITIES).map(link).collect();
        (path == "/").then(|| format!("<h1>Cities</h1><ul id='cities'>{links}</ul>"))?
    };
    Some(format!(
        "<!DOCTYPE html><html><title>Hotel guide</title><nav><a href='/'>All cities</a></nav>\
         <main>{body}</main><footer>An invented guide</footer></html>"
    ))
}

fn text(value: &Value) -> String {
    value.as_str().unwrap().replace('&', "&amp;")
}

pub(crate) fn list(city: usize, page: usize, design: &Design) -> Option<String> {
    let (hotels, link) = (count(city, design), design.link);
    let pages = hotels.div_ceil(PER_PAGE);
    let card = |number| {
        let hotel = hotel(city, number);
        format!(
            "<div class='card'><h3>{}</h3><p>From: <b>{}</b></p>\
             <a class='{link}' href='/hotel/{city}-{number}'>Details</a></div>",
            text(&hotel["name"]),
            text(&hotel["price"])
        )
    };
    let cards: String =
        (0..hotels).skip(page.checked_sub(1)? * PER_PAGE).take(PER_PAGE).map(card).collect();
    let to = |page, attributes: &str, text: &str| {
        format!("<a {attributes} href='?page={page}'>{text}</a> ")
    };
    let mut pager = if page > 1 { to(page - 1, "", "Prev") } else { String::new() };
    for other in 1..=pages {
        pager += &if other == page {
            format!("<b>{page}</b> ")
        } else {
            to(other, "", &other.to_string())
        };
    }
    if page < pages {
        pager += &to(page + 1, design.next.0, design.next.1);
    }
    (page <= pages)
        .then(|| format!("<h1>{}</h1>{cards}<div class='pager'>{pager}</div>", city_name(city)))
}

pub(crate) fn detail(hotel: &Value, design: &Design) -> String {
    let amenities = hotel["amenity"].as_array().unwrap().iter();
    format!(
        "<h1>{}</h1><address>{}</address><h2>About</h2>{}{}{}<h2>Amenities</h2><ul class='amenities'>{}</ul>",
        text(&hotel["name"]),
        text(&hotel["city"]),
        design.about.0,
        text(&hotel["description"]),
        design.about.1,
        amenities.map(|it| format!("<li>{}", text(it))).collect::<String>()
    )
}
