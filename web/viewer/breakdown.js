import { h } from "./dom.js";
import { STATUSES } from "./fields.js";
import { count, counted } from "./format.js";
import { bar, card, cell, firstOf, table } from "./parts.js";
import { columnName, valueText } from "./value.js";

/** @import { Breakdown, Counts } from "./types.js" */

/**
 * Shows the rows grouped by the values of the `--by` column, worst first.
 * @param {Breakdown} by
 */
export function breakdown({ column, groups, remainder }) {
  /** @type {[HTMLElement, Counts][]} */
  const entries = groups.map((group) => [valueText(group.value, { room: 60 }), group]);
  if (remainder) entries.push([h("span", "muted", counted(remainder.values, "other value")), remainder]);
  const parts = /** @type {const} */ ([...STATUSES, "equal"]);
  /** @param {[HTMLElement, Counts]} entry */
  const row = ([label, counts]) =>
    h(
      "tr",
      "",
      h("th", { scope: "row" }, label),
      parts.map((part) => cell(count(counts[part]), counts[part] > 0 ? "number" : "number muted")),
      cell(bar(parts.map((part) => [part, counts[part]])), "share"),
    );
  const headings = ["Value", "#Changed", "#Removed", "#Added", "#Equal", "Share"];
  return card(
    { title: ["Rows by ", columnName(column)] },
    firstOf(entries, 10, (shown) => table("Rows by value", headings, shown.map(row))),
  );
}
