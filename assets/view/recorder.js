// Watches the author in Browse mode. It runs in a world of its own, which the page's scripts cannot reach, and heeds
// only what a person did.

/* global serialised */
/* exported takeSight, keepSurveyingSight */

/** @typedef {HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement} Control */

const BUTTON_LIKE = "button, input[type=submit], input[type=image], input[type=button], [role=button], [role=tab], a, summary";
/** How long after a gesture new text still counts as its effect, and how often that is looked for. In milliseconds. */
const [EFFECT_LASTS, EFFECT_POLL] = [15000, 250];

/** @type {Set<Control>} */
const touchedControls = new Set();
/** "Show password" makes a text box of one. */
const passwordBoxes = new WeakSet();
/** Whether there is typing that has not been reported. */
let isUnreported = false;
/** The page's lines at the last typing. @type {Set<string>} */
let linesAtTyping = new Set();
/** @type {{ report: object, lines: Set<string>, path: string, time: number } | null} */
let lastGesture = null;

/** @param {object} report */
function tellWizard(report) {
  /** @type {any} */ (window).webkit.messageHandlers.recorder.postMessage(JSON.stringify(report));
}

function linesOfPage() {
  return new Set((document.body?.innerText ?? "").split("\n"));
}

/** @param {Set<string>} before */
function hasNewLines(before) {
  return [...linesOfPage()].filter((line) => !before.has(line)).length >= 2;
}

/** @param {Element} control */
function nameOfControl(control) {
  return ["name", "id", "aria-label", "placeholder"].map((name) => control.getAttribute(name)).find(Boolean) ?? "";
}

/** @param {Control} control */
function describeControl(control) {
  const name = nameOfControl(control);
  if (control instanceof HTMLSelectElement) {
    const isPlain = (/** @type {string} */ label) =>
      [...control.options].filter((it) => it.text === label || it.value === label).length === 1;
    return { name, kind: "choice", values: [...control.selectedOptions].map((it) => (isPlain(it.text) ? it.text : it.value)) };
  }
  if (control instanceof HTMLInputElement && (control.type === "checkbox" || control.type === "radio")) {
    const group = [...document.querySelectorAll("input")].filter(
      (it) => it.form === control.form && it.type === control.type && nameOfControl(it) === name,
    );
    const values = group.filter((it) => it.checked).map((it) => it.value);
    return { name, kind: "choice", values: values.length > 0 ? values : [""] };
  }
  const isPassword = passwordBoxes.has(control) || /password$/.test(control.getAttribute("autocomplete") ?? "");
  return { name, kind: isPassword ? "password" : "text", values: [control.value] };
}

/** @param {Element} button */
function describeButton(button) {
  const text = (button.textContent ?? "").trim().replace(/\s+/g, " ");
  const name = text ? undefined : ["value", "aria-label", "name", "id", "alt", "title", "class"].find((it) => button.getAttribute(it));
  return { tag: button.localName, text, attribute: name ? [name, button.getAttribute(name)] : null };
}

/** @param {Element | null} element */
function isSubmitButton(element) {
  const isControl = element instanceof HTMLButtonElement || element instanceof HTMLInputElement;
  return isControl && element.form !== null && ["submit", "image"].includes(element.type);
}

/** A message, an upload, a payment or a code is nothing to send again on every run. @param {Control} control */
function isForOnce(control) {
  const isCardOrCode = /cc-|one-time-code|new-password/.test(control.getAttribute("autocomplete") ?? "");
  return control instanceof HTMLTextAreaElement || control.type === "file" || isCardOrCode;
}

/**
 * @param {HTMLFormElement | null} form
 * @param {Element | null} button
 */
function reportForm(form, button) {
  isUnreported = false;
  const within = (/** @type {HTMLFormElement | null} */ owner) =>
    /** @type {Control[]} */ ([...document.querySelectorAll("input, select, textarea, button")]).filter((it) => it.form === owner);
  const controls = [...touchedControls].filter((it) => it.isConnected && it.form === form && nameOfControl(it));
  const asksSomething = within(form).some((it) => !["hidden", "submit", "image", "button"].includes(it.type));
  if (controls.some(isForOnce) || (controls.length === 0 && !(form && asksSomething))) return;
  const fields = [...new Map(controls.map(describeControl).map((field) => [field.name, field])).values()];
  const forms = [...document.querySelectorAll("form")];
  const rivals = forms.filter((it) => fields.every(({ name }) => within(it).some((own) => nameOfControl(own) === name)));
  const action = form && (button?.getAttribute("formaction") ?? Element.prototype.getAttribute.call(form, "action"));
  const isDefault = button === null || (form !== null && button === within(form).find(isSubmitButton));
  tellWizard({
    is: "submitted",
    page: location.href,
    action: action && /^https?:\/\/[\w.:-]+(\/|$)/.test(action) ? action : null,
    position: form && (rivals.length > 1 || fields.length === 0) ? forms.indexOf(form) + 1 : null,
    button: isDefault ? null : describeButton(button),
    fields,
  });
}

