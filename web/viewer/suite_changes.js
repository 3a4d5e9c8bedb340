import { figure, resultLink, section } from "./document_parts.js";
import { h } from "./dom.js";
import { count, counted, momentInUtc } from "./format.js";
import { badge, cell, table } from "./parts.js";

/** @import { Lister } from "./document_parts.js" */
/** @import { Entry, Result, Suite } from "./types.js" */

const CHANGES = ["new", "worse", "better", "fixed"];

/**
 * Lists the results that are not as they were in the last stored run, with the bad news first.
 * @param {Suite} suite
 * @param {Entry[]} entries
 * @param {Lister} list
 */
export function changesSection({ previous_run }, entries, list) {
  const title = "Since the last run";
  if (!previous_run) return section({ title }, h("p", "", "There is no earlier run to compare with."));
  /** @param {string} change */
  const having = (change) => entries.filter(({ result }) => result.change === change);
  const changed = CHANGES.flatMap(having);
  const tally = [...CHANGES, "same"]
    .filter((change) => having(change).length > 0)
    .map((change) => `${count(having(change).length)} ${change === "same" ? "the same" : change}`);
  const news = changed.length > 0 ? tally.join(", ") : `no change in ${counted(having("same").length, "result")}`;
  const headings = ["#No.", "Result", "Change", "Before", "Now"];
  return section(
    { title },
    h("p", "lead", `Against run ${previous_run.id} of ${momentInUtc(previous_run.started_at)}: ${news}.`),
    changed.length > 0 && list(changed, 20, (shown) => table("Changes", headings, shown.map(changeRow), "changes")),
  );
}

/** @param {Entry} entry */
function changeRow(entry) {
  const { result } = entry;
  return h(
    "tr",
    "",
    cell(String(entry.number), "number muted"),
    h("th", { scope: "row" }, resultLink(entry)),
    cell(result.change, "unbroken"),
    cell(result.previous ? outcome(result.previous) : h("span", "muted", "not run"), "fitted"),
    cell(outcome(result), "fitted"),
  );
}

/** @param {Pick<Result, "status" | "actual_text">} result */
function outcome({ status, actual_text }) {
  return h("span", "", badge(status), " ", figure(actual_text));
}
