import { h } from "../viewer/dom.js";
import { moment } from "../viewer/format.js";

/** @import { Check } from "./types.js" */

/**
 * Draws a bar for each recent run. Its colour shows the status, and its height the value.
 * @param {Check["trend"]} runs
 */
export function trend(runs, className = "") {
  if (runs.length === 0) return null;
  // Only heights come from these numbers. The labels keep the exact text.
  const sizes = runs.map((run) => Math.abs(Number(run.value))).map((size) => (Number.isFinite(size) ? size : 0));
  const peak = Math.max(...sizes) || 1;
  const labels = runs.map((run) => (run.value === null ? run.status : `${run.status} at ${run.value}`));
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
