import { download } from "./download.js";
import { fieldsOf, identifiersOf, pairsRows, valueIn } from "./fields.js";

/** @import { Diff, Sample, Value } from "./types.js" */

// Matches text that a spreadsheet would run as a formula. Some take the full-width forms for operators too.
const FORMULA = /^(?: *[\t\r\n]|\s*[=+\-@＝＋－＠])/;
const PLAIN_NUMBER = /^[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][+-]?\d+)?$/;

/**
 * Encodes one field. NULL is empty, and everything but a number is quoted, so that no other separator can split it.
 * @param {Value | undefined} value
 */
function csvField(value) {
  if (value === null || value === undefined) return "";
  if (PLAIN_NUMBER.test(value)) return value;
  // Where the list separator is ";" or a tab, a spreadsheet can split a line there in spite of the quotes.
  const text = (FORMULA.test(value) ? `'${value}` : value).replace(/(?<=[;\t\r\n])(?=[ "]*[=+@-])/g, "'");
  return `"${text.replaceAll('"', '""')}"`;
}

/**
 * Returns the rows as CSV with all their fields, laid out as `--export` does. Without a key, each field has one column.
 * @param {Diff} diff
 * @param {Sample[]} samples
 */
export function samplesAsCsv(diff, samples) {
  /** @type {{name: string, read: (sample: Sample) => Value | undefined}[]} */
  const columns = [{ name: "status", read: (sample) => sample.status }, ...identifiersOf(diff)];
  if (pairsRows(diff)) columns.push({ name: "changed", read: (sample) => sample.changed.join(",") || null });
  for (const { name, sides } of fieldsOf(diff)) {
    for (const side of pairsRows(diff) ? sides : [undefined]) {
      columns.push({ name: side ? `${name}_${side}` : name, read: (sample) => valueIn(sample, name, side) });
    }
  }
  const taken = new Set();
  const header = columns.map(({ name }) => {
    while (taken.has(name)) name += "_";
    taken.add(name);
    return name;
  });
  const rows = [header, ...samples.map((sample) => columns.map(({ read }) => read(sample)))];
  return rows.map((row) => `${row.map(csvField).join(",")}\r\n`).join("");
}

/**
 * @param {string} name
 * @param {string} csv
 */
export function downloadCsv(name, csv) {
  // Without the byte order mark, Excel reads UTF-8 as a code page.
  download(name, new Blob(["\ufeff", csv], { type: "text/csv" }));
}
