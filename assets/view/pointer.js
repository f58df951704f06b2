// Turns the pointer's moves into hovers, clicks and drags, and keeps them from the page.
/* global idOf */
/* exported Pointer */

const DRAG_DISTANCE = 5;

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

  leave() {
    if (!this.#hovered) return;
    this.#hovered = null;
    this.#overlay.show("hover", []);
    this.#report({ is: "left" });
  }

  /** @param {PointerEvent} event */
  #move(event) {
    const dragged = event.buttons === 1 ? this.#dragged(event) : null;
    if (dragged) return this.#outline({ text: dragged }, null);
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
    this.#overlay.show("hover", [{ place, look: "hover", colour: this.aim.colour, caption }]);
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
    this.#pressed = null;
    if (!pressed || node === undefined || slipped || event.button === 1) return;
    this.#hovered = null;
    this.#overlay.show("hover", []);
    const [caret, to] = dragged ?? [pressed.caret, null];
    /** @type {[number, number]} */
    const at = [event.clientX / innerWidth, event.clientY / innerHeight];
    this.#report({ is: "picked", node, caret, to, at, menu: event.button === 2 });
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
