import { acceptedTable, reasonText } from "./accepted_table.js";
import { h } from "./dom.js";
import { STATUSES, differingRows } from "./fields.js";
import { count, counted, inWords } from "./format.js";
import { card, cell, facts, firstOf, nothing, table } from "./parts.js";

/** @import { Accepted } from "./types.js" */

/**
 * Shows the rows that differ but were let pass, and why.
 * @param {Accepted} accepted
 */
export function acceptedView({ rows, expired, unused, reasons, samples }) {
  const total = differingRows(rows);
  /** @type {[string, string][]} */
  const figures = STATUSES.map((status) => [inWords(status), count(rows[status])]);
  figures.push(["Expired lines", count(expired)], ["Lines that match no row", count(unused)]);
  /** @param {Accepted["reasons"][number]} entry */
  const reasonRow = ({ reason, rows }) =>
    h("tr", "", h("th", { scope: "row", class: "reason" }, reasonText(reason)), cell(count(rows), "number"));
  const entries = samples.map((line) => ({ line }));
  const aside = samples.length < total && `${count(samples.length)} of ${counted(total, "row")}`;
  return h(
    "div",
    "stack",
    card(
      { title: `${counted(total, "row")} accepted`, aside: total > 0 && "different as recorded, and so not flagged" },
      facts(figures, "figures"),
    ),
    total === 0 && nothing("No differing row fits the list of accepted rows."),
    reasons.length > 0 &&
      card(
        { title: "Reasons" },
        firstOf(reasons, 10, (shown) => table("Reasons", ["Reason", "#Rows"], shown.map(reasonRow))),
      ),
    samples.length > 0 &&
      card(
        { title: "Accepted rows", aside },
        firstOf(entries, 50, (shown) => acceptedTable("Accepted rows", shown)),
      ),
  );
}
