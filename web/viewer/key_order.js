// The order of accepted lines, which follows the engine's so that a file that tieout rewrites changes little.
import { comparedNames, holdsNumbers, own } from "./fields.js";

/** @import { AcceptedLine, Diff, Value } from "./types.js" */

const NUMBER = /^-?\d+(\.\d+)?([eE][+-]?\d+)?$/;
const INTEGER = /^-?\d+$/;

/**
 * Sorts lines by position or key, and without either by the whole row.
 * @param {AcceptedLine[]} lines
 * @param {Diff} [diff] Without it, the columns and their types are guessed from the lines.
 */
export function inKeyOrder(lines, diff) {
  /** @param {AcceptedLine} line */
  const cellsOf = (line) => line.key ?? line.left ?? line.right ?? {};
  const names = diff ? (diff.key.length > 0 ? diff.key : comparedNames(diff)) : Object.keys(cellsOf(lines[0] ?? {}));
  const columns = names.map((name) => ({
    name,
    isNumber: !diff || holdsNumbers(diff.left.columns.find((column) => column.name === name)),
  }));
  return lines.toSorted((a, b) => {
    let order = (a.row ?? 0) - (b.row ?? 0);
    for (const { name, isNumber } of columns) {
      if (order !== 0) break;
      order = compare(own(cellsOf(a), name) ?? null, own(cellsOf(b), name) ?? null, isNumber);
    }
    return order;
  });
}

/**
 * Puts NULL first, then numbers by value, then text.
 * @param {Value} a
 * @param {Value} b
 * @param {boolean} isNumber
 */
function compare(a, b, isNumber) {
  if (a === b) return 0;
  if (a === null || b === null) return a === null ? -1 : 1;
  if (isNumber) {
    // Long identifiers differ in digits that a float does not keep.
    if (INTEGER.test(a) && INTEGER.test(b)) return Number(BigInt(a) - BigInt(b));
    const [aFits, bFits] = [NUMBER.test(a), NUMBER.test(b)];
    if (aFits !== bFits) return aFits ? -1 : 1;
    if (aFits && Number(a) !== Number(b)) return Number(a) - Number(b);
  }
  return a < b ? -1 : 1;
}
