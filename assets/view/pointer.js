// Turns the pointer's moves into hovers, clicks and drags, and keeps them from the page.
/* global idOf, seriesOf */
/* exported Pointer */

const DRAG_DISTANCE = 5;
const MOST_COVERED = 4;

class Pointer {
  /** The colour and name of the field that a click would fill.
   * @type {{colour: string, caption: string | null}} */
  aim = { colour: "#2563eb", caption: null };
  /** @type {Node | null} */
  #hovered = null;
  /** @type {{x: number, y: number, node: Node, caret: Caret | null} | null} */
  #pressed = null;
  #overlay;
  #report;

  /** @param {Overlay} overlay @param {(report: ViewReport) => void} report */
  constructor(overlay, report) {
    this.#overlay = overlay;
    this.#report = report;
  }

  attach() {
    for (const type of ["mousedown", "click", "auxclick", "dblclick", "contextmenu", "dragstart", "submit"]) {
      addEventListener(type, (event) => event.preventDefault(), true);
    }
    addEventListener("pointermove", (event) => this.#move(event), true);
    addEventListener("pointerdown", (event) => this.#press(event), true);
    addEventListener("pointerup", (event) => this.#release(event), true);
    document.documentElement.addEventListener("pointerleave", () => this.leave());
  }

  /** For a drag that began in a panel, whose events the view does not get.
   * @param {[number, number]} at @param {boolean} click */
  steer([x, y], click) {
    const event = new PointerEvent("pointermove", { clientX: x * innerWidth, clientY: y * innerHeight });
    this.#overlay.cross.hide();
    this.#move(event);
    this.#overlay.cross.hide();
    if (!click) return;
    this.#press(event);
    this.#release(event);
  }

  leave() {
    this.#overlay.cross.hide();
    if (!this.#hovered) return;
    this.#hovered = null;
    this.#overlay.show("hover", []);
    this.#report({ is: "left" });
  }

  /** @param {PointerEvent} event */
  #move(event) {
    const dragged = event.buttons === 1 ? this.#dragged(event) : null;
    if (dragged) return this.#outline({ text: dragged }, null);
    const { cross, layers } = this.#overlay;
    const crossed = cross.shown?.box.place;
    cross.follow(event.clientX, event.clientY, layers.marks.inSight());
    if (cross.shown?.box.place !== crossed) this.#overlay.onDrawn(false);
    if (cross.isAt(event.clientX, event.clientY)) {
      this.#hovered = null;
      return this.#overlay.show("hover", []);
    }
    const node = nodeAt(event);
    const id = node ? idOf.get(node) : undefined;
    if (!node || id === undefined || node === this.#hovered) return;
    this.#hovered = node;
    this.#outline({ nodes: [id, id] }, node instanceof Element ? node.localName : "text");
    this.#report({ is: "hovered", node: id });
  }

  /** @param {Place} place @param {string | null} name */
  #outline(place, name) {
    const caption = this.aim.caption ?? name ?? undefined;
    this.#overlay.show("hover", [seriesOf(place, { look: "hover", colour: this.aim.colour, caption })]);
  }

  /** @param {PointerEvent} event */
  #press(event) {
    const node = nodeAt(event);
    const onScrollBar = event.clientX >= document.documentElement.clientWidth && innerWidth - event.clientX < 20;
    this.#pressed = node && !onScrollBar ? { x: event.clientX, y: event.clientY, node, caret: caretAt(event) } : null;
  }

  /** @param {PointerEvent} event */
  #release(event) {
    const pressed = this.#pressed;
    const node = pressed ? idOf.get(pressed.node) : undefined;
    const dragged = this.#dragged(event);
    const slipped = this.#hasMoved(event) && !dragged && nodeAt(event) !== pressed?.node;
    const { cross } = this.#overlay;
    const crossed = pressed && cross.isAt(pressed.x, pressed.y) && event.button === 0 ? cross.shown?.box : null;
    this.#pressed = null;
    if (crossed && !dragged) {
      cross.hide();
      return this.#report({ is: "crossed", place: crossed.place, record: crossed.series.look === "record" });
    }
    if (!pressed || node === undefined || slipped || event.button === 1) return;
    this.#hovered = null;
    this.#overlay.show("hover", []);
    const [caret, to] = dragged ?? [pressed.caret, null];
    /** @type {[number, number]} */
    const at = [event.clientX / innerWidth, event.clientY / innerHeight];
    this.#report({ is: "picked", node, caret, to, at, menu: event.button === 2 });
    const covered = coveredAt(event, pressed.node);
    if (covered.length > 0) this.#report({ is: "beneath", nodes: covered });
  }

  /** @param {PointerEvent} event */
  #hasMoved(event) {
    const from = this.#pressed;
    return from !== null && Math.hypot(event.clientX - from.x, event.clientY - from.y) > DRAG_DISTANCE;
  }

  /** The ends of the text dragged over, in document order.
   * @param {PointerEvent} event @returns {[Caret, Caret] | null} */
  #dragged(event) {
    const [from, to] = [this.#pressed?.caret, this.#hasMoved(event) ? caretAt(event) : null];
    if (!from || !to) return null;
    const order = from.node - to.node || from.offset - to.offset;
    if (order === 0) return null;
    return order < 0 ? [from, to] : [to, from];
  }
}

/** The innermost elements that lie under the clicked one, and not around it.
 * @param {PointerEvent} event @param {Node} clicked @returns {number[]} */
function coveredAt(event, clicked) {
  const stack = document.elementsFromPoint(event.clientX, event.clientY);
  const holdsNone = (/** @type {Element} */ element) => stack.every((other) => other === element || !element.contains(other));
  const covered = stack.filter((element) => !element.contains(clicked) && holdsNone(element));
  return covered.slice(0, MOST_COVERED).flatMap((element) => idOf.get(element) ?? []);
}

/** @param {PointerEvent} event @returns {Caret | null} */
function caretAt(event) {
  const range = document.caretRangeFromPoint(event.clientX, event.clientY);
  const node = range?.startContainer instanceof Text ? idOf.get(range.startContainer) : undefined;
  return range && node !== undefined ? { node, offset: range.startOffset } : null;
}

/** The element under the pointer, or the text there if that stands apart within its element.
 * @param {PointerEvent} event @returns {Node | null} */
function nodeAt(event) {
  const { clientX: x, clientY: y } = event;
  const element = document.elementFromPoint(x, y);
  const text = document.caretRangeFromPoint(x, y)?.startContainer;
  if (!(text instanceof Text) || text.parentNode !== element || !standsApart(text)) return element;
  const range = new Range();
  range.selectNode(text);
  const under = [...range.getClientRects()].some((r) => r.left <= x && x <= r.right && r.top <= y && y <= r.bottom);
  return under ? text : element;
}

/** True of a line between breaks and of the text after a label; false of a piece of a sentence.
 * @param {Text} text */
function standsApart(text) {
  const [before, after] = [text.previousElementSibling, text.nextElementSibling];
  /** @param {Element | null} sibling */
  const breaksLine = (sibling) =>
    sibling !== null && (sibling.localName === "br" || /^(block|flex|grid|table|list-item)/.test(getComputedStyle(sibling).display));
  const isLabelled = before !== null && (/:\s*$/.test(before.textContent ?? "") || /^\s*:/.test(text.data));
  const followsHeading = before !== null && !after && before.matches("b, strong, label") && !before.previousSibling?.textContent?.trim();
  return breaksLine(before) || breaksLine(after) || isLabelled || followsHeading || /:\s*$/.test(text.data) && after !== null;
}
