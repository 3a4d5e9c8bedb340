import { figure, resultLink } from "./document_parts.js";
import { h } from "./dom.js";
import { condition, inWords } from "./format.js";
import { badge, cell, table } from "./parts.js";

/** @import { Entry } from "./types.js" */

/**
 * Lists results, one to a line.
 * @param {Entry[]} entries
 */
export function resultsTable(entries) {
  const headings = ["#No.", "Status", "Result", "Type", "#Value", "Expected"];
  return table("Results", headings, entries.map(resultRow), "results");
}

/** @param {Entry} entry */
function resultRow(entry) {
  const { status, type, message, actual_text, expected, warnings = [] } = entry.result;
  return h(
    "tr",
    "",
    cell(String(entry.number), "number muted"),
    cell(badge(status)),
    h(
      "th",
      { scope: "row", class: "rest" },
      resultLink(entry),
      warnings.length > 0 && [" ", badge("warning", "changed")],
      status !== "pass" && h("p", "muted screen-only", message?.split("\n")[0]),
    ),
    cell(inWords(type), "muted unbroken"),
    cell(h("span", "", figure(actual_text)), "number fitted"),
    cell(h("span", "", condition(expected)?.split(" ").map(figure).join(" ")), "muted fitted"),
  );
}
