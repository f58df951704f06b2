// What `render` does on a page. Elements go by their numbers in the latest snapshot.

/* global serialised */
/* exported takeSnapshot, clickFirst, scrollToEnd, fillIn, submitForm */

/** This outlives a call, and the page cannot see it. */
const memory = /** @type {{ numbered: Element[], filled?: Element }} */ (/** @type {unknown} */ (globalThis));

/**
 * @param {string | null} attribute The attribute that numbers the elements, if any.
 * @returns {[string, string]} The address and the HTML.
 */
function takeSnapshot(attribute) {
  memory.numbered = [];
  const html = serialised((element) => (attribute ? ` ${attribute}="${memory.numbered.push(element) - 1}"` : ""));
  return [location.href, html];
}

/** @param {Element} element */
function pressElement(element) {
  element.scrollIntoView({ block: "center", behavior: "instant" });
  element.closest("a[target]")?.removeAttribute("target");
  const manner = { bubbles: true, cancelable: true, composed: true, view: window };
  for (const phase of ["down", "up"]) {
    element.dispatchEvent(new PointerEvent(`pointer${phase}`, manner));
    element.dispatchEvent(new MouseEvent(`mouse${phase}`, manner));
  }
  element.dispatchEvent(new MouseEvent("click", manner));
}

/** @param {number[]} numbers */
function clickFirst(numbers) {
  const usable = numbers
    .map((number) => memory.numbered[number])
    .find((it) => it.checkVisibility({ visibilityProperty: true }) && !it.closest(":disabled, [aria-disabled=true]"));
  if (usable) pressElement(usable);
  return usable !== undefined;
}

/** Goes a screen at a time, since what sets off the loading may lie above a tall footer. */
async function scrollToEnd() {
  const MOST_SCREENS = 8;
  const scrolls = (/** @type {Element} */ it) =>
    it.scrollHeight > it.clientHeight && /auto|scroll/.test(getComputedStyle(it).overflowY);
  const boxes = [document.scrollingElement ?? document.documentElement, ...[...document.querySelectorAll("*")].filter(scrolls)];
  const ends = boxes.map((box) => box.scrollHeight);
  for (let screens = MOST_SCREENS; screens > 0; screens--) {
    const before = boxes.map((box) => box.scrollTop);
    boxes.forEach((box, index) => box.scrollTo({ top: ends[index] - screens * box.clientHeight, behavior: "instant" }));
    if (boxes.some((box, index) => box.scrollTop !== before[index])) {
      await new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve)));
    }
  }
  // A page that fits its window cannot scroll, and may wait for this all the same.
  document.dispatchEvent(new Event("scroll", { bubbles: true }));
}

/** @param {{ element: number, value: string, checked: boolean, chosen: number[] }[]} controls */
function fillIn(controls) {
  for (const { element, value, checked, chosen } of controls) {
    const control = /** @type {HTMLInputElement | HTMLSelectElement} */ (memory.numbered[element]);
    memory.filled = control;
    if (control instanceof HTMLInputElement && (control.type === "checkbox" || control.type === "radio")) {
      if (control.checked !== checked && (checked || control.type === "checkbox")) control.click();
      continue;
    }
    control.focus();
    if (control instanceof HTMLSelectElement) {
      const options = chosen.map((number) => memory.numbered[number]);
      for (const option of control.options) option.selected = options.includes(option);
    } else {
      control.value = value;
    }
    for (const type of ["input", "keyup", "change"]) {
      control.dispatchEvent(new Event(type, { bubbles: true, composed: true }));
    }
  }
}

/**
 * @param {number | null} formNumber
 * @param {number | null} buttonNumber
 * @returns {boolean} Whether the form was valid.
 */
function submitForm(formNumber, buttonNumber) {
  const form = formNumber === null ? null : memory.numbered[formNumber];
  const button = buttonNumber === null ? null : memory.numbered[buttonNumber];
  let isValid = true;
  form?.addEventListener("invalid", () => (isValid = false), { capture: true });
  form?.removeAttribute("target");
  if (button) {
    pressElement(button);
    return isValid;
  }
  const enter = { key: "Enter", code: "Enter", keyCode: 13, which: 13, bubbles: true, cancelable: true, composed: true };
  const passed = ["keydown", "keypress", "keyup"].map((type) => memory.filled?.dispatchEvent(new KeyboardEvent(type, enter)));
  if (form && !passed.includes(false)) HTMLFormElement.prototype.requestSubmit.call(form);
  return isValid;
}
