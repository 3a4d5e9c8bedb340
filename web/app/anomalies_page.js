import { h } from "../viewer/dom.js";
import { counted, moment } from "../viewer/format.js";
import { heading } from "../viewer/heading.js";
import { badge, button, cell, nothing, table } from "../viewer/parts.js";
import { api, getPage } from "./api.js";
import { pager } from "./pager.js";

/** @import { Anomaly, AnomalyStatus, Paged, Visit } from "./types.js" */

/** @type {Record<AnomalyStatus, AnomalyStatus[]>} */
const NEXT_STATUSES = { Active: ["Acknowledged", "Resolved"], Acknowledged: ["Resolved"], Resolved: ["Active"] };
const VERBS = { Active: "Reopen", Acknowledged: "Acknowledge", Resolved: "Resolve" };

/** @param {Visit} visit */
export async function anomaliesPage(visit) {
  const status = visit.query.get("status") ?? "Active";
  const check = visit.query.get("quality_check");
  /** @type {Record<string, string>} */
  const scope = check ? { quality_check: check } : {};
  /** @type {Paged<Anomaly>} */
  const anomalies = await getPage("/anomalies", {
    ...scope,
    ...(status !== "All" && { status }),
    page: visit.query.get("page") ?? "1",
  });
  const filters = [...Object.keys(VERBS), "All"].map((name) =>
    h(
      "a",
      {
        href: `#/anomalies?${new URLSearchParams({ ...scope, status: name })}`,
        "aria-current": name === status && "true",
      },
      name,
    ),
  );
  const open = anomalies.items.filter((anomaly) => anomaly.status !== "Resolved").map((anomaly) => anomaly.id);
  const resolveAll = async () => {
    await api("PUT", "/anomalies", { ids: open, status: "Resolved" });
    await visit.refresh();
  };
  const adjective = status === "All" ? "" : `${status.toLowerCase()} `;
  return [
    heading({
      back: check ? ["The check", `#/checks/${encodeURIComponent(check)}`] : undefined,
      title: "Anomalies",
      detail: `${counted(anomalies.total, `${adjective}anomaly`, `${adjective}anomalies`)}${check ? " of one check" : ""}`,
      actions: [
        open.length > 1 && button(`Resolve these ${open.length}`, () => visit.act(resolveAll)),
        h("nav", { class: "segments", "aria-label": "Status" }, filters),
      ],
    }),
    h(
      "div",
      "card",
      anomalies.total > 0 ? anomalyTable(anomalies.items, visit) : nothing(`There are no ${adjective}anomalies.`),
    ),
    pager(anomalies, visit.query),
  ];
}

/**
 * @param {Anomaly[]} anomalies
 * @param {Visit} visit
 */
export function anomalyTable(anomalies, visit) {
  const rows = anomalies.map((anomaly) =>
    h(
      "tr",
      "",
      cell(badge(anomaly.status)),
      h(
        "th",
        { scope: "row" },
        h("a", { href: `#/anomalies/${anomaly.id}` }, anomaly.name),
        h("p", "muted", anomaly.message),
      ),
      cell(moment(anomaly.created_at), "muted unbroken"),
      cell(h("div", "actions", statusButtons(anomaly, visit, visit.refresh))),
    ),
  );
  return table("Anomalies", ["Status", "Anomaly", "Found", "Actions"], rows, "list");
}

/**
 * Returns the buttons that move an anomaly to its next statuses.
 * @param {Anomaly} anomaly
 * @param {Visit} visit
 * @param {(status: AnomalyStatus) => unknown} onChanged
 */
export function statusButtons(anomaly, visit, onChanged) {
  return NEXT_STATUSES[anomaly.status].map((status) => {
    const change = async () => {
      await api("PUT", `/anomalies/${anomaly.id}`, { status });
      await onChanged(status);
    };
    return button(VERBS[status], () => visit.act(change));
  });
}
