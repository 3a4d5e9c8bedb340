const GROUPED = new Intl.NumberFormat("en-US");
const MOMENT = new Intl.DateTimeFormat("en-US", { dateStyle: "medium", timeStyle: "medium", hourCycle: "h23" });

/** @param {number} number */
export function count(number) {
  return GROUPED.format(number);
}

/**
 * @param {number} number
 * @param {string} one
 */
export function counted(number, one, many = `${one}s`) {
  return `${count(number)} ${number === 1 ? one : many}`;
}

/**
 * Formats a percentage. It never rounds to 0% or 100%, because one bad row in a billion must show.
 * @param {number} part
 * @param {number} whole
 */
export function percent(part, whole) {
  if (whole === 0) return "–";
  if (part === 0) return "0%";
  if (part === whole) return "100%";
  const share = (100 * part) / whole;
  if (share < 0.01) return "<0.01%";
  return share > 99.99 ? ">99.99%" : `${share.toFixed(2)}%`;
}

/** @param {number} seconds */
export function duration(seconds) {
  if (seconds < 1) return `${Math.round(seconds * 1000)} ms`;
  if (seconds < 60) return `${Number(seconds.toFixed(1))} s`;
  return `${Math.floor(seconds / 60)} min ${Math.floor(seconds % 60)} s`;
}

/**
 * Formats a timestamp in the reader's time zone.
 * @param {string} iso
 */
export function moment(iso) {
  const date = new Date(iso);
  return Number.isNaN(date.getTime()) ? iso : MOMENT.format(date);
}

/**
 * Formats a timestamp so that it reads the same wherever the report is opened.
 * @param {string} iso
 */
export function momentInUtc(iso) {
  const date = new Date(iso);
  return Number.isNaN(date.getTime()) ? iso : `${date.toISOString().slice(0, 19).replace("T", " ")} UTC`;
}

/** Returns the date in UTC, as YYYY-MM-DD. */
export function today() {
  return new Date().toISOString().slice(0, 10);
}

/** @param {unknown} error */
export function messageOf(error) {
  return error instanceof Error ? error.message : String(error);
}

/**
 * Turns an identifier into words: "data_diff" and "dataDiff" both become "Data diff".
 * @param {string} name
 */
export function inWords(name) {
  const words = name.replace(/_|(?<=[a-z])(?=[A-Z])/g, " ").toLowerCase();
  return words.charAt(0).toUpperCase() + words.slice(1);
}

/** @type {Record<string, string>} */
const SIGNS = { eq: "=", neq: "≠", gt: ">", ge: "≥", lt: "<", le: "≤" };

/**
 * Writes a condition with its sign: "le 0.05" becomes "≤ 0.05".
 * @param {string | null} text
 */
export function condition(text) {
  return text && text.replace(/^(n?eq|[gl][te])\b/, (word) => SIGNS[word]);
}
