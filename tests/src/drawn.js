// Draws the hotel guide of drawn.rs.

const [, kind, id] = location.pathname.split("/");
const main = document.getElementsByTagName("main")[0];
let shown = 0;
let isLoading = false;

/** @param {string} path */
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
