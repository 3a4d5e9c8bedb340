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
  const figures = sideBySide([
    ["Left", "left", left],
    ["Right", "right", right],
  ]);
  return h("div", "profile", figures, errorFigure(error, isTime ? ", in seconds" : ""));
}

/**
 * Shows a column's distribution in several groups of rows, on the same axes.
 * @param {[title: string, tone: string, description: Description][]} groups
 * @param {{ownHeights?: boolean}} [options] Groups of very different sizes need a scale of counts each.
 */
export function sideBySide(groups, { ownHeights = false } = {}) {
  const descriptions = groups.map(([, , description]) => description);
  const axes = axesOf(descriptions);
  return groups.map(([title, tone, description]) =>
    figure(title, tone, description, ownHeights ? { ...axes, peak: peakOf(description) } : axes),
  );
}

/**
 * Returns where a number, a date or a time lies on an axis. Only positions come from it, so it need not be exact.
 * @param {string} text
 */
function positionOf(text) {
  if (/^\d\d:\d\d/.test(text)) return Date.parse(`1970-01-01T${text}Z`);
  if (!/^\d{4}-\d\d-/.test(text)) return Number(text);
  return Date.parse(text.length > 10 ? `${text.replace(" ", "T").replace("Z", "")}Z` : text);
}

/** @typedef {{peak: number, ends?: string[]}} Axes `ends` is missing if the bins cannot be placed by their values. */

/**
 * @param {Description[]} descriptions
 * @returns {Axes}
 */
function axesOf(descriptions) {
  const peak = Math.max(...descriptions.map(peakOf));
  const bounds = descriptions.flatMap(({ histogram = [] }) => histogram.flatMap(({ low, high }) => [low, high]));
  if (bounds.length === 0 || !bounds.map(positionOf).every(Number.isFinite)) return { peak };
  bounds.sort((a, b) => positionOf(a) - positionOf(b));
  const ends = [bounds[0], bounds[bounds.length - 1]];
  return positionOf(ends[0]) < positionOf(ends[1]) ? { peak, ends } : { peak };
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
  const element = figure(title, "changed", { ...description, nulls: 0 }, { peak: peakOf(description) });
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
 * @param {Axes} axes A bar of full length stands for `peak` cells.
 */
function figure(title, tone, description, axes) {
  const { histogram, top, estimated, distinct, nulls, masked } = description;
  const median = description.quantiles?.find((quantile) => quantile.percent === 50);
  return h(
    "figure",
    tone,
    h("figcaption", "", title, estimated && h("span", "tag", "estimated"), masked && h("span", "tag", "masked")),
    histogram?.length ? histogramChart(title, histogram, axes) : top && topValues(top, tone, axes.peak),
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
 * @param {Axes} axes
 */
function histogramChart(title, bins, { peak, ends: shared }) {
  const labels = bins.map((bin) => `${bin.low} to ${bin.high}: ${counted(bin.count, "cell")}`);
  const columns = bins.map((bin, index) => {
    const column = h("span");
    column.style.height = bin.count > 0 ? `max(2px, ${(100 * bin.count) / peak}%)` : "0";
    const slot = h("span", { title: labels[index] }, column);
    if (shared) {
      const [start, end, low, high] = [...shared, bin.low, bin.high].map(positionOf);
      const width = `max(3px, ${(100 * (high - low)) / (end - start)}% - 1px)`;
      Object.assign(slot.style, { width, left: `min(${(100 * (low - start)) / (end - start)}%, 100% - ${width})` });
      slot.className = "placed";
    }
    return slot;
  });
  const ends = shared ?? [...new Set([bins[0].low, bins[bins.length - 1].high])];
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
