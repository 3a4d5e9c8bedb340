import { breakdown } from "./breakdown.js";
import { h } from "./dom.js";
import { SIDES, differingRows, pairsRows } from "./fields.js";
import { count, counted, percent } from "./format.js";
import { leadingColumns } from "./leading_columns.js";
import { overlap } from "./overlap.js";
import { button, card, cell, message, sentenceList, table } from "./parts.js";
import { rulesTable } from "./rules_table.js";
import { columnName } from "./value.js";

/** @import { Children } from "./dom.js" */
/** @import { ShowRows } from "./row_filter.js" */
/** @import { CheckRule, Diff, Side, SideName } from "./types.js" */

const KEYLESS = {
  position: "none: rows pair by position",
  multiset: "none: whole rows are compared",
  set: "none: distinct whole rows are compared",
};

/**
 * @param {Diff} diff
 * @param {{anomaly?: string | null, rules?: CheckRule[]}} check The message and rules of the check that ran the diff.
 * @param {ShowRows} showRows
 * @param {() => void} showAccepted
 */
export function overview(diff, { anomaly, rules = [] }, showRows, showAccepted) {
  const text = anomaly ? [anomaly, unflaggedSentence(diff)].filter(Boolean).join("\n") : ownMessage(diff);
  const notes = [...diff.findings, ...diff.remarks];
  return h(
    "div",
    "stack",
    text && message(text, diff.verdict.toLowerCase()),
    leadingColumns(diff, showRows),
    tiles(diff, showAccepted),
    overlap(diff, showRows),
    h(
      "div",
      "beside",
      card(
        { title: "The two sides", aside: notes.length + rules.length === 0 && "compared exactly, with no notes" },
        sidesTable(diff),
      ),
      notes.length > 0 && card({ title: "Relaxations and notes" }, sentenceList(notes)),
    ),
    rules.length > 0 && card({ title: "Rules" }, rulesTable(rules)),
    diff.by && breakdown(diff, diff.by, showRows),
  );
}

/** @param {Diff} diff */
function unflaggedSentence({ rows }) {
  const others = differingRows(rows) - (rows.accepted ?? 0) - rows.flagged;
  return others > 0 && `Another ${counted(others, "record differs", "records differ")} in a way that does not count.`;
}

/** @param {Diff} diff */
function ownMessage({ rows, left, right }) {
  const differing = differingRows(rows) - (rows.accepted ?? 0);
  if (differing === 0) return "";
  const start =
    differing === 1 ? "There is 1 record that differs" : `There are ${count(differing)} records that differ`;
  const [reference, target] = [right, left].map((side) => `${side.name} (${counted(side.rows, "record")})`);
  const besides = rows.accepted ? `, besides ${count(rows.accepted)} accepted` : "";
  const flagged = rows.flagged < differing ? `; ${counted(rows.flagged, "is flagged", "are flagged")}` : "";
  return `${start} between ${reference} and ${target}${besides}${flagged}`;
}

/**
 * @param {Diff} diff
 * @param {() => void} showAccepted
 */
function tiles(diff, showAccepted) {
  const { rows, schema, verdict, accepted } = diff;
  const total = rows.equal + rows.changed + rows.removed + rows.added;
  const changedColumns = Object.values(diff.columns).filter((column) => column.changed > 0).length;
  const oneSided = schema.left_only.length + schema.right_only.length;
  const columnNotes = [
    changedColumns > 0 && `${count(changedColumns)} changed`,
    oneSided > 0 && `${count(oneSided)} on one side only`,
    rows.added + rows.removed > 0 && pairsRows(diff) && "among the rows that pair",
  ];
  const shared = diff.key.length + Object.keys(diff.columns).length;
  const allowed = diff.allowed > 0 ? `, ${count(diff.allowed)} allowed` : "";
  /** @type {(part: number, whole: number) => Children} */
  const share = (part, whole) => [count(part), h("span", "muted", ` of ${count(whole)}`)];
  /** @type {(title: string, figure: Children, note: Children, tone?: string) => HTMLElement} */
  const tile = (title, figure, note, tone = "") =>
    h("div", "", h("dt", "", title), h("dd", `figure ${tone}`, figure), h("dd", "muted", note));
  return h(
    "dl",
    "tiles",
    tile(
      "Datasets",
      { SAME: "Matching", DIFFERENT: "Not matching", PASSED: "Passed, with differences" }[verdict],
      `${counted(rows.flagged, "row")} flagged${allowed}`,
      verdict.toLowerCase(),
    ),
    pairsRows(diff) && rows.equal + rows.changed > 0
      ? tile(
          "Columns unchanged",
          share(shared - changedColumns, shared + oneSided),
          columnNotes.filter(Boolean).join("; "),
        )
      : tile("Columns on both sides", share(shared, shared + oneSided), columnNotes.filter(Boolean).join("; ")),
    tile("Rows matching", share(rows.equal, total), total > 0 ? percent(rows.equal, total) : "no rows were compared"),
    accepted &&
      tile("Rows accepted", share(rows.accepted ?? 0, differingRows(rows)), [
        accepted.expired > 0 && `${counted(accepted.expired, "line")} expired · `,
        accepted.unused > 0 && `${counted(accepted.unused, "line")} unused · `,
        button("Show the reasons", showAccepted, "link"),
      ]),
  );
}

/** @param {Diff} diff */
function sidesTable(diff) {
  /** @type {(title: string, read: (side: Side, name: SideName) => Children) => HTMLElement} */
  const row = (title, read) =>
    h("tr", "", h("th", { scope: "row" }, title), ...SIDES.map((name) => cell(read(diff[name], name))));
  const rightNames = new Map((diff.schema.pairs ?? []).map(({ left, right }) => [left, right]));
  /** @type {(side: Side, name: SideName) => Children} */
  const key = (_, side) =>
    diff.matching === "key"
      ? h("span", "names", ...diff.key.map((name) => columnName((side === "right" && rightNames.get(name)) || name)))
      : h("span", "muted", KEYLESS[diff.matching]);
  const rows = [
    row("Location", (side) => h("span", "name", side.name)),
    row("Key", key),
    row("Columns", (side) => count(side.columns.length)),
    row("Rows", (side) => [
      count(side.rows),
      side.filtered > 0 && h("span", "muted", ` and ${count(side.filtered)} filtered out`),
    ]),
  ];
  if (diff.matching === "key") {
    rows.push(
      row("Rows whose key occurs once", (side) => count(side.unique_key_rows)),
      row("Duplicate keys", (side) => [
        count(side.duplicate_keys),
        side.duplicate_keys > 0 && h("span", "muted", ` in ${counted(side.duplicate_key_rows, "row")}`),
      ]),
    );
  }
  return table("The two sides", ["Side", "Left", "Right"], rows, "sides");
}
