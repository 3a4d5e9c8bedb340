import { h } from "../viewer/dom.js";
import { count, counted, inWords, moment } from "../viewer/format.js";
import { heading } from "../viewer/heading.js";
import { button, cell, nothing, table } from "../viewer/parts.js";
import { getPage } from "./api.js";
import { enabledSwitch, lastStatus, run, runButton, tablesOf, troubleOf } from "./check_actions.js";
import { pager } from "./pager.js";
import { steady } from "./redraw.js";
import { trend } from "./trend.js";

/** @import { Check, Paged, Visit } from "./types.js" */

/** @param {Visit} visit */
export async function checksPage(visit) {
  /** @type {Paged<Check>} */
  const checks = await getPage("/quality-checks", { page: visit.query.get("page") ?? "1" });
  if (checks.items.some((check) => check.under_way)) visit.refreshIn(1000);
  const actions = [
    checks.total > 0 && button("Run all", () => visit.act(run)),
    h("a", { class: "button primary", href: "#/checks/new" }, "New check"),
  ];
  const headings = ["Status", "Check", "Trend", "Last run", "Anomalies", "Enabled", "Run"];
  const rows = checks.items.map((check) => checkRow(check, visit));
  return [
    steady(heading({ title: "Checks", detail: counted(checks.total, "check"), actions })),
    steady(
      h("div", "card", rows.length > 0 ? table("Checks", headings, rows, "list") : nothing("There are no checks yet.")),
    ),
    pager(checks, visit.query),
  ];
}

/**
 * @param {Check} check
 * @param {Visit} visit
 */
function checkRow(check, visit) {
  const anomalies = h(
    "a",
    { href: `#/anomalies?quality_check=${check.id}` },
    `${count(check.active_anomalies)} active`,
  );
  const last = check.trend.at(-1);
  const trouble = troubleOf(check);
  return h(
    "tr",
    "",
    cell(lastStatus(check)),
    h(
      "th",
      { scope: "row" },
      h("a", { href: `#/checks/${check.id}` }, check.name),
      check.description && h("p", "description", check.description),
      h(
        "p",
        "muted",
        [inWords(check.rule), tablesOf(check), check.read_only && "suite file, read-only"].filter(Boolean).join(" · "),
      ),
      trouble && h("p", "problem", trouble),
    ),
    cell(trend(check.trend)),
    cell(last && h("a", { href: `#/runs/${last.operation_id}` }, moment(last.started_at)), "muted unbroken wide-only"),
    cell(check.active_anomalies > 0 && anomalies, "unbroken"),
    cell(enabledSwitch(check, visit), "push"),
    cell(runButton(check, visit)),
  );
}
