import { count } from "./format.js";

/** @import { Column, ColumnResult, Diff, Row, Sample, SideName, Status } from "./types.js" */

/**
 * A column of the sample rows, under its left name.
 * @typedef {{name: string, isNumber: boolean, isPassthrough: boolean, sides: SideName[]}} Field
 */

/** @type {Status[]} */
export const STATUSES = ["changed", "removed", "added"];
/** @type {SideName[]} */
export const SIDES = ["left", "right"];
export const SIDE_TITLES = { left: "Left", right: "Right" };

/**
 * Looks up a column's name among a record's own properties, since the name may be "constructor" or "__proto__".
 * @template Member
 * @param {Record<string, Member> | null | undefined} record
 * @param {string} name
 */
export function own(record, name) {
  return record && Object.hasOwn(record, name) ? record[name] : undefined;
}

/** @param {Record<Status, number>} rows */
export function differingRows(rows) {
  return rows.changed + rows.removed + rows.added;
}

/**
 * @param {Diff} diff
 * @param {Status} status
 */
export function acceptedRows(diff, status) {
  return diff.rows.accepted ? (diff.accepted?.rows[status] ?? 0) : 0;
}

/**
 * @param {Diff} diff
 * @param {Status} status
 */
export function unacceptedRows(diff, status) {
  return diff.rows[status] - acceptedRows(diff, status);
}

/** @param {Diff} diff */
export function pairsRows(diff) {
  return diff.matching === "key" || diff.matching === "position";
}

/**
 * Describes the cause of at least half of a column's changes, if there is one.
 * @param {ColumnResult} column
 */
export function mainCause({ causes: [first], changed }) {
  if (!first || 2 * first.cells < changed) return undefined;
  return first.cells < changed ? `${first.message} (${count(first.cells)} of them)` : first.message;
}

/** @param {Column | undefined} column */
export function holdsNumbers(column) {
  return /^(number|u?int\d|decimal|float|double)/.test(column?.type ?? "");
}

/**
 * Returns whether the column has dates, times or durations on either side.
 * @param {Diff} diff
 * @param {string} name The column's name on the left.
 */
export function holdsTimes(diff, name) {
  const names = { left: name, right: diff.schema.pairs?.find(({ left }) => left === name)?.right ?? name };
  return SIDES.some((side) =>
    diff[side].columns.some((column) => column.name === names[side] && /^(date|time|duration)/.test(column.type)),
  );
}

/**
 * Returns the names of the compared columns that are not keys, in the left table's order.
 * @param {Diff} diff
 */
export function comparedNames(diff) {
  return diff.left.columns.map(({ name }) => name).filter((name) => own(diff.columns, name));
}

/**
 * Returns the compared columns, followed by the passthrough columns.
 * @param {Diff} diff
 * @returns {Field[]}
 */
export function fieldsOf(diff) {
  const columns = new Map([...diff.right.columns, ...diff.left.columns].map((column) => [column.name, column]));
  const [left, right] = SIDES.map((side) => diff.samples.find((sample) => sample[side])?.[side]);
  /** @type {(row: Row | null | undefined, side: SideName, name: string) => boolean} */
  const has = (row, side, name) =>
    row ? Object.hasOwn(row, name) : diff[side].columns.some((column) => column.name === name);
  return [...new Set([...comparedNames(diff), ...diff.passthrough])]
    .map((name) => {
      const isPassthrough = !own(diff.columns, name);
      const sides = SIDES.filter((side) => !isPassthrough || has(side === "left" ? left : right, side, name));
      return { name, isNumber: holdsNumbers(columns.get(name)), isPassthrough, sides };
    })
    .filter((field) => field.sides.length > 0);
}

/**
 * Returns the fields that identify a row: the key's columns, or its position.
 * @param {Diff} diff
 * @returns {{name: string, read: (sample: Sample) => string | null}[]}
 */
export function identifiersOf(diff) {
  if (diff.matching === "position") return [{ name: "row", read: (sample) => String(sample.row) }];
  return diff.key.map((name) => ({ name, read: (sample) => own(sample.key, name) ?? null }));
}

/**
 * Returns a sample's value in a column, or undefined if the side lacks the row or the column. Without `side`, it reads
 * the side that has the row.
 * @param {Sample} sample
 * @param {string} name
 * @param {SideName} [side]
 */
export function valueIn(sample, name, side) {
  return own(side ? sample[side] : (sample.left ?? sample.right), name);
}
