import { h } from "../viewer/dom.js";
import { count, counted, duration, inWords, moment } from "../viewer/format.js";
import { heading } from "../viewer/heading.js";
import { badge, button, card, cell, lines, message, nothing, table } from "../viewer/parts.js";
import { ApiError, api, getPage } from "./api.js";
import { run } from "./check_actions.js";
import { pager } from "./pager.js";
import { steady } from "./redraw.js";

/** @import { Operation, Paged, Visit } from "./types.js" */

/** @param {Operation} operation */
function isUnderWay({ result }) {
  return result === "queued" || result === "running";
}

/** @param {Operation} operation */
function statusBadge({ result, outcome }) {
  return badge(outcome ?? result);
}

/**
 * A run gets its number when its results are stored, so that it is the one that `tieout history` shows.
 * @param {Operation} operation
 */
function titleOf({ run_id, result }) {
  return run_id === null ? `${result === "success" ? "Pruned" : inWords(result)} run` : `Run ${run_id}`;
}

/** @param {Operation} operation */
function timeTaken({ seconds }) {
  if (seconds === null) return null;
  return seconds < 1 ? "under 1 s" : duration(seconds);
}

/** @param {Visit} visit */
export async function runsPage(visit) {
  /** @type {Paged<Operation>} */
  const operations = await getPage("/operations", { page: visit.query.get("page") ?? "1" });
  if (operations.items.some(isUnderWay)) visit.refreshIn(1000);
  const rows = operations.items.map((operation) =>
    h(
      "tr",
      "",
      cell(statusBadge(operation)),
      h(
        "th",
        { scope: "row" },
        h("a", { href: `#/runs/${operation.id}` }, titleOf(operation)),
        h("p", "muted", operation.message),
      ),
      cell(operation.check_ids.length > 0 && counted(operation.check_ids.length, "check"), "muted unbroken"),
      cell(moment(operation.created_at), "muted unbroken"),
      cell(timeTaken(operation), "number muted"),
    ),
  );
  const headings = ["Status", "Run", "Checks", "Asked for", "#Time"];
  return [
    steady(heading({ title: "Runs", detail: counted(operations.total, "run") })),
    steady(h("div", "card", rows.length > 0 ? table("Runs", headings, rows, "list") : nothing("Nothing has run yet."))),
    pager(operations, visit.query),
  ];
}

/** @param {Visit} visit */
export async function runPage(visit) {
  const [id] = visit.path;
  /** @type {Operation} */
  const operation = await api("GET", `/operations/${id}`);
  if (isUnderWay(operation)) visit.refreshIn(300);
  const cancel = async () => {
    await api("PUT", `/operations/abort/${id}`).catch((error) => {
      const endedMeanwhile = error instanceof ApiError && error.status === 409;
      if (!endedMeanwhile) throw error;
    });
    await visit.refresh();
  };
  const actions = isUnderWay(operation)
    ? button("Cancel", () => visit.act(cancel), "button danger")
    : operation.check_ids.length > 0 && button("Run again", () => visit.act(() => run(operation.check_ids)));
  const detail = [
    operation.check_ids.length > 0 && counted(operation.check_ids.length, "check"),
    moment(operation.created_at),
    timeTaken(operation),
  ];
  const title = titleOf(operation);
  return [
    steady(
      heading({
        back: ["Runs", "#/runs"],
        badge: statusBadge(operation),
        title,
        detail: detail.filter(Boolean).join(" · "),
        actions,
      }),
    ),
    isUnderWay(operation) && steady(progress(operation)),
    operation.message && message(operation.message, operation.outcome ?? operation.result),
    operation.results?.length ? resultsCard(operation.results) : null,
  ];
}

/** @param {Operation} operation */
function progress({ result, progress }) {
  const meter = h("progress", { "aria-label": "Progress" });
  if (progress?.steps) [meter.max, meter.value] = [progress.steps, progress.steps_done];
  const waiting = result === "queued" ? "Waiting for the runs before it" : "Starting";
  const figures =
    progress &&
    [progress.stage && `stage: ${progress.stage}`, progress.rows > 0 && `${count(progress.rows)} rows`]
      .filter(Boolean)
      .join(" · ");
  return h(
    "div",
    "card progress",
    h("p", "", h("strong", "", progress?.check || waiting), h("span", "muted number", figures)),
    meter,
  );
}

/** @param {NonNullable<Operation["results"]>} list */
export function resultsCard(list, ending = "") {
  const rows = list.map(({ name, status, actual_text, message, anomaly_id }) =>
    h(
      "tr",
      "",
      cell(badge(status)),
      h("th", { scope: "row" }, name, message && h("div", "muted", lines(message))),
      cell(actual_text, { class: "number", "data-label": actual_text && "Value" }),
      cell(anomaly_id !== null && h("a", { href: `#/anomalies/${anomaly_id}` }, "Open the anomaly"), "unbroken"),
    ),
  );
  return card(
    { title: counted(list.length, "result") + ending },
    table("Results", ["Status", "Result", "#Value", "Anomaly"], rows, "list"),
  );
}
