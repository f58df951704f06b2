// Starts the view and carries out the wizard's instructions. No script of the page ever runs here.
/* global buildTree, edgesOf, hideNodes, nodeOf, Overlay, Pointer, Tether */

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
        return overlay.show("marks", instruction.outlines);
      case "spotlight":
        for (const { place } of instruction.outlines.slice(0, 1)) {
          reveal(place);
          tether.level(place);
        }
        return overlay.show("spotlight", instruction.outlines);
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

/** Scrolls to a place unless some of it shows already. @param {Place} place */
function reveal(place) {
  const [edges] = edgesOf(place);
  if (!edges || (edges[3] > 16 && edges[1] < innerHeight - 16 && edges[2] > 0 && edges[0] < innerWidth)) return;
  const node = nodeOf.get("text" in place ? place.text[0].node : place.nodes[0]);
  const element = node instanceof Element ? node : node?.parentElement;
  element?.scrollIntoView({ block: edges[3] - edges[1] > innerHeight ? "start" : "center", inline: "nearest" });
}

/** Reports what the window shows, once its pictures are in place and whenever that changes.
 * @param {Overlay} overlay @param {(report: ViewReport) => void} report */
async function keepSurveying(overlay, report) {
  await Promise.allSettled([...document.images].map((image) => image.decode()));
  let texts = shownTexts();
  overlay.onDrawn = (hasMoved) => {
    if (hasMoved) texts = shownTexts();
    const outlines = Object.values(overlay.layers).flatMap((layer) => layer.outlines);
    report({ is: "surveyed", texts, outlines: outlines.flatMap(({ look, place }) => shown(look, place)) });
  };
  overlay.onDrawn(false);
}

/** A picture goes by its `alt`. @returns {[string, Edges][]} */
function shownTexts() {
  return [...nodeOf].flatMap(([node, shownAs]) => {
    if (shownAs instanceof HTMLImageElement) return shown(shownAs.alt, { nodes: [node, node] });
    if (!(shownAs instanceof Text) || !shownAs.data.trim()) return [];
    return shown(shownAs.data.trim(), { text: [{ node, offset: 0 }, { node, offset: shownAs.length }] });
  });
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
