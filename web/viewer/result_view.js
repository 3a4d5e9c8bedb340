import { diffViewer } from "./diff_viewer.js";
import { h } from "./dom.js";
import { condition, inWords } from "./format.js";
import { card, facts, message, sentenceList } from "./parts.js";
import { rowsTable } from "./samples_view.js";

/** @import { Result, SaveLines } from "./types.js" */

/**
 * Shows a check's result: the viewer for a diff, or else the message, figures and example rows.
 * @param {Result} result
 * @param {{base: string, view?: string}} place
 * @param {SaveLines} [saveLines]
 */
export function resultView(result, place, saveLines) {
  if (result.diff) return diffViewer(result.diff, place, { anomaly: result.message, saveLines });
  const { examples, notes } = result;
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
    notes.length > 0 && card({ title: "Notes" }, sentenceList(notes.map((note) => note.message))),
  );
}
