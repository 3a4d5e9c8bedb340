import { figure, section } from "./document_parts.js";
import { h } from "./dom.js";
import { difference } from "./exact_numbers.js";
import { badge, cell, table } from "./parts.js";
import { valueText } from "./value.js";

/** @import { Lister } from "./document_parts.js" */
/** @import { Total, Value } from "./types.js" */

/**
 * Sets the row counts and aggregates of the two sides against each other.
 * @param {Total[]} totals
 * @param {Lister} list
 */
export function totalsSection(totals, list) {
  const headings = ["Result", "Measure", "#Target", "#Reference", "#Difference", "Status"];
  return (
    totals.length > 0 &&
    section(
      { title: "Control totals" },
      list(totals, 50, (shown) => table("Control totals", headings, shown.map(totalRow), "totals")),
    )
  );
}

/** @param {Total} total */
function totalRow({ result, measure, value, compare_value, status }) {
  const gap = difference(value, compare_value);
  /** @param {Value} text */
  const amount = (text) => cell(h("span", "", text ? figure(text) : valueText(text)), "number fitted");
  return h(
    "tr",
    "",
    h("th", { scope: "row" }, result),
    cell(measure),
    amount(value),
    amount(compare_value),
    cell(h(gap === "0" ? "span" : "strong", "", gap), "number fitted"),
    // A total may differ in a check that passes, as with accepted rows, so it is not said to fail.
    cell(badge(status === "pass" ? "agrees" : "differs", status)),
  );
}
