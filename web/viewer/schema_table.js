import { fill, h } from "./dom.js";
import { own, pairsRows } from "./fields.js";
import { count, percent } from "./format.js";
import { badge, bar, button, card, cell, checkbox, nothing, searchBox, table } from "./parts.js";
import { columnName, missing } from "./value.js";

/** @import { ShowRows } from "./row_filter.js" */
/** @import { Column, Diff } from "./types.js" */

/** @typedef {{left?: Column, right?: Column, name: string, isRetyped: boolean, differs: boolean}} Pair */

// A longer table starts with only the columns that differ.
const MOST_COLUMNS_AT_FIRST = 20;

/**
 * Shows both schemas side by side, with the count of matching values in each column.
 * @param {Diff} diff
 * @param {ShowRows} showRows
 */
export function schemaTable(diff, showRows) {
  const pairs = pairsOf(diff);
  const differing = pairs.filter((pair) => pair.differs).length;
  let differingOnly = differing > 0 && pairs.length > MOST_COLUMNS_AT_FIRST;
  let search = "";
  const body = h("div");
  const update = () => {
    const rows = pairs
      .filter((pair) => pair.differs || !differingOnly || search !== "")
      .filter(({ left, right }) => [left, right].some((column) => column?.name.toLowerCase().includes(search)))
      .map((pair) => pairRow(diff, pair, showRows));
    const headings = ["Left column", "Type", "Right column", "Type", "Matching values", "#Matching", "#Changed"];
    fill(body, rows.length > 0 ? table("Columns", headings, rows, "schema") : nothing("No column has such a name."));
  };
  update();
  const aside = [
    pairs.length > MOST_COLUMNS_AT_FIRST &&
      searchBox("Find a column", (text) => {
        search = text;
        update();
      }),
    differing > 0 &&
      checkbox(`Differing only (${count(differing)} of ${count(pairs.length)})`, differingOnly, (checked) => {
        differingOnly = checked;
        update();
      }),
  ];
  return card({ title: "Columns", aside }, body);
}

/**
 * Returns the left columns with their partners, followed by the right columns that have none.
 * @param {Diff} diff
 * @returns {Pair[]}
 */
function pairsOf({ left, right, schema, columns }) {
  const partners = new Map((schema.pairs ?? []).map((pair) => [pair.left, pair.right]));
  const taken = new Set(partners.values());
  const unpaired = new Map(right.columns.map((column) => [column.name, column]));
  const retyped = new Set(schema.type_changes.map((change) => change.column));
  const pairs = left.columns.map((column) => {
    const { name } = column;
    const partner = partners.has(name) || !taken.has(name) ? unpaired.get(partners.get(name) ?? name) : undefined;
    if (partner) unpaired.delete(partner.name);
    const differs = retyped.has(name) || schema.left_only.includes(name) || Boolean(own(columns, name)?.changed);
    return { left: column, right: partner, name, isRetyped: retyped.has(name), differs };
  });
  const rest = [...unpaired].map(([name, column]) => ({
    right: column,
    name,
    isRetyped: false,
    differs: schema.right_only.includes(name),
  }));
  return [...pairs, ...rest];
}

/**
 * @param {Diff} diff
 * @param {Pair} pair
 * @param {ShowRows} showRows
 */
function pairRow(diff, pair, showRows) {
  const { left, right, name } = pair;
  const result = left && pairsRows(diff) ? own(diff.columns, name) : undefined;
  const leftName = left ? columnName(name) : missing();
  const schemas = [
    h("th", { scope: "row" }, result?.changed ? button(leftName, () => showRows({ column: name }), "link") : leftName),
    cell(left?.type, "type"),
    cell(right ? columnName(right.name) : missing()),
    cell(pair.isRetyped ? h("mark", { title: "The type changed" }, right?.type) : right?.type, "type"),
  ];
  if (!result) return h("tr", "", schemas, cell(roleOf(diff, pair), { colspan: 3, class: "role" }));
  const { equal, changed, tolerated } = result;
  const parts = bar([
    ["equal", equal - tolerated],
    ["tolerated", tolerated],
    ["changed", changed],
  ]);
  return h(
    "tr",
    "",
    schemas,
    cell(h("span", "meter", parts, h("span", "number", percent(equal, equal + changed))), "share"),
    cell([tolerated > 0 && h("span", "muted", `${count(tolerated)} tolerated of `), count(equal)], "number wide-only"),
    cell(count(changed), changed > 0 ? "number changed-count" : "number muted"),
  );
}

/**
 * Returns a label that says why a column has no count of matching values.
 * @param {Diff} diff
 * @param {Pair} pair
 */
function roleOf(diff, { left, right, name, differs }) {
  if (differs && !right) return badge("left only", "removed");
  if (differs && !left) return badge("right only", "added");
  if (left && diff.key.includes(name)) return badge("key");
  if (left && own(diff.columns, name)) return h("span", "muted", "compared within whole rows");
  return h("span", "muted", diff.passthrough.includes(name) ? "passthrough" : "not compared");
}