/** @param {Element | null} button */
function reportTyping(button) {
  const last = [...touchedControls].pop();
  if (last) reportForm(last.form, button);
}

/** @param {object} report What to say if the page shows more for it. */
function awaitEffect(report) {
  reportEffect();
  lastGesture = { report, lines: linesOfPage(), path: location.pathname, time: Date.now() };
}

function reportEffect() {
  if (lastGesture && (lastGesture.path !== location.pathname || Date.now() > lastGesture.time + EFFECT_LASTS)) lastGesture = null;
  if (!lastGesture || !hasNewLines(lastGesture.lines)) return;
  tellWizard(lastGesture.report);
  lastGesture = null;
}

/**
 * @param {string} type
 * @param {(target: Element, event: Event) => void} heed
 */
function onPerson(type, heed) {
  const listener = (/** @type {Event} */ event) => {
    const [target] = event.composedPath();
    if (event.isTrusted && target instanceof Element) heed(target, event);
  };
  addEventListener(type, listener, { capture: true, passive: true });
}

/** Whether the author has clicked or typed here. A script's `requestSubmit()` is trusted too. */
let isAttended = false;

for (const type of ["focusin", "pointerdown", "input"]) {
  onPerson(type, () => document.querySelectorAll("input[type=password]").forEach((box) => passwordBoxes.add(box)));
}

for (const type of ["input", "change"]) {
  onPerson(type, (target) => {
    const isControl = target instanceof HTMLInputElement || target instanceof HTMLSelectElement || target instanceof HTMLTextAreaElement;
    // A text box changes again when it loses the keyboard.
    if (!isControl || !isAttended || (type === "change" && !(target instanceof HTMLSelectElement) && touchedControls.has(target))) return;
    touchedControls.add(target);
    if (!isUnreported) linesAtTyping = linesOfPage();
    [isUnreported, lastGesture] = [true, null];
  });
}

onPerson("pointerdown", () => (isAttended = true));

onPerson("keydown", (target, event) => {
  isAttended = true;
  if (/** @type {KeyboardEvent} */ (event).key === "Enter" && target instanceof HTMLInputElement) reportForm(target.form, null);
});

onPerson("click", (target) => {
  const button = target.closest(BUTTON_LIKE);
  if (!button || !isAttended) return;
  const href = button.getAttribute("href") ?? "";
  if (isSubmitButton(button)) {
    reportForm(/** @type {HTMLButtonElement} */ (button).form, button);
  } else if (href && !/^(#|javascript:)/.test(href)) {
    isUnreported = false;
    awaitEffect({ is: "pressed", ...describeButton(button) });
  } else if (isUnreported || (touchedControls.size > 0 && !hasNewLines(linesAtTyping))) {
    reportTyping(button);
  } else {
    awaitEffect({ is: "pressed", ...describeButton(button) });
  }
});

onPerson("wheel", () => lastGesture || isUnreported || awaitEffect({ is: "scrolled" }));
addEventListener("scroll", () => lastGesture || isUnreported || !isAttended || awaitEffect({ is: "scrolled" }), true);

// A list may submit its form as soon as something is chosen.
addEventListener("beforeunload", () => isUnreported && [...touchedControls].pop() instanceof HTMLSelectElement && reportTyping(null));

setInterval(reportEffect, EFFECT_POLL);

function takeSight() {
  reportEffect();
  // Some pages filter as one types.
  if (isUnreported && (hasNewLines(linesAtTyping) || linesOfPage().size !== linesAtTyping.size)) reportTyping(null);
  tellWizard({ is: "taken", address: location.href, html: serialised(() => "") });
}

/** Reports the texts in the window, and the controls by their names, whenever they have come to rest. */
function keepSurveyingSight() {
  let [last, told] = ["", ""];
  setInterval(() => {
    /** @type {[string, DOMRect][]} */
    const found = [...document.querySelectorAll("input, select")].map((it) => [nameOfControl(it), it.getBoundingClientRect()]);
    const { activeElement } = document;
    if (activeElement && document.hasFocus()) found.push([`typing in ${nameOfControl(activeElement)}`, activeElement.getBoundingClientRect()]);
    const [walker, range] = [document.createTreeWalker(document, NodeFilter.SHOW_TEXT), document.createRange()];
    while (walker.nextNode()) {
      range.selectNodeContents(walker.currentNode);
      found.push([range.toString().trim(), range.getBoundingClientRect()]);
    }
    const texts = found
      .filter(([text, box]) => text && box.width > 0 && box.top >= 0 && box.bottom < innerHeight)
      .map(([text, box]) => [text, [box.left, box.top, box.right, box.bottom]]);
    const seen = JSON.stringify([innerWidth, texts]);
    if (seen === last && seen !== told) tellWizard({ is: "surveyed", texts, outlines: [] });
    [told, last] = [seen === last ? seen : told, seen];
  }, 100);
}
