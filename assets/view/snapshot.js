// The document as it now stands, as HTML. Browse mode and `render` both use this, so they see a page alike.

/* exported serialised */

const VOID_ELEMENTS = new Set(
  "area base basefont bgsound br col embed frame hr img input keygen link meta param source track wbr".split(" "),
);
const RAW_TEXT_ELEMENTS = new Set("script style xmp iframe noembed noframes noscript plaintext".split(" "));

/** @param {string} text */
function escapedText(text) {
  return text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
}

/**
 * A form's controls hide its own properties of their names, so these are read past them.
 * @param {Element} element
 * @param {string} name
 * @returns {any}
 */
function builtIn(element, name) {
  return Reflect.get(Element.prototype, name, element);
}

/**
 * The children that are drawn: those of an open shadow root, and in a slot what is assigned to it.
 * @param {Element} element
 * @returns {Node[]}
 */
function drawnChildren(element) {
  if (element instanceof HTMLTemplateElement) return [...element.content.childNodes];
  if (element instanceof HTMLSlotElement && element.assignedNodes().length > 0) return element.assignedNodes();
  return [...(builtIn(element, "shadowRoot")?.childNodes ?? builtIn(element, "childNodes"))];
}

/**
 * Frameworks put rules into a stylesheet without writing them into its element.
 * @param {Element} element
 */
function rawText(element) {
  const rules = element instanceof HTMLStyleElement && !element.textContent?.trim() ? element.sheet?.cssRules : null;
  const text = rules ? [...rules].map((rule) => rule.cssText).join("\n") : (element.textContent ?? "");
  return text.replace(new RegExp(`</(?=${element.localName})`, "gi"), "<\\/");
}

/**
 * @param {Element} element
 * @param {string} extra
 */
function startTag(element, extra) {
  // Some frameworks copy what is typed into the attribute.
  const isPassword = element instanceof HTMLInputElement && element.type === "password";
  const attributes = /** @type {Attr[]} */ ([...builtIn(element, "attributes")])
    .filter(({ name }) => !(isPassword && name === "value"))
    .map(({ name, value }) => ` ${name}="${escapedText(value).replaceAll('"', "&quot;")}"`);
  return `<${builtIn(element, "localName")}${extra}${attributes.join("")}>`;
}

/**
 * @param {(element: Element) => string} mark Gives a further attribute for an element, or nothing.
 * @returns {string}
 */
function serialised(mark) {
  const parts = [document.compatMode === "BackCompat" ? "" : "<!DOCTYPE html>"];
  /** @type {(Node | string)[]} */
  const pending = [document.documentElement];
  for (let next = pending.pop(); next !== undefined; next = pending.pop()) {
    if (typeof next === "string") {
      parts.push(next);
    } else if (next instanceof Text) {
      parts.push(escapedText(next.data));
    } else if (next instanceof Element) {
      const name = builtIn(next, "localName");
      const isHtml = next instanceof HTMLElement;
      parts.push(startTag(next, mark(next)));
      if (isHtml && RAW_TEXT_ELEMENTS.has(name)) {
        parts.push(rawText(next), `</${name}>`);
      } else if (!(isHtml && VOID_ELEMENTS.has(name))) {
        // The parser drops one line break here.
        if (name === "pre" || name === "textarea") parts.push("\n");
        pending.push(`</${name}>`);
        for (const child of drawnChildren(next).reverse()) pending.push(child);
      }
    }
  }
  // Half a surrogate pair has no UTF-8.
  return parts.join("").replace(/\p{Surrogate}/gu, "\ufffd");
}
