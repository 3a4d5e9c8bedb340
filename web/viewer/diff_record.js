// What a diff compared and counted, in the words of a suite's report.
import { joined, nameList } from "./document_parts.js";
import { h } from "./dom.js";
import { STATUSES, acceptedRows, comparedNames, pairsRows } from "./fields.js";
import { count, counted } from "./format.js";
import { columnName } from "./value.js";

/** @import { Diff, Side } from "./types.js" */

// "Added" alone would mislead a reader, since such a row is missing from the target.
export const STATUS_WORDS = { changed: "changed", removed: "only in the target", added: "only in the reference" };

const KEYLESS = {
  position: "Paired by position",
  multiset: "Compared whole, without a key, counting copies",
  set: "Compared whole, without a key, not counting copies",
};

/** @param {Side} side */
export function rowsRead({ rows, filtered, duplicate_keys, duplicate_key_rows }) {
  return joined([
    counted(rows, "row"),
    filtered > 0 && `${count(filtered)} more filtered out`,
    duplicate_keys > 0 && `${counted(duplicate_keys, "key")} repeated in ${counted(duplicate_key_rows, "row")}`,
  ]);
}

/** @param {Diff} diff */
export function comparedRows(diff) {
  const { rows, matching } = diff;
  const differing = STATUSES.filter((status) => rows[status] > 0).map((status) => {
    const accepted = acceptedRows(diff, status);
    const excuse = diff.flagged_statuses.includes(status)
      ? accepted > 0 && ` (${count(accepted)} accepted)`
      : " (not counted as failing)";
    return [h("strong", "", `${count(rows[status])} ${STATUS_WORDS[status]}`), excuse];
  });
  return [
    ...(matching === "key" ? ["Paired by ", ...nameList(diff.key)] : [KEYLESS[matching]]),
    ": ",
    ...joined([
      `${count(rows.equal)} equal`,
      ...(differing.length > 0 ? differing : ["none differing"]),
      rows.ignored > 0 && `${counted(rows.ignored, "repeated row")} ignored`,
      diff.allowed > 0 && `up to ${count(diff.allowed)} may differ`,
    ]),
  ];
}

/** @param {Diff} diff */
export function comparedColumns(diff) {
  const { left_only, right_only, pairs = [] } = diff.schema;
  const names = [...new Set([...diff.key, ...comparedNames(diff), ...Object.keys(diff.columns)])];
  const rightNames = new Map(pairs.map(({ left, right }) => [left, right]));
  /** @param {string} name */
  const plain = (name) => name.toLowerCase().replace(/[_ -]/g, "");
  // A name that only has another case or underscores is not worth its room twice.
  const shown = names.map((name) => {
    const other = rightNames.get(name) ?? name;
    return plain(other) === plain(name) ? columnName(name) : [columnName(name), " = ", columnName(other)];
  });
  /** @type {(side: Side, seen: string[]) => string[]} */
  const others = (side, seen) => side.columns.map(({ name }) => name).filter((name) => !seen.includes(name));
  const skipped = new Set([
    ...others(diff.left, [...names, ...left_only]),
    ...others(diff.right, [...pairs.map(({ left, right }) => (names.includes(left) ? right : left)), ...right_only]),
  ]);
  /** @type {(label: string, names: string[]) => HTMLElement | false} */
  const line = (label, names) => names.length > 0 && h("p", "", `${label}: `, nameList(names));
  return [
    h("p", "", `${count(names.length)} compared: `, joined(shown)),
    line("Not compared", [...skipped]),
    line("Only in the target", left_only),
    line("Only in the reference", right_only),
    line("Masked", diff.masked ?? []),
  ];
}

/**
 * Lists the columns with changed cells, the worst first, with the likely causes.
 * @param {Diff} diff
 */
export function changedColumns(diff) {
  if (diff.rows.flagged === 0 || !pairsRows(diff)) return null;
  const lines = Object.entries(diff.columns)
    .filter(([, column]) => column.changed > 0)
    .toSorted(([, a], [, b]) => b.changed - a.changed)
    .map(([name, { changed, causes }]) => {
      const reasons = causes.map(({ cells, message }) => (cells === changed ? message : `${count(cells)}: ${message}`));
      const why = reasons.length > 0 && h("span", "muted", ` (target → reference: ${reasons.join("; ")})`);
      return h("p", "", columnName(name), ` in ${counted(changed, "row")}`, why);
    });
  return lines.length > 0 && lines;
}
