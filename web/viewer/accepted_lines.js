// The lines of the file that `--accepted` reads.
import { download } from "./download.js";
import { comparedNames, own } from "./fields.js";

/** @import { AcceptedLine, Diff, Row, Sample, Terms } from "./types.js" */

export const ACCEPTED_FILE = "accepted.jsonl";

/**
 * Returns the line that accepts each of the rows.
 * @param {Diff} diff
 * @param {Sample[]} samples
 * @param {Terms} terms
 * @returns {Map<Sample, AcceptedLine>}
 */
export function linesFor(diff, samples, { reason, expires }) {
  const compared = comparedNames(diff);
  /** @param {Sample} sample */
  const lineFor = ({ status, key, row, changed, left, right }) => {
    const names = status === "changed" ? changed : compared;
    return {
      status,
      ...(diff.matching === "key" && { key }),
      ...(diff.matching === "position" && { row }),
      ...(left && { left: cellsOf(left, names) }),
      ...(right && { right: cellsOf(right, names) }),
      ...(reason && { reason }),
      ...(expires && { expires }),
    };
  };
  return new Map(samples.map((sample) => [sample, lineFor(sample)]));
}

/**
 * @param {Row} row
 * @param {string[]} names
 */
function cellsOf(row, names) {
  return Object.fromEntries(names.map((name) => [name, own(row, name) ?? null]));
}

/**
 * Returns a text that is the same for the lines that accept copies of one row.
 * @param {AcceptedLine} line
 */
export function identityOf({ status, key, row, left, right }) {
  const cells = [key, left, right].map((part) => Object.entries(part ?? {}).sort(([a], [b]) => (a < b ? -1 : 1)));
  return JSON.stringify([status, row, cells]);
}

/** @param {AcceptedLine[]} lines */
export function downloadLines(lines, name = ACCEPTED_FILE) {
  const texts = lines.map((line) => `${JSON.stringify(line)}\n`);
  download(name, new Blob(texts, { type: "application/jsonl" }));
}
