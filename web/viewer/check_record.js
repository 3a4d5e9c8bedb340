// The account that a suite's report gives of each check.
import { comparedColumns, comparedRows, changedColumns, rowsRead } from "./diff_record.js";
import { figure, joined, particulars, resultLink } from "./document_parts.js";
import { h } from "./dom.js";
import { counted, inWords } from "./format.js";
import { tableInSource } from "./heading.js";
import { badge, lines, warning } from "./parts.js";
import { acceptedRecord, exampleRows, failingKeys } from "./row_record.js";
import { rulesTable } from "./rules_table.js";

/** @import { Lister } from "./document_parts.js" */
/** @import { Children } from "./dom.js" */
/** @import { Entry, Result, SideName } from "./types.js" */

// A check by day or by group can have thousands of passes, which the table of results has already listed.
const MOST_PASSES = 20;
// The lines on columns and rules already say what these notes do.
const REPEATED_NOTES = ["columns_left_out", "column_set"];

/**
 * Gathers the results that one check gave for the same tables, so that what they share is said once.
 * @param {Entry[]} entries
 */
export function byCheck(entries) {
  /** @type {Entry[][]} */
  const groups = [];
  let last = "";
  for (const entry of entries) {
    const { check, tables, rules, diff } = entry.result;
    const shared = JSON.stringify([check, tables, rules, diff && entry.number]);
    if (shared !== last) groups.push([]);
    groups[groups.length - 1].push(entry);
    last = shared;
  }
  return groups;
}

/**
 * @param {Entry[]} entries A group of `byCheck`.
 * @param {Lister} list
 */
export function checkRecord(entries, list) {
  const [{ number, result }] = entries;
  const { diff, description, rules = [] } = result;
  const isSingle = entries.length === 1;
  const status = ["error", "fail"].find((bad) => entries.some(({ result }) => result.status === bad)) ?? "pass";
  const numbers = isSingle ? `${number}` : `${number}–${entries[entries.length - 1].number}`;
  const title = isSingle ? resultLink(entries[0]) : h("bdi", "", result.check);
  const header = h(
    "div",
    "record-title",
    h("h3", "", h("span", "muted", `${numbers}. `), title),
    h("span", "muted", inWords(result.type)),
    badge(status),
  );
  const warnings = new Set(entries.flatMap(({ result }) => result.warnings ?? []));
  const notes = new Set(entries.flatMap(({ result }) => notesOf(result)));
  return h(
    "article",
    `record is-${status}`,
    h("header", "", header),
    h(
      "div",
      "opening",
      description && h("div", "check-description", lines(description.trim())),
      particulars([
        ["Target", tableLine(result, "left")],
        ["Reference", tableLine(result, "right")],
      ]),
    ),
    [...warnings].map((text) => warning(text)),
    particulars([
      ["Rows", diff && comparedRows(diff)],
      ["Columns", diff && comparedColumns(diff)],
      ["Rules", rules.length > 0 ? rulesTable(rules) : diff && "None"],
      ["Accepted", diff && acceptedRecord(diff, list)],
      ["Outcome", isSingle ? outcome(result) : outcomes(entries, list)],
      ["Changed", diff && changedColumns(diff)],
      ["Samples", diff && failingKeys(diff)],
      ["Notes", notes.size > 0 && [...notes].map((note) => h("p", "", note))],
    ]),
  );
}

/** @param {Result} result */
function notesOf({ notes, diff, warnings = [] }) {
  const diffNotes = (diff?.notes ?? []).filter(({ code }) => !REPEATED_NOTES.includes(code));
  const types = (diff?.schema.type_changes ?? []).map(({ column, left, right }) => `${column} ${left} and ${right}`);
  return [
    ...[...notes, ...diffNotes].map(({ message }) => message).filter((text) => !warnings.includes(text)),
    ...(types.length > 0
      ? [`${counted(types.length, "column")} with another type on each side: ${types.join(", ")}`]
      : []),
  ];
}

/**
 * @param {Result} result
 * @param {SideName} side
 * @returns {Children}
 */
function tableLine({ tables = [], diff }, side) {
  const table = tables[side === "left" ? 0 : 1];
  if (!table) return null;
  const query = table.dataset !== table.title && lines(table.dataset.trim());
  return [
    h("p", "", joined([tableInSource(table), diff && rowsRead(diff[side]), table.version], " · ")),
    query && h("div", "name", query),
  ];
}

/**
 * @param {Result} result
 * @returns {Children}
 */
function outcome(result) {
  const { status, message, diff } = result;
  // The counts of rows have already said all about a diff that passes.
  if (diff && status === "pass" && diff.rows.flagged === 0) return null;
  const figures = diff ? [] : Object.entries(result.figures);
  const details = figures.map(([name, text]) => `${figureName(name)} ${text === null ? "NULL" : figure(text)}`);
  const paragraphs = lines(message ?? figure(result.actual_text));
  if (details.length > 0) paragraphs[0].append(h("span", "muted", ` (${details.join("; ")})`));
  return [h("div", `said is-${status}`, paragraphs), status !== "pass" && exampleRows(result)];
}

/** @param {string} name */
function figureName(name) {
  return inWords(name.replace(/^compare_/, "reference_")).toLowerCase();
}

/**
 * @param {Entry[]} entries
 * @param {Lister} list
 */
function outcomes(entries, list) {
  const others = entries.filter(({ result }) => result.status !== "pass");
  const passes = entries.length - others.length;
  const isSummed = passes > MOST_PASSES;
  return [
    isSummed && h("p", "", `${counted(passes, "result")} passed, with the values that the table of results lists.`),
    list(isSummed ? others : entries, MOST_PASSES, (shown) => shown.map(numberedOutcome)),
  ];
}

/** @param {Entry} entry */
function numberedOutcome(entry) {
  const { number, result } = entry;
  const title = h("p", "", h("span", "muted", `${number}. `), resultLink(entry), " ", badge(result.status));
  return h("div", "member", title, outcome(result));
}
