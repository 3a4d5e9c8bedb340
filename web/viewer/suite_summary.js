// The opening of a suite's report: which run it was, how it ended, and what qualifies that.
import { joined, particulars, section } from "./document_parts.js";
import { h } from "./dom.js";
import { count, counted, duration, momentInUtc } from "./format.js";
import { button, cell, table, warning } from "./parts.js";
import { coverageSentence } from "./suite_coverage.js";

/** @import { Lister } from "./document_parts.js" */
/** @import { Result, Suite } from "./types.js" */

const LONGEST_NAME = 40;

/**
 * Returns one line that ties a loose page to its run.
 * @param {Suite} suite
 */
export function identityOf({ suite, verdict, started_at, suite_sha256 }) {
  const name = suite.length > LONGEST_NAME ? `…${suite.slice(-LONGEST_NAME)}` : suite;
  return `${name} · ${verdict} · ${momentInUtc(started_at)} · SHA-256 ${suite_sha256.slice(0, 12)}`;
}

/** @param {Suite} suite */
export function summary(suite) {
  const { verdict, results } = suite;
  /** @param {(result: Result) => number} read */
  const sum = (read) => results.reduce((total, result) => total + read(result), 0);
  const [passed, failed, errors] = ["pass", "fail", "error"].map((status) =>
    sum((result) => Number(result.status === status)),
  );
  const ruled = sum((result) => Number(Boolean(result.rules?.length)));
  const accepted = sum((result) => result.diff?.rows.accepted ?? 0);
  const warnings = suite.warnings.length;
  const caveats = joined([
    warnings > 0 && counted(warnings, "warning"),
    ruled > 0 && `rules in ${counted(ruled, "result")}`,
    accepted > 0 && counted(accepted, "accepted row"),
  ]);
  const title = h(
    "div",
    "document-title",
    h("div", "", h("p", "muted", "Sign-off report"), h("h1", { tabindex: -1 }, suite.suite)),
    button("Print", () => window.print()),
    h("p", `verdict ${verdict.toLowerCase()}`, verdict),
  );
  return h(
    "header",
    "",
    title,
    particulars([
      ["Results", h("strong", "", `${count(passed)} passed, ${count(failed)} failed, ${counted(errors, "error")}`)],
      ["Subject to", caveats.length > 0 && caveats],
      ["Left out", suite.remarks.length > 0 && suite.remarks.map((remark) => h("p", "", remark))],
      ["Coverage", coverageSentence(suite.coverage)],
      ["Run", `${momentInUtc(suite.started_at)}, in ${duration(suite.seconds)}, by tieout ${suite.version}`],
      ["Suite SHA-256", h("span", "name", suite.suite_sha256)],
    ]),
  );
}

/**
 * @param {Suite} suite
 * @param {Lister} list
 */
export function warningsSection({ warnings }, list) {
  return (
    warnings.length > 0 &&
    section(
      { title: "Warnings" },
      list(warnings, 10, (shown) => shown.map((text) => warning(text))),
    )
  );
}

/** @param {Suite} suite */
export function sourcesSection({ sources }) {
  const rows = sources.map(({ name, type, location }) =>
    h(
      "tr",
      "",
      h("th", { scope: "row", class: "fitted" }, h("span", "", name)),
      cell(type, "unbroken"),
      cell(h("span", "name", location), "rest"),
    ),
  );
  return rows.length > 0 && section({ title: "Datasources" }, table("Datasources", ["Name", "Type", "Location"], rows));
}
