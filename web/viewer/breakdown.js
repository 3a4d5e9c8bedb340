import { fill, h } from "./dom.js";
import { STATUSES, differingRows } from "./fields.js";
import { count, counted, percent } from "./format.js";
import { bar, button, card, cell, firstOf, table } from "./parts.js";
import { rowsOf } from "./row_filter.js";
import { columnName, valueText } from "./value.js";

/** @import { ShowRows } from "./row_filter.js" */
/** @import { Breakdown, Counts, Diff } from "./types.js" */

/** @param {Counts} counts */
const allRows = (counts) => differingRows(counts) + counts.equal;

/** @type {Record<string, (counts: Counts) => number>} */
const ORDERS = {
  "Largest share first": (counts) => differingRows(counts) / allRows(counts),
  "Most rows first": differingRows,
};

/**
 * Shows the rows grouped by the values of the `--by` column, worst first.
 * @param {Diff} diff
 * @param {Breakdown} by
 * @param {ShowRows} showRows
 */
export function breakdown(diff, { column, groups, remainder }, showRows) {
  const parts = /** @type {const} */ ([...STATUSES, "equal"]);
  /** @param {Counts & {value?: string | null}} counts */
  const label = ({ value }) => {
    if (value === undefined) return h("span", "muted", counted(remainder?.values ?? 0, "other value"));
    const text = valueText(value, { room: 60 });
    return rowsOf(diff).hasAny({ slice: value }) ? button(text, () => showRows({ slice: value }), "link") : text;
  };
  /** @param {Counts} counts */
  const row = (counts) => {
    const share = h("span", "number", percent(differingRows(counts), allRows(counts)));
    return h(
      "tr",
      "",
      h("th", { scope: "row" }, label(counts)),
      parts.map((part) => cell(count(counts[part]), counts[part] > 0 ? "number" : "number muted")),
      cell(h("span", "meter", bar(parts.map((part) => [part, counts[part]])), share), "share"),
    );
  };
  const headings = ["Value", "#Changed", "#Removed", "#Added", "#Equal", "Share that differs"];
  const body = h("div");
  const order = h(
    "select",
    { "aria-label": "Order of the values", onchange: draw },
    ...Object.keys(ORDERS).map((name) => h("option", "", name)),
  );
  function draw() {
    const measure = ORDERS[order.value];
    const sorted = [...groups.toSorted((a, b) => measure(b) - measure(a)), ...(remainder ? [remainder] : [])];
    fill(
      body,
      firstOf(sorted, 10, (shown) => table("Rows by value", headings, shown.map(row))),
    );
  }
  draw();
  return card({ title: ["Rows by ", columnName(column)], aside: order }, body);
}
