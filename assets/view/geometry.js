// Where the places of the page are on screen.
/* global nodeOf */
/* exported edgesOf, holds, placeAt, seriesOf, shownAround */

// One for all measuring: the document keeps each range up to date until it is collected.
const range = new Range();

/** @param {Series} series @param {number} index @returns {Place} */
function placeAt({ places }, index) {
  const [first, start, last, end] = places.slice(4 * index, 4 * index + 4);
  return start < 0 ? { nodes: [first, last] } : { text: [{ node: first, offset: start }, { node: last, offset: end }] };
}

/** A series of one outline. @param {Place} place @param {Omit<Series, "places">} style @returns {Series} */
function seriesOf(place, style) {
  const places = "text" in place ? place.text.flatMap(({ node, offset }) => [node, offset]) : place.nodes.flatMap((node) => [node, -1]);
  return { ...style, places };
}

/** @param {Edges} edges @param {number} x @param {number} y */
function holds([left, top, right, bottom], x, y) {
  return left <= x && x <= right && top <= y && y <= bottom;
}

/** The innermost element around a place that takes up room. @param {Place} place @returns {Element | null} */
function shownAround(place) {
  const node = nodeOf.get("text" in place ? place.text[0].node : place.nodes[0]);
  let element = node instanceof Element ? node : (node?.parentElement ?? null);
  while (element && !element.getBoundingClientRect().height) element = element.parentElement;
  return element;
}

/** The boxes that a place covers, relative to the window: one for each line of a short text.
 * @param {Place} place @returns {Edges[]} */
function edgesOf(place) {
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
    const own = first === last && first instanceof Element ? first.getBoundingClientRect() : null;
    // An element that holds only floats has no height of its own.
    if (own?.height) {
      rects = [own];
    } else {
      range.setStartBefore(first);
      range.setEndAfter(last);
      rects = [range.getBoundingClientRect()];
    }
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
