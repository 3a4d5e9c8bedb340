import { fill, h } from "../viewer/dom.js";

/** @import { Children } from "../viewer/dom.js" */

const FOCUSABLE = "a, button, input, select, [tabindex]";

/**
 * Replaces a page with a newer drawing of it. Unchanged parts that are marked `data-steady` are kept, so that a page
 * that polls does not replace a button during a click. Otherwise the focus moves to the control in the same place.
 * @param {HTMLElement} main
 * @param {Children} content
 */
export function redraw(main, content) {
  const place = [...main.querySelectorAll(FOCUSABLE)].findIndex((element) => element === document.activeElement);
  const fresh = [...h("div", "", content).children];
  const old = [...main.children];
  if (fresh.length !== old.length) fill(main, fresh);
  else {
    fresh.forEach((part, index) => {
      if (!part.hasAttribute("data-steady") || !part.isEqualNode(old[index])) old[index].replaceWith(part);
    });
  }
  if (place < 0 || main.contains(document.activeElement)) return;
  const successor = main.querySelectorAll(FOCUSABLE)[place] ?? main.querySelector("h1");
  if (successor instanceof HTMLElement) successor.focus({ preventScroll: true });
}

/**
 * Marks a part that `redraw` may keep. Its listeners must depend only on what it shows.
 * @param {HTMLElement} part
 */
export function steady(part) {
  part.dataset.steady = "";
  return part;
}
