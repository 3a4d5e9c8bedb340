import { h } from "./dom.js";
import { SIDES, SIDE_TITLES, holdsNumbers, own } from "./fields.js";
import { count, counted } from "./format.js";
import { card, cell, nothing, table } from "./parts.js";
import { columnName, valueText } from "./value.js";

/** @import { Column, Diff, Row } from "./types.js" */

/**
 * Shows the first rows of each side.
 * @param {Diff} diff
 */
export function samplesView(diff) {
  const cards = SIDES.map((side) => {
    const { name, preview, columns, rows, filtered } = diff[side];
    const title = [SIDE_TITLES[side], " ", h("span", "name muted", name)];
    const aside = `the first ${count(preview.length)} of ${counted(rows, "row")}${filtered > 0 ? " after the filter" : ""}`;
    if (preview.length === 0) return card({ title }, nothing("No rows."));
    const shown = columns.filter((column) => Object.hasOwn(preview[0], column.name));
    return card({ title, aside }, rowsTable(`First rows of the ${side}`, shown, preview));
  });
  return h("div", "stack", cards);
}

/**
 * @param {string} label
 * @param {Column[]} columns
 * @param {Row[]} rows
 */
export function rowsTable(label, columns, rows) {
  const aligns = columns.map((column) => (holdsNumbers(column) ? "number" : ""));
  const headings = columns.map(({ name, type }, index) =>
    h("div", aligns[index], columnName(name), h("div", "type", type)),
  );
  /** @param {Row} row */
  const cells = (row) =>
    columns.map(({ name }, index) => {
      const value = own(row, name);
      return cell(value !== undefined && valueText(value, { room: 200 }), aligns[index]);
    });
  const frame = table(
    label,
    headings,
    rows.map((row) => h("tr", "", cells(row))),
    "rows",
  );
  frame.tabIndex = 0;
  return frame;
}
