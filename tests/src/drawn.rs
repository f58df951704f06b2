//! The hotel guide as a script draws it: pages come empty, and their data follows as JSON.

use serde_json::json;

use crate::{
    Answer, Server, Visit, answer,
    hotels::{Design, count, hotel},
    members::html,
};

const PORTION: usize = 6;

/// `/city/N` has a "Load more" button, `/feed/N` grows as it is scrolled, and `/hotel/N-M` is one hotel.
pub struct DrawnSite {
    pub server: Server,
}

impl Default for DrawnSite {
    fn default() -> Self {
        Self::new(|_| None)
    }
}

impl DrawnSite {
    /// `mishap` may answer in the site's place.
    pub fn new(mishap: impl Fn(&Visit) -> Option<Answer> + Send + Sync + 'static) -> Self {
        Self {
            server: Server::new(move |it| {
                mishap(it).or_else(|| respond(it)).unwrap_or(answer(404, &[], ""))
            }),
        }
    }

    /// A wrapper for [`crate::hotels::DTD`] that starts at `path`, and takes `step` there.
    pub fn script(&self, path: &str, step: &str) -> String {
        let address = &self.server.address;
        format!(
            "start '{address}{path}'
render
{step}

hotels {{
  hotel in //div[has-class('card')] {{
    name  = h3
    city  = //h1
    price = after('From:')
    follow a {{
      render
      description = //*[@id='about']
      amenity     = //ul[has-class('amenities')]/li
    }}
  }}
}}
"
        )
    }
}

fn respond(visit: &Visit) -> Option<Answer> {
    let data = |value: serde_json::Value| {
        answer(200, &["Content-Type: application/json"], value.to_string())
    };
    Some(match visit.path.split(['/', '-']).skip(1).collect::<Vec<_>>()[..] {
        ["city" | "feed" | "hotel", ..] => {
            html(&[], "<main></main><script src='/guide.js'></script>")
        }
        ["guide.js"] => answer(200, &["Content-Type: text/javascript"], SCRIPT),
        ["api", "list", city, from] => {
            let (city, from) = (city.parse().ok()?, from.parse().ok()?);
            let all = count(city, &Design::default());
            let hotels: Vec<_> =
                (from..all).take(PORTION).map(|number| hotel(city, number)).collect();
            data(json!({ "hotels": hotels, "all": all }))
        }
        ["api", "hotel", city, number] => data(hotel(city.parse().ok()?, number.parse().ok()?)),
        _ => return None,
    })
}

const SCRIPT: &str = r#"
const [, kind, id] = location.pathname.split("/");
const main = document.getElementsByTagName("main")[0];
let shown = 0;
let isLoading = false;

async function load(path) {
  await new Promise((resolve) => setTimeout(resolve, 150));
  return (await fetch(`/api/${path}`)).json();
}

async function drawHotel() {
  const { name, city, description, amenity } = await load(`hotel/${id}`);
  main.innerHTML = `<h1>${name}</h1><address>${city}</address><h2>About</h2><p id="about">${description}</p>
    <h2>Amenities</h2><ul class="amenities"><li>${amenity.join("<li>")}</ul>`;
}

async function drawPortion() {
  if (isLoading) return;
  isLoading = true;
  main.querySelector("button")?.remove();
  const { hotels, all } = await load(`list/${id}-${shown}`);
  if (shown === 0) main.innerHTML = `<h1>${hotels[0].city}</h1>`;
  for (const { name, price } of hotels) {
    const card = `<div class="card" style="min-height: ${kind === "feed" ? 400 : 0}px"><h3 style="margin: 4px">${name}</h3>
      <p style="margin: 4px">From: <b>${price}</b></p><a href="/hotel/${id}-${shown++}">Details</a></div>`;
    main.insertAdjacentHTML("beforeend", card);
  }
  isLoading = false;
  if (shown === all) return;
  if (kind === "city") {
    main.append(Object.assign(document.createElement("button"), { textContent: "Load more", onclick: drawPortion }));
    return;
  }
  const watcher = new IntersectionObserver(([{ isIntersecting }]) => {
    if (!isIntersecting) return;
    watcher.disconnect();
    drawPortion();
  });
  watcher.observe(main.appendChild(document.createElement("div")));
}

if (kind === "hotel") drawHotel();
else drawPortion();
"#;
