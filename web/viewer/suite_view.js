import { byCheck, checkRecord } from "./check_record.js";
import { allOf, section } from "./document_parts.js";
import { fill, h } from "./dom.js";
import { count, counted } from "./format.js";
import { checkbox, firstOf, nothing, searchBox } from "./parts.js";
import { whenPrinted } from "./printing.js";
import { changesSection } from "./suite_changes.js";
import { coverageSection } from "./suite_coverage.js";
import { resultsTable } from "./suite_results.js";
import { signaturesSection } from "./suite_signatures.js";
import { sourcesSection, summary, warningsSection } from "./suite_summary.js";
import { totalsSection } from "./suite_totals.js";

/** @import { Lister } from "./document_parts.js" */
/** @import { Suite } from "./types.js" */

/**
 * Shows a run as a document to sign. Paper gets a fresh copy, so that no filter or shortened list can reach it.
 * @param {Suite} suite
 */
export function suiteView(suite) {
  const element = h("div", "document", sections(suite, firstOf));
  whenPrinted(element, () => sections(suite, allOf));
  return element;
}

/**
 * @param {Suite} suite
 * @param {Lister} list
 */
function sections(suite, list) {
  const entries = suite.results.map((result, index) => ({ number: index + 1, result }));
  const [results, checks, filtered] = [h("div"), h("div"), h("span")];
  const filter = { search: "", hidesPassed: false };
  /** @param {Partial<typeof filter>} change */
  const update = (change) => {
    const { search, hidesPassed } = Object.assign(filter, change);
    const kept = entries.filter(
      ({ result: { name, status } }) => name.toLowerCase().includes(search) && !(hidesPassed && status === "pass"),
    );
    fill(results, kept.length > 0 ? list(kept, 200, resultsTable) : nothing("No results."));
    fill(
      checks,
      list(byCheck(kept), 50, (shown) => shown.map((group) => checkRecord(group, list))),
    );
    fill(
      filtered,
      kept.length < entries.length && `filtered to ${count(kept.length)} of ${counted(entries.length, "result")}`,
    );
  };
  update({});
  const controls = [
    searchBox("Find a result", (search) => update({ search })),
    checkbox("Hide passed", false, (hidesPassed) => update({ hidesPassed })),
  ];
  const legend = "The target is the table under test, and the reference is the table that it should agree with.";
  return [
    summary(suite),
    warningsSection(suite, list),
    sourcesSection(suite),
    changesSection(suite, entries, list),
    section({ title: "Results", aside: controls }, results),
    coverageSection(suite.coverage, list),
    totalsSection(suite.totals, list),
    section({ title: "Checks", aside: filtered }, h("p", "lead muted", legend), checks),
    signaturesSection(suite),
  ];
}
