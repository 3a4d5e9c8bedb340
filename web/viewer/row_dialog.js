import { openDialog } from "./dialog.js";
import { h } from "./dom.js";
import { SIDES, fieldsOf, identifiersOf, pairsRows } from "./fields.js";
import { fieldCells } from "./grid_columns.js";
import { badge, table } from "./parts.js";
import { columnName, valueText } from "./value.js";

/** @import { Diff, Sample } from "./types.js" */

/**
 * Opens a dialog that shows one row's values in full, the changed ones first.
 * @param {Diff} diff
 * @param {Sample} sample
 */
export function openRow(diff, sample) {
  const sides = pairsRows(diff) ? SIDES : [undefined];
  const changed = new Set(sample.changed);
  const rows = fieldsOf(diff)
    .sort((a, b) => Number(changed.has(b.name)) - Number(changed.has(a.name)))
    .map((field) => {
      const name = h(
        "th",
        { scope: "row" },
        columnName(field.name),
        field.isPassthrough && h("span", "tag", "passthrough"),
      );
      return h("tr", "", name, fieldCells(sample, field, sides, { tag: "td", room: Infinity, align: "" }));
    });
  const identity = identifiersOf(diff).map(({ name, read }) =>
    h("span", "", columnName(name), " = ", valueText(read(sample))),
  );
  const headings = pairsRows(diff) ? ["Field", "Left", "Right"] : ["Field", "Value"];
  openDialog([badge(sample.status), ...identity], table("The row's fields", headings, rows, "whole-row"));
}
