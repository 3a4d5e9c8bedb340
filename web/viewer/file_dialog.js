import { ACCEPTED_FILE, downloadLines } from "./accepted_lines.js";
import { acceptedTable } from "./accepted_table.js";
import { openDialog } from "./dialog.js";
import { fill, h } from "./dom.js";
import { button, firstOf } from "./parts.js";

/** @import { SignOff } from "./sign_off.js" */
/** @import { AcceptedLine } from "./types.js" */

export function fileUsage() {
  return h(
    "p",
    "muted file-usage",
    ["Give the file to the next diff with ", h("code", "", `--accepted ${ACCEPTED_FILE}`)],
    ", or append its lines to a file that you already use. This page forgets it once you leave.",
  );
}

/**
 * Shows the lines of the file so far, and lets a person take some out again.
 * @param {SignOff} signOff
 */
export function openFileDialog(signOff) {
  const list = h("div", { class: "scrolling", tabindex: -1 });
  let length = 50;
  /** @param {AcceptedLine} line */
  const remove = (line) => {
    signOff.unfile(line);
    if (signOff.filed.size === 0) return dialog.close();
    draw();
    list.focus({ preventScroll: true });
  };
  /** @param {AcceptedLine[]} lines */
  const table = (lines) => {
    length = Math.max(length, lines.length);
    const entries = lines.map((line) => ({ line, remove: () => remove(line) }));
    return acceptedTable("Rows in the file", entries);
  };
  const draw = () => fill(list, firstOf(signOff.filedLines(), length, table));
  draw();
  const save = button("Download", () => downloadLines(signOff.filedLines()), "button primary");
  const dialog = openDialog(ACCEPTED_FILE, list, h("footer", "", fileUsage(), save));
  return dialog;
}
