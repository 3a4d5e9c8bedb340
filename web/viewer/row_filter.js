/** @import { Sample, Status } from "./types.js" */

/**
 * @typedef {object} RowFilter
 * @property {Status} [status]
 * @property {string} [column] Keeps the rows in which this column changed.
 * @property {string[]} [changeSet] Keeps the rows in which exactly these columns changed.
 * @property {string} [search] Keeps the rows that contain this text, which is given in lower case.
 */

/** @typedef {(filter: RowFilter) => void} ShowRows Opens the value differences. */

/** @type {WeakMap<Sample, string>} */
const searchable = new WeakMap();

/** @param {Sample} sample */
function textOf(sample) {
  let text = searchable.get(sample);
  if (text === undefined) {
    const rows = [sample.key, sample.left, sample.right].map((row) => Object.values(row ?? {}).join("\n"));
    text = [sample.row, ...rows].join("\n").toLowerCase();
    searchable.set(sample, text);
  }
  return text;
}

/**
 * @param {Sample[]} samples
 * @param {RowFilter} filter
 */
export function filterRows(samples, { status, column, changeSet, search }) {
  const together = new Set(changeSet);
  return samples.filter(
    (sample) =>
      (!status || sample.status === status) &&
      (column === undefined || sample.changed.includes(column)) &&
      (!changeSet || (sample.changed.length === together.size && sample.changed.every((name) => together.has(name)))) &&
      (!search || textOf(sample).includes(search)),
  );
}
