import { h } from "./dom.js";
import { count, counted } from "./format.js";
import { bar, facts } from "./parts.js";
import { valueText } from "./value.js";

/** @import { Bin, Delta, Description } from "./types.js" */

/**
 * Shows the distribution of a column's paired cells on each side, and that of their differences.
 * @param {Delta} delta
 * @param {boolean} isTime
 */
export function profile({ left, right, error }, isTime) {
  const peak = Math.max(peakOf(left), peakOf(right));
  return h(
    "div",
    "profile",
    figure("Left", "left", left, peak),
    figure("Right", "right", right, peak),
    errorFigure(error, isTime ? ", in seconds" : ""),
  );
}

/** @param {Description} description */
function peakOf({ histogram, top }) {
  return Math.max(0, ...(histogram ?? top ?? []).map((entry) => entry.count));
}

/**
 * @param {Delta["error"]} error
 * @param {string} unit
 */
function errorFigure(error, unit) {
  if (error.count === 0) return null;
  /** @type {[string, number][]} */
  const others = [
    ["became NULL", error.became_null],
    ["was NULL", error.was_null],
    ["true to false", error.flips?.true_to_false ?? 0],
    ["false to true", error.flips?.false_to_true ?? 0],
  ];
  const description = error.edit_distance ?? error;
  const title = error.edit_distance ? "Error: edit distance" : error.histogram ? `Error: right − left${unit}` : "Error";
  const element = figure(title, "changed", { ...description, nulls: 0 }, peakOf(description));
  element.append(
    facts(
      others.map(([term, cells]) => [term, cells > 0 && count(cells)]),
      "inline",
    ),
  );
  return element;
}

/**
 * @param {string} title
 * @param {string} tone
 * @param {Description} description
 * @param {number} peak The count that a bar of full length stands for.
 */
function figure(title, tone, description, peak) {
  const { histogram, top, estimated, distinct, nulls, masked } = description;
  const median = description.quantiles?.find((quantile) => quantile.percent === 50);
  return h(
    "figure",
    tone,
    h("figcaption", "", title, estimated && h("span", "tag", "estimated"), masked && h("span", "tag", "masked")),
    histogram?.length ? histogramChart(title, histogram, peak) : top && topValues(top, tone, peak),
    facts(
      [
        ["median", median && valueText(median.value, { room: 40 })],
        ["distinct", distinct > 0 && count(distinct)],
        ["NULL", nulls > 0 && count(nulls)],
      ],
      "inline",
    ),
  );
}

/**
 * @param {string} title
 * @param {Bin[]} bins
 * @param {number} peak
 */
function histogramChart(title, bins, peak) {
  const labels = bins.map((bin) => `${bin.low} to ${bin.high}: ${counted(bin.count, "cell")}`);
  const columns = bins.map((bin, index) => {
    const column = h("span");
    column.style.height = bin.count > 0 ? `max(2px, ${(100 * bin.count) / peak}%)` : "0";
    return h("span", { title: labels[index] }, column);
  });
  const ends = [...new Set([bins[0].low, bins[bins.length - 1].high])];
  return [
    h("div", { class: "histogram", role: "img", "aria-label": `${title} histogram. ${labels.join("; ")}` }, columns),
    h("div", "axis", ...ends.map((end) => valueText(end, { room: 40 }))),
  ];
}

/**
 * @param {{value: string, count: number}[]} top
 * @param {string} tone
 * @param {number} peak
 */
function topValues(top, tone, peak) {
  const rows = top.slice(0, 5).map((entry) => [
    valueText(entry.value, { room: 40 }),
    bar([
      [tone, entry.count],
      ["void", peak - entry.count],
    ]),
    h("span", "number", count(entry.count)),
  ]);
  return h("div", "top-values", ...rows);
}
