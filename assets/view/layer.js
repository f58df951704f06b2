// One set of outlines. Only those near the window are measured and drawn, so ten thousand records
// cost little more than ten.
/* global edgesOf, placeAt */
/* exported Layer */

/** A series up to this long is measured whole, which is right in any layout. */
const SHORT_SERIES = 256;
const STRETCH = 96;

/** One line of an outline, relative to its layer.
 * @typedef {{series: Series, place: Place, edges: Edges, isFirstLine: boolean}} Box */

/** Some outlines of a series that follow each other. */
class Stretch {
  /** The heights between which they lie. @type {[number, number] | null} */
  #reach = null;
  /** @type {Box[] | null} */
  #boxes = null;
  #series;
  #indexes;

  /** @param {Series} series @param {number} from @param {number} to */
  constructor(series, from, to) {
    this.#series = series;
    this.#indexes = { from, to };
  }

  /** @param {DOMRect} origin @param {number} top @param {number} bottom @returns {Box[]} */
  boxesBetween(origin, top, bottom) {
    const [highest, lowest] = (this.#reach ??= this.#estimateReach(origin));
    if (lowest < top || highest > bottom) return [];
    const { from, to } = this.#indexes;
    this.#boxes ??= Array.from({ length: to - from }, (_, index) => this.#measure(from + index, origin)).flat();
    return this.#boxes.filter(({ edges }) => edges[3] > top && edges[1] < bottom);
  }

  /** Three of them tell, unless they are hidden or do not run down the page.
   * @param {DOMRect} origin @returns {[number, number]} */
  #estimateReach(origin) {
    if (this.#series.places.length <= 4 * SHORT_SERIES) return [-Infinity, Infinity];
    const { from, to } = this.#indexes;
    const [first, middle, last] = [from, (from + to) >> 1, to - 1].map((index) => this.#measure(index, origin).at(0)?.edges);
    const descends = first && middle && last && first[1] <= middle[1] && middle[1] <= last[1];
    return descends ? [first[1], last[3]] : [-Infinity, Infinity];
  }

  /** @param {number} index @param {DOMRect} origin @returns {Box[]} */
  #measure(index, { left, top }) {
    const [series, place] = [this.#series, placeAt(this.#series, index)];
    return edgesOf(place).map(([l, t, r, b], line) => ({ series, place, edges: [l - left, t - top, r - left, b - top], isFirstLine: line === 0 }));
  }
}

/** How far an outline stands off. A link's stands outside that of its text. @param {Box} box */
function marginOf({ series: { look }, place }) {
  if ("text" in place) return 2;
  if (look === "block") return 6;
  return look === "clicked" || look === "inferred" ? 4 : 0;
}

class Layer {
  element = document.createElement("div");
  /** @type {Series[]} */
  #series = [];
  /** @type {Stretch[]} */
  #stretches = [];
  /** @type {Box[]} */
  #drawn = [];
  /** Where the layer's top was when it was drawn. */
  #drawnAt = NaN;

  /** @param {Series[]} series */
  show(series) {
    this.#series = series;
    this.forget();
    this.draw();
  }

  /** For when the page has moved under the outlines. */
  forget() {
    this.#drawnAt = NaN;
    this.#stretches = this.#series.flatMap((series) => {
      const count = series.places.length / 4;
      const stretch = (/** @type {number} */ index) => new Stretch(series, index * STRETCH, Math.min(count, (index + 1) * STRETCH));
      return Array.from({ length: Math.ceil(count / STRETCH) }, (_, index) => stretch(index));
    });
  }

  /** The boxes that show, relative to the window. @returns {Box[]} */
  inSight() {
    const { left, top } = this.element.getBoundingClientRect();
    return this.#drawn.flatMap(({ edges: [l, t, r, b], ...box }) =>
      b + top > 0 && t + top < innerHeight ? [{ ...box, edges: /** @type {Edges} */ ([l + left, t + top, r + left, b + top]) }] : [],
    );
  }

  /** What is drawn scrolls with the page, and reaches far enough to serve for half a window. */
  draw() {
    const origin = this.element.getBoundingClientRect();
    if (Math.abs(origin.top - this.#drawnAt) < innerHeight / 2) return;
    this.#drawnAt = origin.top;
    const [top, bottom] = [-origin.top - 0.75 * innerHeight, -origin.top + 1.75 * innerHeight];
    this.#drawn = this.#stretches.flatMap((stretch) => stretch.boxesBetween(origin, top, bottom));
    // A box past the page's edge would add a scroll bar.
    const width = Math.max(document.documentElement.clientWidth, document.body?.scrollWidth ?? 0) - origin.left;
    const elements = new DocumentFragment();
    for (const box of this.#drawn) {
      const [{ series, edges }, margin] = [box, marginOf(box)];
      const [l, t] = [edges[0] - margin, edges[1] - margin];
      const [r, b] = [Math.max(edges[2], Math.min(edges[2] + margin, width)), edges[3] + margin];
      const element = elements.appendChild(document.createElement("div"));
      element.className = series.look;
      element.style.cssText = `left:${l}px;top:${t}px;width:${r - l}px;height:${b - t}px;--colour:${series.colour}`;
      if (series.caption && box.isFirstLine) {
        element.appendChild(document.createElement("span")).textContent = series.caption;
        element.classList.toggle("at-top", t + origin.top < 22);
      }
    }
    this.element.replaceChildren(elements);
  }
}
