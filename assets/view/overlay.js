// Draws outlines over the page without touching its layout.
/* global nodeOf */
/* exported Overlay, edgesOf */

const OVERLAY_STYLE = `
  div { position: absolute; pointer-events: none; box-sizing: border-box; border-radius: 3px }
  .record { border: 1.5px solid color-mix(in srgb, var(--colour) 60%, transparent); border-radius: 6px }
  .inferred { border: 1.5px dashed var(--colour); background: color-mix(in srgb, var(--colour) 9%, transparent) }
  .clicked { border: 2px solid var(--colour); background: color-mix(in srgb, var(--colour) 20%, transparent) }
  .label { border-bottom: 2px dotted var(--colour); border-radius: 0 }
  .rejected {
    border: 1px solid var(--colour);
    background: repeating-linear-gradient(135deg, transparent 0 5px, color-mix(in srgb, var(--colour) 30%, transparent) 5px 7px);
  }
  .spotlight { border: 2px solid var(--colour); box-shadow: 0 0 0 4px color-mix(in srgb, var(--colour) 25%, transparent) }
  .hover { border: 2px solid var(--colour); background: color-mix(in srgb, var(--colour) 10%, transparent) }
  .block { border: 2px solid var(--colour); border-radius: 7px }
  .tinted { background: color-mix(in srgb, var(--colour) 11%, transparent) }
  .moved::before { content: ""; position: absolute; inset: 1px auto 1px -4px; width: 2px; background: var(--colour); opacity: 0.7 }
  .renamed { border: 1px dotted color-mix(in srgb, var(--colour) 60%, transparent) }
  .shade { position: fixed; inset: 0; border-radius: 0; background: rgb(15 23 42 / 35%) }
  span {
    position: absolute; left: -2px; bottom: calc(100% + 3px); padding: 1px 6px; border-radius: 3px;
    font: 600 11px/16px sans-serif; white-space: nowrap; color: white; background: var(--colour);
  }
  .at-top span { bottom: auto; top: calc(100% + 3px) }`;

/** @typedef {"marks" | "spotlight" | "hover"} LayerName */

/** The boxes that a place covers, relative to the window: one for each line of a short text.
 * @param {Place} place @returns {Edges[]} */
function edgesOf(place) {
  const range = new Range();
  /** @type {DOMRect[]} */
  let rects;
  if ("text" in place) {
    const [from, to] = place.text;
    const [start, end] = [nodeOf.get(from.node), nodeOf.get(to.node)];
    if (!start || !end) return [];
    range.setStart(start, from.offset);
    range.setEnd(end, to.offset);
    rects = byLine([...range.getClientRects()].filter((rect) => rect.width > 0));
    if (rects.length > 2) rects = [range.getBoundingClientRect()];
  } else {
    const [first, last] = [nodeOf.get(place.nodes[0]), nodeOf.get(place.nodes[1])];
    if (!first || !last) return [];
    range.setStartBefore(first);
    range.setEndAfter(last);
    const own = first === last && first instanceof Element ? first.getBoundingClientRect() : null;
    // An element that holds only floats has no height of its own.
    rects = [own?.height ? own : range.getBoundingClientRect()];
  }
  return rects.filter((r) => r.width > 0 && r.height > 0).map((r) => [r.left, r.top, r.right, r.bottom]);
}

/** Joins the pieces of each line. @param {DOMRect[]} pieces @returns {DOMRect[]} */
function byLine(pieces) {
  /** @type {DOMRect[]} */
  const lines = [];
  for (const piece of pieces) {
    const middle = piece.top + piece.height / 2;
    const line = lines.at(-1);
    if (!line || middle < line.top || middle > line.bottom) {
      lines.push(piece);
      continue;
    }
    const [left, top] = [Math.min(line.left, piece.left), Math.min(line.top, piece.top)];
    const [right, bottom] = [Math.max(line.right, piece.right), Math.max(line.bottom, piece.bottom)];
    lines[lines.length - 1] = new DOMRect(left, top, right - left, bottom - top);
  }
  return lines;
}

