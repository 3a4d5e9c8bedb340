import { fill, h } from "./dom.js";
import { condition, count, counted, duration, inWords, moment } from "./format.js";
import { heading } from "./heading.js";
import { badge, card, cell, checkbox, firstOf, nothing, searchBox, table } from "./parts.js";

/** @import { Result, Suite } from "./types.js" */

/**
 * Shows every result of a run, in the suite's order.
 * @param {Suite} suite
 */
export function suiteView(suite) {
  const { results } = suite;
  const [passed, failed, errors] = ["pass", "fail", "error"].map(
    (status) => results.filter((result) => result.status === status).length,
  );
  const body = h("div");
  const filter = { search: "", hidesPassed: false };
  /** @param {Partial<typeof filter>} change */
  const update = (change) => {
    const { search, hidesPassed } = Object.assign(filter, change);
    const entries = [...results.entries()].filter(
      ([, { name, status }]) => name.toLowerCase().includes(search) && !(hidesPassed && status === "pass"),
    );
    const headings = ["Status", "Result", "Type", "#Value", "Expected", "#Time"];
    const list = firstOf(entries, 500, (shown) => table("Results", headings, shown.map(resultRow), "list"));
    fill(body, entries.length > 0 ? list : nothing("No results."));
  };
  update({});
  const aside = [
    searchBox("Find a result", (search) => update({ search })),
    checkbox("Hide passed", false, (hidesPassed) => update({ hidesPassed })),
  ];
  const tally = `${count(passed)} passed, ${count(failed)} failed, ${counted(errors, "error")}`;
  return [
    heading({
      badge: suite.passed ? badge("PASSED", "pass") : badge("FAILED", "fail"),
      title: suite.suite,
      detail: `${tally} · ${moment(suite.started_at)} · ${duration(suite.seconds)}`,
    }),
    card({ title: counted(results.length, "result"), aside }, body),
  ];
}

/** @param {[number, Result]} entry */
function resultRow([index, result]) {
  const link = h("a", { href: `#/${index + 1}` }, result.name);
  return h(
    "tr",
    "",
    cell(badge(result.status)),
    h("th", { scope: "row" }, link, result.status !== "pass" && h("p", "muted", result.message?.split("\n")[0])),
    cell(inWords(result.type), "muted unbroken"),
    cell(result.actual_text, { class: "number", "data-label": result.actual_text && "Value" }),
    cell(condition(result.expected), { class: "muted unbroken", "data-label": result.expected && "Expected" }),
    cell(duration(result.seconds), "number muted wide-only"),
  );
}
