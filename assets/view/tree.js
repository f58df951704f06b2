// Builds the document from the engine's tree, so that the two match node for node even where
// serialised HTML would parse differently.
/* exported buildTree, hideNodes, idOf, nodeOf */

/** @type {Map<number, Node>} */
const nodeOf = new Map();
/** @type {WeakMap<Node, number>} */
const idOf = new WeakMap();

// Keeps the page still and reachable. Sites often stay invisible until a script of theirs has run.
const PICKING_STYLE = `
  html, body { visibility: visible !important; opacity: 1 !important; scroll-behavior: auto !important }
  *, ::before, ::after {
    animation-duration: 0s !important; animation-delay: 0s !important;
    animation-iteration-count: 1 !important; transition: none !important;
    cursor: default !important; -webkit-user-select: text !important;
  }
  ::before, ::after, iframe, frame, embed, object { pointer-events: none !important }
  [data-wrapsmith-hidden]:not(#_#_#_) { display: none !important }
  html:has([data-wrapsmith-hidden]):not(#_#_#_) { overflow: auto !important }
  html:has([data-wrapsmith-hidden]) body:not(#_#_#_) { overflow: visible !important; position: static !important }`;

// Without its stylesheet, a page's drawn icons would each fill the window, and those from a font
// would leave nothing to click.
const UNSTYLED_STYLE = `
  :where(html) { font-family: sans-serif; line-height: 1.4 }
  :where(svg) { max-width: 1.5em; max-height: 1.5em }
  :where(img, video, iframe) { max-width: 100%; max-height: 8em }
  :where(a[href]:empty, a[href] > :is(i, span):empty:only-child)::before { content: "[link]" }
  :where(td, th) { padding: 3px 6px }`;

// A JSON reply: each value beside its key, and each object indented under its own.
const JSON_STYLE = `
  html[data-wrapsmith-key] { font: 14px/1.7 sans-serif; padding: 12px 16px; background: white; color: #111 }
  div[data-wrapsmith-key]::before { content: attr(data-wrapsmith-key) ": "; color: #777; font-family: monospace }
  div[data-wrapsmith-key] > div { margin-left: 20px }
  div[data-wrapsmith-key]:has(> div) { margin-block: 4px }`;

/** Ends when the page shows in its own styles. @param {Tree} tree */
async function buildTree(tree) {
  const fragment = document.createDocumentFragment();
  nodeOf.set(tree.root, fragment);
  for (const entry of tree.nodes) {
    const node = createNode(entry);
    nodeOf.set(entry.id, node);
    idOf.set(node, entry.id);
    // By way of the prototype: a form's controls shadow its methods.
    Node.prototype.appendChild.call(nodeOf.get(entry.parent), node);
  }
  const sheet = new CSSStyleSheet();
  sheet.replaceSync("html { display: none !important }");
  document.adoptedStyleSheets = [sheet];
  document.documentElement.replaceWith(fragment);
  nodeOf.set(tree.root, document.documentElement);
  await Promise.all([...document.querySelectorAll("link[rel]")].map(loaded));
  sheet.replaceSync(PICKING_STYLE + JSON_STYLE + (tree.unstyled ? UNSTYLED_STYLE : ""));
}

/** A link that the browser passes over tells nothing, hence the limit.
 * @param {Element} link @returns {Promise<unknown>} */
function loaded(link) {
  return new Promise((resolve) => {
    link.addEventListener("load", resolve);
    link.addEventListener("error", resolve);
    setTimeout(resolve, 5000);
  });
}

/** @param {TreeNode} entry @returns {Node} */
function createNode(entry) {
  if ("text" in entry) return new Text(entry.text);
  if ("comment" in entry) return new Comment();
  const element = createElement(entry.name, entry.namespace);
  for (const [name, value] of entry.attributes ?? []) {
    try {
      element.setAttribute(name, value);
    } catch {
      // The parser takes names that the DOM refuses. No style can depend on those.
    }
  }
  return element;
}

/** @param {string} name @param {string | undefined} namespace @returns {Element} */
function createElement(name, namespace) {
  try {
    return namespace ? document.createElementNS(namespace, name) : document.createElement(name);
  } catch {
    return document.createElement("unknown-element");
  }
}

/** Hides these nodes and no others. A part of an overlay takes the whole overlay with it.
 * @param {number[]} ids */
function hideNodes(ids) {
  for (const element of document.querySelectorAll("[data-wrapsmith-hidden]")) {
    element.removeAttribute("data-wrapsmith-hidden");
  }
  for (const id of ids) {
    const node = nodeOf.get(id);
    let hidden = node instanceof Element ? node : node?.parentElement;
    for (let above = hidden; above && above !== document.body; above = above.parentElement) {
      if (getComputedStyle(above).position === "fixed") hidden = above;
    }
    hidden?.setAttribute("data-wrapsmith-hidden", "");
  }
}
