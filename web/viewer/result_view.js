import { diffViewer } from "./diff_viewer.js";
import { h } from "./dom.js";
import { condition, inWords } from "./format.js";
import { card, facts, lines, message, sentenceList, warning } from "./parts.js";
import { rulesTable } from "./rules_table.js";
import { rowsTable } from "./samples_view.js";

/** @import { Result, SaveLines } from "./types.js" */

/**
 * Shows a check's result: its description and warnings, then the viewer for a diff, or else the figures.
 * @param {Result} result
 * @param {string} base The page's address, from its "#".
 * @param {SaveLines} [saveLines]
 */
export function resultView(result, base, saveLines) {
  const { description, warnings = [], diff, rules } = result;
  return [
    description && h("div", "check-description", lines(description.trim())),
    ...warnings.map((text) => warning(text)),
    diff ? diffViewer(diff, base, { anomaly: result.message, rules, saveLines }) : figuresView(result),
  ];
}

/** @param {Result} result */
function figuresView(result) {
  const { examples, notes, rules = [] } = result;
  /** @type {[string, string | null][]} */
  const figures = [
    ["Value", result.actual_text],
    ["Expected", condition(result.expected)],
    ...Object.entries(result.figures).map(([name, text]) => /** @type {[string, string]} */ ([inWords(name), text])),
  ];
  const columns = (result.example_columns ?? Object.keys(examples[0] ?? {})).map((name) => ({ name, type: "" }));
  return h(
    "div",
    "stack",
    result.message && message(result.message, result.status),
    figures.some(([, text]) => text) && card({ title: "Figures" }, facts(figures, "figures")),
    examples.length > 0 && card({ title: "Example rows" }, rowsTable("Example rows", columns, examples)),
    rules.length > 0 && card({ title: "Rules" }, rulesTable(rules)),
    notes.length > 0 && card({ title: "Notes" }, sentenceList(notes.map((note) => note.message))),
  );
}
