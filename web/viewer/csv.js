import { download } from "./download.js";

/** @import { Value } from "./types.js" */

// Matches text that a spreadsheet would run as a formula. src/report/text_writers.cc has the same rule.
const FORMULA = /^ *[=+\-@\t\r\n＝＋－＠]/;
const PLAIN_NUMBER = /^[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][+-]?\d+)?$/;

/**
 * Encodes one field. Empty text is quoted to tell it from NULL, and so is text with any common separator.
 * @param {Value} value
 */
function csvField(value) {
  if (value === null) return "";
  const text = FORMULA.test(value) && !PLAIN_NUMBER.test(value) ? `'${value}` : value;
  return /^$|[,;"\t-\r]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

/**
 * @param {string} name
 * @param {Value[][]} rows
 */
export function downloadCsv(name, rows) {
  const lines = rows.map((row) => `${row.map(csvField).join(",")}\r\n`);
  // Without the byte order mark, Excel reads UTF-8 as a code page.
  download(name, new Blob(["\ufeff", ...lines], { type: "text/csv" }));
}
