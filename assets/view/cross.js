// The cross that rejects an inferred value or record in one click. It shows at the corner of the
// outline under the pointer, and never appears beneath the pointer, so no other click can hit it.
/* global holds */
/* exported Cross */

const CROSS_SIZE = 16;

class Cross {
  element = document.createElement("div");
  /** Relative to the window. @type {{box: Box, edges: Edges} | null} */
  shown = null;

  /** @param {number} x @param {number} y */
  isAt(x, y) {
    return this.shown !== null && holds(this.shown.edges, x, y);
  }

  /** Moves to the smallest of the inferred `boxes` at the pointer, unless that is on the cross.
   * @param {number} x @param {number} y @param {Box[]} boxes */
  follow(x, y, boxes) {
    this.element.classList.toggle("armed", this.isAt(x, y));
    if (this.isAt(x, y)) return;
    const area = (/** @type {Box} */ { edges: [l, t, r, b] }) => (r - l) * (b - t);
    const isUnder = (/** @type {Box} */ { edges: [l, t, r, b] }) => holds([l - 3, t - 3, r + 3, b + 3], x, y);
    const box = boxes.filter((box) => box.series.is_guess && isUnder(box)).sort((a, b) => area(a) - area(b)).at(0);
    if (!box) return this.hide();
    const isRecord = box.series.look === "record";
    // The scroll bar lies over the page's right edge.
    const left = Math.min(box.edges[2] - (isRecord ? CROSS_SIZE + 2 : 2), innerWidth - CROSS_SIZE - 24);
    const top = Math.max(box.edges[1] - (isRecord ? -1 : CROSS_SIZE / 2), 0);
    this.shown = { box, edges: [left, top, left + CROSS_SIZE, top + CROSS_SIZE] };
    if (this.isAt(x, y)) return this.hide();
    this.element.className = "cross";
    this.element.dataset.words = isRecord ? "Wrong record" : "Wrong value";
    this.element.style.cssText = `left:${left}px;top:${top}px;--colour:${box.series.colour}`;
  }

  hide() {
    this.shown = null;
    this.element.className = "";
  }
}
