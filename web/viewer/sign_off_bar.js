import { openAcceptDialog } from "./accept_dialog.js";
import { ACCEPTED_FILE, downloadLines } from "./accepted_lines.js";
import { fill, h } from "./dom.js";
import { fileUsage, openFileDialog } from "./file_dialog.js";
import { count, counted } from "./format.js";
import { button } from "./parts.js";

/** @import { SignOff } from "./sign_off.js" */
/** @import { Sample } from "./types.js" */

/**
 * Builds the controls for accepting rows, which stand above the grid.
 * @param {SignOff} signOff
 * @param {() => void} focusRows Takes the focus when the control that had it is gone.
 */
export function signOffBar(signOff, focusRows) {
  /** @type {Sample[]} */
  let shown = [];
  const all = h("input", { type: "checkbox" });
  all.addEventListener("change", () => signOff.tick(shown, all.checked));
  const allLabel = h("span");
  /** @param {HTMLDialogElement} dialog */
  const keepFocus = (dialog) =>
    dialog.addEventListener("close", () => {
      if (accept.disabled && (document.activeElement !== review || file.hidden)) focusRows();
    });
  const accept = button("", () => keepFocus(openAcceptDialog(signOff)), "button primary");
  const status = h("span", { role: "status", class: "muted" });
  const review = button("", () => keepFocus(openFileDialog(signOff)), "link done");
  const save = button(`Download ${ACCEPTED_FILE}`, () => downloadLines(signOff.filedLines()));
  const file = h("div", "actions push", review, save);
  const usage = fileUsage();
  const element = h(
    "div",
    { class: "toolbar sign-off", role: "group", "aria-label": "Accepting rows" },
    [h("label", "checkbox", all, allLabel), accept, status, file],
    usage,
  );

  /** @param {Sample[]} rows The rows that fit the filters. */
  function update(rows) {
    shown = rows;
    const { ticked, filed, saved } = signOff;
    const inSight = rows.filter((row) => ticked.has(row)).length;
    all.checked = inSight > 0 && inSight === rows.length;
    all.indeterminate = inSight > 0 && inSight < rows.length;
    all.disabled = rows.length === 0;
    fill(allLabel, `Tick all ${count(rows.length)} listed`);
    accept.disabled = ticked.size === 0;
    accept.classList.toggle("primary", ticked.size > 0);
    fill(accept, ticked.size > 0 ? `Accept ${counted(ticked.size, "row")}…` : "Accept rows…");
    fill(
      status,
      ticked.size > inSight && `The filters hide ${counted(ticked.size - inSight, "ticked row")}. `,
      saved.size > 0 && h("span", "done", `${counted(saved.size, "row")} saved with the check, for its next run.`),
    );
    file.hidden = usage.hidden = filed.size === 0;
    fill(review, `${counted(filed.size, "row")} in the file`);
  }
  return { element, update };
}

/** Stands in for the controls where the page lacks the values that a line must hold. */
export function maskedHint() {
  const flag = h("code", "", "--write-accepted FILE");
  return h(
    "p",
    "muted",
    "Rows with masked values cannot be ticked here. To accept them, run the diff with ",
    flag,
    ".",
  );
}
