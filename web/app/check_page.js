import { h } from "../viewer/dom.js";
import { inWords, moment } from "../viewer/format.js";
import { heading } from "../viewer/heading.js";
import { badge, button, card, cell, firstOf, message, nothing, table } from "../viewer/parts.js";
import { acceptedCard } from "./accepted_card.js";
import { anomalyTable } from "./anomalies_page.js";
import { api, getPage } from "./api.js";
import {
  confirmDeletion,
  enabledSwitch,
  fitsTheForm,
  lastStatus,
  runButton,
  showYaml,
  tablesOf,
  troubleOf,
} from "./check_actions.js";
import { definitionTable } from "./definition.js";
import { steady } from "./redraw.js";
import { resultsCard } from "./run_pages.js";
import { trend, valueOf } from "./trend.js";

/** @import { AcceptedRow, Anomaly, Check, Operation, Paged, Visit } from "./types.js" */

/** @param {Visit} visit */
export async function checkPage(visit) {
  const [id] = visit.path;
  /** @type {[Check, Paged<Anomaly>, Paged<AcceptedRow>]} */
  const [check, anomalies, accepted] = await Promise.all([
    api("GET", `/quality-checks/${id}`),
    getPage("/anomalies", { quality_check: id, size: "5" }),
    getPage(`/quality-checks/${id}/accepted-rows`, { page: visit.query.get("page") ?? "1", size: "50" }),
  ]);
  if (check.under_way) visit.refreshIn(1000);
  const last = check.trend.at(-1);
  /** @type {Operation | null} */
  const lastRun = last && last.results > 1 ? await api("GET", `/operations/${last.operation_id}`) : null;
  const { yaml } = check;
  const trouble = troubleOf(check);
  const actions = [
    h("label", "checkbox", enabledSwitch(check, visit), check.status === "Active" ? "Enabled" : check.status),
    !check.read_only && button("Delete", () => confirmDeletion(check, visit), "button danger"),
    !check.read_only && yaml && button("As YAML", () => showYaml(yaml)),
    fitsTheForm(check) && h("a", { class: "button", href: `#/checks/${id}/edit` }, "Edit"),
    runButton(check, visit, "button primary"),
  ];
  const detail = [check.description, inWords(check.rule), tablesOf(check)].filter(Boolean).join(" · ");
  const all = h("a", { href: `#/anomalies?quality_check=${id}&status=All` }, `All ${anomalies.total}`);
  return [
    steady(heading({ back: ["Checks", "#/checks"], badge: lastStatus(check), title: check.name, detail, actions })),
    trouble && message(trouble, "error"),
    h(
      "div",
      "beside",
      card({ title: "Last runs" }, lastRuns(check)),
      check.definition &&
        card(
          { title: "Definition", aside: check.read_only && "from the suite file, read-only" },
          definitionTable(check.definition),
        ),
    ),
    lastRun?.results &&
      resultsCard(
        lastRun.results.filter((result) => result.check === check.name),
        " of the last run",
      ),
    anomalies.total > 0 && card({ title: "Latest anomalies", aside: all }, anomalyTable(anomalies.items, visit)),
    accepted.total > 0 && acceptedCard(check, accepted, visit),
  ];
}

/** @param {Check} check */
function lastRuns(check) {
  if (check.trend.length === 0) return nothing("It has not run yet.");
  const rows = check.trend
    .map((run) =>
      h(
        "tr",
        "",
        cell(badge(run.status)),
        cell(h("a", { href: `#/runs/${run.operation_id}` }, `Run ${run.run_id}`)),
        cell(moment(run.started_at)),
        cell(valueOf(run), "number"),
      ),
    )
    .reverse();
  return [
    trend(check.trend, "large"),
    firstOf(rows, 5, (shown) => table("Last runs", ["Status", "Run", "Started", "#Value"], shown)),
  ];
}
