import { h } from "../viewer/dom.js";
import { count, counted, moment } from "../viewer/format.js";

/** @import { TrendPoint } from "./types.js" */

/**
 * Returns a run's value. Several results are summed up.
 * @param {TrendPoint} run
 */
export function valueOf({ value, results, not_passed, flagged_rows }) {
  if (results === 1) return value;
  const rows = flagged_rows ? `, ${counted(flagged_rows, "row")}` : "";
  return `${count(not_passed)} of ${counted(results, "result")} not passed${rows}`;
}

/**
 * Draws a bar for each recent run. Its colour shows the status, and its height the value.
 * @param {TrendPoint[]} runs
 */
export function trend(runs, className = "") {
  if (runs.length === 0) return null;
  // Only heights come from these numbers. The labels keep the exact text.
  const sizes = runs
    .map((run) => (run.results > 1 ? run.flagged_rows || run.not_passed : Math.abs(Number(run.value))))
    .map((size) => (Number.isFinite(size) ? size : 0));
  const peak = Math.max(...sizes) || 1;
  const labels = runs.map((run) => (valueOf(run) === null ? run.status : `${run.status} at ${valueOf(run)}`));
  const bars = runs.map((run, index) => {
    const bar = h("span", { class: run.status, title: `${moment(run.started_at)}: ${labels[index]}` });
    bar.style.height = `max(4px, ${(100 * sizes[index]) / peak}%)`;
    return bar;
  });
  return h(
    "div",
    { class: `trend ${className}`, role: "img", "aria-label": `Oldest run first: ${labels.join("; ")}` },
    bars,
  );
}
