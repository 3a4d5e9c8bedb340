import { identifiersOf } from "./fields.js";

/** @import { Diff, Sample, Status, Value } from "./types.js" */

/**
 * @typedef {object} RowFilter
 * @property {Status} [status]
 * @property {string} [column] Keeps the rows in which this column changed.
 * @property {string} [cause] Keeps the examples of this cause in that column.
 * @property {string[]} [changeSet] Keeps the rows in which exactly these columns changed.
 * @property {Value} [slice] Keeps the examples of this value of the `--by` column.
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

/** Holds the rows that a result kept: its samples, and then those of its examples that are not among them. */
export class KeptRows {
  #diff;
  /** @type {Sample[]} */
  all;
  /** @type {NonNullable<Diff["examples"]>} */
  #examples;

  /** @param {Diff} diff */
  constructor(diff) {
    this.#diff = diff;
    const { samples, examples = [] } = diff;
    // One row may be an example of many things. Only rows without a partner can be copies of one another.
    /** @type {(sample: Sample) => string} */
    const identity = (sample) => JSON.stringify(sample.status === "changed" ? [sample.key, sample.row] : sample);
    /** @type {Map<string, Sample[]>} */
    const known = examples.length > 0 ? Map.groupBy(samples, identity) : new Map();
    this.all = [...samples];
    this.#examples = examples.map((topic) => {
      const own = [...Map.groupBy(topic.samples, identity)].flatMap(([name, copies]) => {
        const listed = known.get(name) ?? [];
        const further = copies.slice(listed.length);
        known.set(name, [...listed, ...further]);
        this.all.push(...further);
        return [...listed, ...further].slice(0, copies.length);
      });
      return { ...topic, samples: own };
    });
  }

  /** @param {RowFilter} filter */
  hasAny(filter) {
    return this.under(filter).length > 0;
  }

  /** @param {RowFilter} filter */
  under({ status, column, cause, changeSet, slice, search }) {
    const together = new Set(changeSet);
    const topics = this.#examples.filter((topic) =>
      slice === undefined ? topic.column === column && topic.cause === cause : topic.slice === slice,
    );
    const rows = (slice === undefined && !cause ? this.all : topics.flatMap((topic) => topic.samples)).filter(
      ({ status: own, changed }) =>
        (!status || own === status) &&
        (column === undefined || changed.includes(column)) &&
        (!changeSet || (changed.length === together.size && changed.every((name) => together.has(name)))),
    );
    return search ? this.#search(rows, search) : rows;
  }

  /**
   * "id=17" finds only that key. Any other text finds the rows that hold it, with those whose key it is first.
   * @param {Sample[]} rows
   * @param {string} search
   */
  #search(rows, search) {
    const identifiers = identifiersOf(this.#diff);
    const [, name, value] = /^(.+?)\s*=\s*(.*)$/s.exec(search) ?? [];
    const named = identifiers.find((identifier) => identifier.name.toLowerCase() === name);
    if (named) return rows.filter((row) => (named.read(row) ?? "null").toLowerCase() === value);
    /** @param {Sample} row */
    const isKey = (row) => Number(identifiers.some(({ read }) => read(row)?.toLowerCase() === search));
    return rows.filter((row) => textOf(row).includes(search)).sort((a, b) => isKey(b) - isKey(a));
  }
}

/** @type {WeakMap<Diff, KeptRows>} */
const keptRows = new WeakMap();

/** @param {Diff} diff */
export function rowsOf(diff) {
  const rows = keptRows.get(diff) ?? new KeptRows(diff);
  keptRows.set(diff, rows);
  return rows;
}

/**
 * Returns how many rows of the whole diff pass a filter, or undefined if the result does not say.
 * @param {Diff} diff
 * @param {RowFilter} filter
 */
export function totalUnder(diff, { status, column, cause, changeSet, slice, search }) {
  if (search || diff.rows.accepted) return undefined;
  const ofChanged = !status || status === "changed";
  if (slice !== undefined) {
    const group = diff.by?.groups.find(({ value }) => value === slice);
    return group && (status ? [status] : diff.flagged_statuses).reduce((sum, each) => sum + group[each], 0);
  }
  if (column !== undefined) {
    const result = Object.hasOwn(diff.columns, column) && ofChanged ? diff.columns[column] : undefined;
    return cause ? result?.causes.find((each) => each.cause === cause)?.cells : result?.changed;
  }
  if (changeSet) {
    const set = diff.change_sets.find(({ columns }) => JSON.stringify(columns) === JSON.stringify(changeSet));
    return ofChanged ? set?.rows : undefined;
  }
  if (!status) return diff.rows.flagged;
  return diff.flagged_statuses.includes(status) ? diff.rows[status] : undefined;
}

/** @param {RowFilter} filter */
export function filterAsQuery({ changeSet = [], slice, ...rest }) {
  const query = new URLSearchParams(changeSet.map((name) => ["set", name]));
  for (const [name, value] of Object.entries(rest)) {
    if (value || (name === "column" && value === "")) query.set(name, value);
  }
  // JSON tells NULL from text.
  if (slice !== undefined) query.set("slice", JSON.stringify(slice));
  return query.toString();
}

/**
 * @param {Diff} diff
 * @param {URLSearchParams} query
 * @returns {RowFilter}
 */
export function filterInQuery(diff, query) {
  return {
    status: /** @type {Status[]} */ (["changed", "removed", "added"]).find((status) => status === query.get("status")),
    column: Object.keys(diff.columns).find((name) => name === query.get("column")),
    cause: query.get("cause") ?? undefined,
    changeSet: query.has("set") ? query.getAll("set") : undefined,
    slice: diff.by?.groups.find(({ value }) => JSON.stringify(value) === query.get("slice"))?.value,
    search: query.get("search") ?? undefined,
  };
}
