// Draws outlines over the page without touching its layout.
/* global Cross, Layer */
/* exported Overlay */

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
  .cross {
    position: fixed; width: 16px; height: 16px; border-radius: 8px; background: var(--colour);
    font: 700 13px/15px sans-serif; text-align: center; color: white;
  }
  .cross::before { content: "×" }
  .armed { background: #b91c1c }
  .armed::after {
    content: attr(data-words); position: absolute; right: 19px; top: -1px; padding: 1px 6px; border-radius: 3px;
    font: 600 11px/16px sans-serif; white-space: nowrap; background: inherit;
  }
  span {
    position: absolute; left: -2px; bottom: calc(100% + 3px); padding: 1px 6px; border-radius: 3px;
    font: 600 11px/16px sans-serif; white-space: nowrap; color: white; background: var(--colour);
  }
  .at-top span { bottom: auto; top: calc(100% + 3px) }`;

/** @typedef {"marks" | "spotlight" | "hover"} LayerName */

class Overlay {
  /** @type {Record<LayerName, Layer>} */
  layers = { marks: new Layer(), spotlight: new Layer(), hover: new Layer() };
  cross = new Cross();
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
    host.attachShadow({ mode: "closed" }).append(style, ...layers, this.cross.element, this.#shade);
    document.documentElement.append(host);

    const remeasure = () => this.remeasure();
    addEventListener("resize", remeasure);
    document.addEventListener("load", remeasure, true);
    document.fonts.addEventListener("loadingdone", remeasure);
    new ResizeObserver(remeasure).observe(document.body ?? document.documentElement);
    addEventListener("scroll", (event) => (event.target === document ? this.#redraw() : remeasure()), true);
  }

  /** @param {LayerName} name @param {Series[]} series */
  show(name, series) {
    this.layers[name].show(series);
    if (name === "marks") this.cross.hide();
    // Without this WebKit can leave the change unpainted until something else moves.
    requestAnimationFrame(() => {});
    this.onDrawn(false);
  }

  /** Dims the page, as a dialog dims the rest of the window. @param {boolean} on */
  shade(on) {
    this.#shade.className = on ? "shade" : "";
  }

  remeasure() {
    for (const layer of Object.values(this.layers)) layer.forget();
    this.#redraw();
  }

  #redraw() {
    this.cross.hide();
    if (this.#scheduled) return;
    this.#scheduled = true;
    requestAnimationFrame(() => {
      this.#scheduled = false;
      for (const layer of Object.values(this.layers)) layer.draw();
      this.onDrawn(true);
    });
  }
}
