import { h } from "./dom.js";
import { STATUSES, comparedNames, differingRows, own } from "./fields.js";
import { count, counted, inWords } from "./format.js";
import { badge, bar, card, cell, firstOf, message, sentenceList, table } from "./parts.js";
import { changedTexts, columnName, valueText } from "./value.js";
import { valuesView } from "./values_view.js";

/** @import { Children } from "./dom.js" */
/** @import { Diff, Explanation, LikelyPair, Rule, Value } from "./types.js" */

/**
 * Shows the rules that `--explain` found, and the rows that still differ under them.
 * @param {Diff} diff
 * @param {Explanation} explanation
 */
export function explanationView(diff, explanation) {
  const { rules, natural_key, likely_pairs } = explanation;
  const remainder = { ...diff, ...explanation.remainder, samples: explanation.remaining_samples, examples: [] };
  const places = [...explanation.slices, ...explanation.file_slices].map((slice) => slice.message);
  const misses = explanation.near_misses.map((miss) => miss.message);
  const remains = differingRows(explanation.remaining) > 0;
  return h(
    "div",
    "stack explanation",
    message(summary(diff, explanation), remains ? "" : "same"),
    natural_key && message(natural_key.message, "changed"),
    rules.length > 0 && [funnel(diff, rules), rulesCard(rules), linesToPaste(explanation)],
    misses.length > 0 && card({ title: "Nearly a rule" }, sentenceList(misses)),
    places.length > 0 && card({ title: "Where the remaining rows lie" }, sentenceList(places)),
    likely_pairs.length > 0 && likelyPairs(remainder, likely_pairs),
    remains && [
      h("h2", "", "The remaining rows", rules.length > 0 && ", with their values under the rules"),
      valuesView(remainder),
    ],
  );
}

/**
 * @param {Diff} diff
 * @param {Explanation} explanation
 */
function summary(diff, { rules, remaining }) {
  if (rules.length === 0)
    return differingRows(diff.rows) === 0 ? "No row differs." : "No rule explains these differences.";
  const parts = STATUSES.filter((status) => remaining[status] > 0).map(
    (status) => `${count(remaining[status])} ${status}`,
  );
  return `Under ${counted(rules.length, "rule")}: ${parts.join(", ") || "no row differs"}.`;
}

/**
 * Draws the rows that still differ after each rule. Rules that were only counted together share a bar.
 * @param {Diff} diff
 * @param {Rule[]} rules
 */
function funnel(diff, rules) {
  /** @type {{label: Children, rows: number}[]} */
  const steps = [{ label: "no rule", rows: differingRows(diff.rows) }];
  /** @type {Children[]} */
  let together = [];
  for (const rule of rules.toSorted((a, b) => a.step - b.step)) {
    together.push(h("div", "", columnName(rule.column), " ", h("span", "muted", inWords(rule.cause).toLowerCase())));
    if (rule.rows_left === null) continue;
    steps.push({ label: together.flat(), rows: rule.rows_left });
    together = [];
  }
  const most = Math.max(...steps.map((step) => step.rows));
  const lines = steps.map(({ label, rows }, index) => {
    const tone = index === steps.length - 1 ? "removed" : "changed";
    const parts = bar([
      [tone, rows],
      ["void", most - rows],
    ]);
    return h("tr", "", h("th", { scope: "row" }, label), cell(count(rows), "number"), cell(parts));
  });
  return card(
    { title: "Differing rows, rule by rule" },
    table("Differing rows, rule by rule", ["After", "#Rows", "Share"], lines, "funnel"),
  );
}

/**
 * @param {Value} before
 * @param {Value} after
 */
function change(before, after) {
  const { left, right } = changedTexts(before, after, 40);
  return [left, h("span", "muted", " → "), right];
}

/** @param {Rule[]} rules */
function rulesCard(rules) {
  /** @param {Rule} rule */
  const item = (rule) =>
    h(
      "li",
      "",
      h(
        "div",
        "",
        h("h3", "", columnName(rule.column), ": ", rule.message),
        h("span", "muted", `${rule.estimated ? "about " : ""}${counted(rule.cells, "cell")} `),
        rule.loses_information ? badge("loses information", "changed") : badge("lossless", "equal"),
      ),
      h("div", "", ...rule.examples.map(({ left, right }) => h("p", "", change(left, right)))),
    );
  return card(
    { title: "Rules", aside: "each was proven on all rows" },
    firstOf(rules, 30, (shown) => h("ul", "rules", shown.map(item))),
  );
}

/** @param {Explanation} explanation */
function linesToPaste({ shell, yaml }) {
  /** @type {(title: string, text: string) => HTMLElement} */
  const block = (title, text) => {
    const lines = text.trimEnd().split("\n");
    return card({ title }, h("div", "paste", ...lines.map((line) => h("div", "", line))));
  };
  return h("div", "beside", block("Flags that accept the rules", shell), block("The same, as keys of a check", yaml));
}

/**
 * @param {Diff} diff
 * @param {LikelyPair[]} pairs
 */
function likelyPairs(diff, pairs) {
  const names = comparedNames(diff);
  /** @param {LikelyPair} pair */
  const cells = ({ changed, left, right }) =>
    names.map((name) => {
      const [before, after] = [own(left, name) ?? null, own(right, name) ?? null];
      return changed.includes(name) ? cell(change(before, after), "differs") : cell(valueText(before, { room: 40 }));
    });
  /** @param {LikelyPair[]} shown */
  const draw = (shown) =>
    table(
      "Likely pairs",
      names.map(columnName),
      shown.map((pair) => h("tr", "", cells(pair))),
      "rows",
    );
  return card(
    { title: "Likely pairs", aside: "a removed row, and the added row nearest to it" },
    firstOf(pairs, 10, draw),
  );
}
