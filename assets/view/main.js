// Starts the view and carries out the wizard's instructions. No script of the page ever runs here.
/* global buildTree, edgesOf, hideNodes, idOf, Overlay, placeAt, Pointer, seriesOf, shownAround, Tether */

/** @param {Tree} tree */
async function start(tree) {
  /** @param {ViewReport} message */
  const report = (message) => window.ipc.postMessage(JSON.stringify({ from: location.href, ...message }));
  await buildTree(tree);
  const overlay = new Overlay();
  const pointer = new Pointer(overlay, report);
  const tether = new Tether();
  overlay.attach();
  pointer.attach();
  tether.attach(report);

  window.wrapsmith = (instruction) => {
    switch (instruction.do) {
      case "outline":
        return overlay.show("marks", instruction.series);
      case "spotlight":
        return spotlight(instruction.series, overlay, tether);
      case "point":
        return overlay.show("hover", instruction.series);
      case "steer":
        return pointer.steer(instruction.at, instruction.click);
      case "aim":
        pointer.aim = instruction;
        return;
      case "hide":
        hideNodes(instruction.nodes);
        return overlay.remeasure();
      case "shade":
        pointer.leave();
        return overlay.shade(instruction.on);
      case "scroll":
        return scrollBy(0, instruction.pages * innerHeight * 0.85);
      case "anchor":
        tether.anchors = instruction.nodes;
        return;
      case "follow":
        return tether.follow(instruction);
      case "survey":
        return void keepSurveying(overlay, report);
    }
  };
  report({ is: "shown" });
}

/** Scrolls to the first place unless one of them shows already. For a hidden node, that around it stands in.
 * @param {Series[]} series @param {Overlay} overlay @param {Tether} tether */
function spotlight(series, overlay, tether) {
  if (series.length === 0) return overlay.show("spotlight", series);
  const layer = overlay.layers.spotlight;
  layer.show(series);
  let place = placeAt(series[0], 0);
  const around = shownAround(place);
  const id = around ? idOf.get(around) : undefined;
  const isAlone = series.length === 1 && series[0].places.length === 4;
  if (isAlone && edgesOf(place).length === 0 && id !== undefined) {
    place = { nodes: [id, id] };
    layer.show([seriesOf(place, { ...series[0], caption: "hidden in here" })]);
  }
  /** @param {Box} box */
  const shows = ({ edges: [left, top, right, bottom] }) => bottom > 16 && top < innerHeight - 16 && right > 0 && left < innerWidth;
  if (around && !layer.inSight().some(shows)) {
    around.scrollIntoView({ block: "start", inline: "nearest" });
    // A third of the way down, above a selection's menu. One line of a long text may still be far off.
    const [edges] = edgesOf(place);
    if (edges) scrollBy(0, edges[1] - Math.max(0, (innerHeight - edges[3] + edges[1]) / 3));
  }
  tether.level(place);
  layer.draw();
  overlay.onDrawn(true);
}

/** Reports what the window shows, once its pictures are in place and whenever that changes.
 * @param {Overlay} overlay @param {(report: ViewReport) => void} report */
async function keepSurveying(overlay, report) {
  await Promise.allSettled([...document.images].map((image) => image.decode()));
  let texts = shownTexts();
  let surveyedAt = scrollY;
  /** @param {boolean} hasMoved */
  const survey = (hasMoved) => {
    if (hasMoved || scrollY !== surveyedAt) [texts, surveyedAt] = [shownTexts(), scrollY];
    const boxes = Object.values(overlay.layers).flatMap((layer) => layer.inSight());
    /** @type {[string, Edges][]} */
    const outlines = boxes.map(({ series, edges }) => [series.look, edges]);
    if (overlay.cross.shown) outlines.push(["cross", overlay.cross.shown.edges]);
    report({ is: "surveyed", texts, outlines });
  };
  // An instruction may scroll after it has drawn.
  overlay.onDrawn = (hasMoved) => queueMicrotask(() => survey(hasMoved));
  survey(false);
}

/** A picture goes by its `alt`. @returns {[string, Edges][]} */
function shownTexts() {
  /** @param {Node} node */
  const isFarOff = (node) => {
    const rect = node instanceof Element ? node.getBoundingClientRect() : null;
    return rect !== null && rect.height > 0 && (rect.bottom < -innerHeight || rect.top > 2 * innerHeight) && node !== document.body;
  };
  const walker = document.createTreeWalker(document.documentElement, NodeFilter.SHOW_ALL, (node) =>
    isFarOff(node) ? NodeFilter.FILTER_REJECT : NodeFilter.FILTER_ACCEPT,
  );
  const texts = [];
  for (let next = walker.nextNode(); next; next = walker.nextNode()) {
    const node = idOf.get(next) ?? -1;
    if (next instanceof HTMLImageElement) texts.push(...shown(next.alt, { nodes: [node, node] }));
    if (!(next instanceof Text) || !next.data.trim()) continue;
    texts.push(...shown(next.data.trim(), { text: [{ node, offset: 0 }, { node, offset: next.length }] }));
  }
  return texts;
}

/** The boxes of a place that start within the window, each with a name.
 * @param {string} name @param {Place} place @returns {[string, Edges][]} */
function shown(name, place) {
  return edgesOf(place).flatMap((edges) => (edges[1] >= 0 && edges[1] < innerHeight ? [[name, edges]] : []));
}

addEventListener("DOMContentLoaded", () => {
  const tree = document.getElementById("tree")?.textContent;
  if (tree) void start(JSON.parse(tree));
});