/** How far an outline stands off. A link's stands outside that of its text. @param {Outline} outline */
function marginOf({ look, place }) {
  if ("text" in place) return 2;
  if (look === "block") return 6;
  return look === "clicked" || look === "inferred" ? 4 : 0;
}

/** One set of outlines. They are measured once, and drawn only near the window. */
class Layer {
  element = document.createElement("div");
  /** @type {Outline[]} */
  outlines = [];
  /** Boxes relative to the layer, or null when the page has moved under them.
   * @type {{outline: Outline, edges: Edges, first: boolean}[] | null} */
  boxes = null;

  draw() {
    const { left, top } = this.element.getBoundingClientRect();
    this.boxes ??= this.outlines.flatMap((outline) =>
      edgesOf(outline.place).map(([l, t, r, b], line) => {
        /** @type {Edges} */
        const edges = [l - left, t - top, r - left, b - top];
        return { outline, edges, first: line === 0 };
      }),
    );
    const near = this.boxes.filter(({ edges }) => edges[3] + top > -innerHeight && edges[1] + top < 2 * innerHeight);
    // A box past the page's edge would add a scroll bar.
    const width = Math.max(document.documentElement.clientWidth, document.body?.scrollWidth ?? 0) - left;
    const drawn = new DocumentFragment();
    for (const { outline, edges, first } of near) {
      const margin = marginOf(outline);
      const [l, t] = [edges[0] - margin, edges[1] - margin];
      const [r, b] = [Math.max(edges[2], Math.min(edges[2] + margin, width)), edges[3] + margin];
      const box = drawn.appendChild(document.createElement("div"));
      box.className = outline.look;
      box.style.cssText = `left:${l}px;top:${t}px;width:${r - l}px;height:${b - t}px;--colour:${outline.colour}`;
      if (outline.caption && first) {
        box.appendChild(document.createElement("span")).textContent = outline.caption;
        box.classList.toggle("at-top", t + top < 22);
      }
    }
    this.element.replaceChildren(drawn);
  }
}

class Overlay {
  /** @type {Record<LayerName, Layer>} */
  layers = { marks: new Layer(), spotlight: new Layer(), hover: new Layer() };
  /** @type {(hasMoved: boolean) => void} */
  onDrawn = () => {};
  #shade = document.createElement("div");
  #scheduled = false;

  /** Lays the overlay over the document and keeps it in step from then on. */
  attach() {
    const host = document.createElement("wrapsmith-overlay");
    host.style.cssText =
      "all:initial!important;position:absolute!important;left:0!important;top:0!important;z-index:2147483647!important";
    const style = document.createElement("style");
    style.textContent = OVERLAY_STYLE;
    const layers = Object.values(this.layers).map((layer) => layer.element);
    host.attachShadow({ mode: "closed" }).append(style, ...layers, this.#shade);
    document.documentElement.append(host);

    const remeasure = () => this.remeasure();
    addEventListener("resize", remeasure);
    document.addEventListener("load", remeasure, true);
    document.fonts.addEventListener("loadingdone", remeasure);
    new ResizeObserver(remeasure).observe(document.body ?? document.documentElement);
    addEventListener("scroll", (event) => (event.target === document ? this.#redraw() : remeasure()), true);
  }

  /** @param {LayerName} name @param {Outline[]} outlines */
  show(name, outlines) {
    const layer = this.layers[name];
    layer.outlines = outlines;
    layer.boxes = null;
    layer.draw();
    this.onDrawn(false);
  }

  /** Dims the page, as a dialog dims the rest of the window. @param {boolean} on */
  shade(on) {
    this.#shade.className = on ? "shade" : "";
  }

  remeasure() {
    for (const layer of Object.values(this.layers)) layer.boxes = null;
    this.#redraw();
  }

  #redraw() {
    if (this.#scheduled) return;
    this.#scheduled = true;
    requestAnimationFrame(() => {
      this.#scheduled = false;
      for (const layer of Object.values(this.layers)) layer.draw();
      this.onDrawn(true);
    });
  }
}
