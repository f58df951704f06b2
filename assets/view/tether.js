// Scrolls this page along with its other version, so that corresponding parts stay level.
/* global edgesOf */
/* exported Tether */

/** How far down the window the two pages are level. */
const LINE_OF_SIGHT = 0.4;

class Tether {
  /** Each corresponds to the other page's of the same index. @type {number[]} */
  anchors = [];
  /** A scroll to here was not the author's, and must not echo back. */
  #restingAt = NaN;
  /** It stays in sight while the view finds its size. @type {Place | null} */
  #levelled = null;

  /** @param {(report: ViewReport) => void} report */
  attach(report) {
    document.addEventListener("scroll", () => {
      if (this.anchors.length === 0 || Math.abs(scrollY - this.#restingAt) < 1) return;
      [this.#restingAt, this.#levelled] = [NaN, null];
      report({ is: "scrolled", ...this.#position() });
    });
    addEventListener("resize", () => this.#levelled && this.level(this.#levelled));
  }

  /** Brings a place to the line of sight, as the other page does with its own. @param {Place} place */
  level(place) {
    if (this.anchors.length === 0) return;
    const [edges] = edgesOf(place);
    if (edges) scrollBy(0, edges[1] - innerHeight * LINE_OF_SIGHT);
    [this.#restingAt, this.#levelled] = [scrollY, place];
  }

  /** @param {Position} other */
  follow(other) {
    if (this.anchors.length === 0) return;
    const own = this.#position();
    /** @type {[number, number][]} */
    const pairs = [];
    other.stops.forEach((theirs, index) => {
      const ours = own.stops[index] ?? null;
      if (theirs !== null && ours !== null) pairs.push([theirs, ours]);
    });
    /** @type {[number, number][]} */
    const path = [[0, 0], ...longestRise(pairs), [other.end, own.end]];
    const next = path.findIndex(([theirs]) => theirs > other.at);
    const [[from, ownFrom], [to, ownTo]] = next > 0 ? path.slice(next - 1) : path.slice(-2);
    scrollTo(scrollX, ownFrom + ((ownTo - ownFrom) * (other.at - from)) / (to - from || 1));
    [this.#restingAt, this.#levelled] = [scrollY, null];
  }

  /** @returns {Position} */
  #position() {
    const end = (document.scrollingElement?.scrollHeight ?? 0) - innerHeight;
    const stops = this.anchors.map((node) => {
      const [edges] = edgesOf({ nodes: [node, node] });
      const stop = edges ? edges[1] + scrollY - innerHeight * LINE_OF_SIGHT : 0;
      return stop > 0 && stop < end ? stop : null;
    });
    return { at: scrollY, end, stops };
  }
}

/** The most pairs that rise on both sides. A part that has moved would make a page jump.
 * @param {[number, number][]} pairs @returns {[number, number][]} */
function longestRise(pairs) {
  /** @type {[number, number][][]} */
  const best = [[]];
  for (const pair of pairs.sort((a, b) => a[0] - b[0] || b[1] - a[1])) {
    // best[n] is the rise of n pairs that ends lowest.
    const blocked = best.findIndex((rise) => rise.length > 0 && rise[rise.length - 1][1] >= pair[1]);
    const length = blocked < 0 ? best.length : blocked;
    best[length] = [...best[length - 1], pair];
  }
  return best[best.length - 1];
}
