import { h, uniqueId } from "./dom.js";
import { button } from "./parts.js";

/** @import { Children } from "./dom.js" */

/**
 * Opens a modal dialog. Escape, its button or a click beside it closes it.
 * @param {Children} title
 * @param {Children[]} content
 */
export function openDialog(title, ...content) {
  const id = uniqueId();
  const header = h(
    "header",
    "",
    h("h2", { id }, title),
    button("Close", () => dialog.close()),
  );
  /** @type {HTMLDialogElement} */
  const dialog = h("dialog", { "aria-labelledby": id }, header, ...content);
  dialog.addEventListener("click", ignoreSecondClick, { capture: true });
  dialog.addEventListener("click", (event) => {
    if (event.target === dialog) dialog.close();
  });
  dialog.addEventListener("close", () => dialog.remove());
  window.addEventListener("hashchange", () => dialog.close(), { once: true });
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

/**
 * The first click of a double click may open the dialog or resize it, so the second could hit anything.
 * @param {MouseEvent} event
 */
function ignoreSecondClick(event) {
  if (event.detail <= 1 || !(event.target instanceof Element) || !event.target.matches("dialog, button")) return;
  event.preventDefault();
  event.stopImmediatePropagation();
}
