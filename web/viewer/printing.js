import { visible } from "./characters.js";
import { fill } from "./dom.js";

/** @import { Children } from "./dom.js" */

/**
 * Gives the element other content while the page is printed, and then puts its own back as it was.
 * @param {HTMLElement} element
 * @param {() => Children} draw
 */
export function whenPrinted(element, draw) {
  const media = matchMedia("print");
  /** @type {Node[] | null} */
  let onScreen = null;
  let isDialogOpen = false;
  // A preview leaves the print media between its drafts, and an emulated print sends no `beforeprint`.
  const update = () => {
    const isPrinted = isDialogOpen || media.matches;
    if (isPrinted && !onScreen) {
      onScreen = [...element.childNodes];
      fill(element, draw());
    } else if (!isPrinted && onScreen) {
      fill(element, onScreen);
      onScreen = null;
    }
  };
  media.addEventListener("change", update);
  for (const type of ["beforeprint", "afterprint"]) {
    window.addEventListener(type, () => {
      isDialogOpen = type === "beforeprint";
      update();
    });
  }
  update();
}

/**
 * Sets the text that print.css puts at the foot of every page.
 * @param {string} text
 */
export function setPageFooter(text) {
  document.documentElement.style.setProperty("--page-footer", `"${CSS.escape(visible(text))}"`);
}
