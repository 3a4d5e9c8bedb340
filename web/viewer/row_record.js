// The single rows that a suite's report names: those that fail, and those that were accepted.
import { reasonText } from "./accepted_table.js";
import { STATUS_WORDS } from "./diff_record.js";
import { joined, nameList } from "./document_parts.js";
import { h } from "./dom.js";
import { STATUSES, identifiersOf, own, unacceptedRows } from "./fields.js";
import { count, counted, inWords } from "./format.js";
import { cell, table } from "./parts.js";
import { changedTexts, columnName, valueText } from "./value.js";

/** @import { Lister } from "./document_parts.js" */
/** @import { Children } from "./dom.js" */
/** @import { Accepted, Diff, Result, Row, Sample, Status, Value } from "./types.js" */

const MOST_SAMPLES = 10;
const MOST_CHANGES = 3;
const KEY_ROOM = 200;
const VALUE_ROOM = 40;

/**
 * Names the first flagged rows of each status, and counts the others.
 * @param {Diff} diff
 */
export function failingKeys(diff) {
  const groups = STATUSES.filter(
    (status) => diff.flagged_statuses.includes(status) && unacceptedRows(diff, status) > 0,
  ).map((status) => {
    const samples = diff.samples.filter((sample) => sample.status === status).slice(0, MOST_SAMPLES);
    return rowsOfStatus(diff, status, samples, unacceptedRows(diff, status) - samples.length);
  });
  return groups.length > 0 && groups;
}

/**
 * Lists the accepted rows by reason and expiry.
 * @param {Diff} diff
 * @param {Lister} list
 */
export function acceptedRecord(diff, list) {
  const groups = diff.accepted ? byTerms(diff.accepted) : [];
  /** @param {(typeof groups)[number]} group */
  const row = ({ reason, expires, rows, samples }) => {
    const named = STATUSES.map((status) => {
      const some = samples.filter((sample) => sample.status === status);
      return some.length > 0 && rowsOfStatus(diff, status, some, 0);
    });
    return h(
      "tr",
      "",
      h("th", { scope: "row" }, reason === undefined ? h("span", "muted", "other reasons") : reasonText(reason)),
      cell(samples.length > 0 && (expires ?? "never"), "unbroken"),
      cell(count(rows), "number"),
      cell(samples.length > 0 ? named : h("span", "muted", "listed only in the file of accepted rows")),
    );
  };
  const headings = ["Reason", "Expires", "#Rows", "Which"];
  return groups.length > 0 && list(groups, 10, (shown) => table("Accepted", headings, shown.map(row), "acceptances"));
}

/**
 * Groups the accepted rows. Those beyond the samples are still counted, in groups that name no row.
 * @param {Accepted} accepted
 */
function byTerms({ samples, reasons, rows: counts }) {
  /** @type {Map<string, {reason?: string | null, expires?: string | null, rows: number, samples: Sample[]}>} */
  const groups = new Map();
  for (const sample of samples) {
    const { reason = null, expires } = sample;
    const key = JSON.stringify([reason, expires]);
    const group = groups.get(key) ?? { reason, expires, rows: 0, samples: [] };
    group.rows++;
    group.samples.push(sample);
    groups.set(key, group);
  }
  const all = [...groups.values()];
  for (const { reason, rows } of reasons) {
    const named = samples.filter((sample) => (sample.reason ?? null) === reason).length;
    all.push({ reason, rows: rows - named, samples: [] });
  }
  const total = counts.changed + counts.removed + counts.added;
  all.push({ rows: all.reduce((rest, { rows }) => rest - rows, total), samples: [] });
  return all.filter(({ rows }) => rows > 0);
}

/**
 * @param {Diff} diff
 * @param {Status} status
 * @param {Sample[]} samples
 * @param {number} more The number of such rows that are not named.
 */
function rowsOfStatus(diff, status, samples, more) {
  const label = inWords(STATUS_WORDS[status]);
  if (samples.length === 0) return h("p", "", `${label}: ${counted(more, "row")}, with no samples kept`);
  const rest = more > 0 && h("span", "muted unbroken", `and ${count(more)} more`);
  const identifiers = identifiersOf(diff);
  if (identifiers.length === 0) {
    const rows = samples.map(({ left, right }) => left ?? right ?? {});
    return wholeRows(label, Object.keys(rows[0]), rows, rest);
  }
  const names = nameList(identifiers.map(({ name }) => name));
  /** @param {Sample} sample */
  const key = (sample) => tuple(identifiers.map(({ read }) => read(sample)));
  if (status !== "changed" || samples.length > MOST_SAMPLES)
    return h("p", "keys", `${label}, by `, names, ": ", joined([...samples.map(key), rest]));
  const lines = samples.map((sample) => h("li", "", key(sample), ": ", changes(sample)));
  const caption = h("p", "lead", `${label}, by `, names, h("span", "muted", " (target ≠ reference)"), ":");
  return h("div", "keys", caption, h("ul", "", lines, rest && h("li", "", rest)));
}

/**
 * Lists the first rows that break a row rule.
 * @param {Result} result
 */
export function exampleRows({ examples, example_columns, actual_text }) {
  if (examples.length === 0) return null;
  const shown = examples.slice(0, MOST_SAMPLES);
  const total = /^\d+$/.test(actual_text ?? "") ? Number(actual_text) : 0;
  const more = Math.max(total, examples.length) - shown.length;
  const rest = more > 0 && h("span", "muted unbroken", `and ${count(more)} more`);
  return wholeRows("Examples", example_columns ?? Object.keys(examples[0]), shown, rest);
}

/**
 * Writes rows as running text, which fits the paper however many columns they have.
 * @param {string} label
 * @param {string[]} names
 * @param {Row[]} rows
 * @param {Children} rest
 */
function wholeRows(label, names, rows, rest) {
  /** @param {Row} row */
  const values = (row) =>
    joined(
      names.map((name) => valueText(own(row, name) ?? null, { room: VALUE_ROOM })),
      " | ",
    );
  const lines = rows.map((row) => h("li", "", values(row)));
  const caption = h("p", "lead", `${label}, as `, joined(names.map(columnName), " | "), ":");
  return h("div", "keys", caption, h("ul", "", lines, rest && h("li", "", rest)));
}

/** @param {Value[]} values */
function tuple(values) {
  const texts = joined(values.map((value) => valueText(value, { room: KEY_ROOM })));
  const isAmbiguous = values.length > 1 || values[0]?.includes(",");
  return h("span", "tuple", isAmbiguous ? ["(", ...texts, ")"] : texts);
}

/** @param {Sample} sample */
function changes({ changed, left, right }) {
  const shown = changed.slice(0, MOST_CHANGES).map((name) => {
    const texts = changedTexts(own(left, name) ?? null, own(right, name) ?? null, VALUE_ROOM);
    return [h("span", "muted", columnName(name)), " ", texts.left, " ≠ ", texts.right];
  });
  const more = changed.length - shown.length;
  return joined([...shown, more > 0 && h("span", "muted", `and ${counted(more, "more column")}`)], "; ");
}
