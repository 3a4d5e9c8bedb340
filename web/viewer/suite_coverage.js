// What the checks of a suite left unseen.
import { nameList, section } from "./document_parts.js";
import { h } from "./dom.js";
import { count, counted } from "./format.js";
import { cell, table } from "./parts.js";

/** @import { Lister } from "./document_parts.js" */
/** @import { Children } from "./dom.js" */
/** @import { Coverage, SourceCoverage } from "./types.js" */

/** @typedef {{source: string, kind: string, isGap: boolean, names: Children}} Omission */

/** @param {Coverage | null} coverage */
export function coverageSentence(coverage) {
  if (!coverage) return h("strong", "", "Not assessed, because only some of the suite's checks were selected");
  /** @param {(source: SourceCoverage) => number} read */
  const sum = (read) => coverage.sources.reduce((total, source) => total + read(source), 0);
  const tables = sum((source) => source.uncovered.length);
  const columns = sum((source) => source.columns.flatMap(({ uncovered }) => uncovered).length);
  const uncompared = sum((source) => source.not_compared.length);
  const problems = sum((source) => Number(Boolean(source.problem)));
  const excluded = sum((source) => source.excluded.length);
  const ignored = sum((source) => source.columns.flatMap(({ ignored }) => ignored).length);
  /** @type {(tables: number, columns: number) => string} */
  const both = (tables, columns) =>
    [tables > 0 && counted(tables, "table"), columns > 0 && counted(columns, "column")].filter(Boolean).join(" and ");
  const parts = [
    problems > 0 && `${counted(problems, "datasource")} not assessed`,
    tables + columns > 0 && `${both(tables, columns)} without a check`,
    uncompared > 0 && `${counted(uncompared, "table")} not compared row by row`,
    excluded + ignored > 0 && `${both(excluded, ignored)} left out on purpose`,
  ].filter(Boolean);
  return [coverage.complete ? "Complete" : h("strong", "", "Incomplete"), parts.length > 0 && `: ${parts.join("; ")}`];
}

/**
 * @param {Coverage | null} coverage
 * @param {Lister} list
 */
export function coverageSection(coverage, list) {
  const title = "Coverage";
  if (!coverage) return section({ title }, h("p", "", coverageSentence(coverage), "."));
  const omissions = coverage.sources.flatMap(omissionsOf).toSorted((a, b) => Number(b.isGap) - Number(a.isGap));
  /** @param {SourceCoverage} source */
  const share = ({ name, problem, tables, compared }) =>
    h(
      "li",
      "",
      h("bdi", "", name),
      ": ",
      problem ? h("strong", "", problem) : `${count(compared)} of ${counted(tables, "table")} compared row by row.`,
    );
  /** @param {Omission} omission */
  const row = ({ source, kind, isGap, names }) =>
    h(
      "tr",
      "",
      h("th", { scope: "row", class: "fitted" }, h(isGap ? "strong" : "span", "", kind)),
      cell(h("span", "", source), "fitted"),
      cell(names, "rest"),
    );
  return section(
    { title },
    h("ul", "lead", coverage.sources.map(share)),
    omissions.length > 0 &&
      list(omissions, 30, (shown) => table("Left out", ["Left out", "Datasource", "Names"], shown.map(row))),
  );
}

/**
 * @param {SourceCoverage} coverage
 * @returns {Omission[]}
 */
function omissionsOf({ name: source, uncovered, not_compared, excluded, columns }) {
  /** @type {(kind: string, isGap: boolean, names: string[]) => Omission[]} */
  const ofTables = (kind, isGap, names) => (names.length > 0 ? [{ source, kind, isGap, names: nameList(names) }] : []);
  /** @type {(kind: string, member: "uncovered" | "ignored") => Omission[]} */
  const ofColumns = (kind, member) =>
    tablesByColumns(columns, member).map(({ names, tables }) => ({
      source,
      kind,
      isGap: member === "uncovered",
      names: [...nameList(names), h("span", "muted", " in "), ...nameList(tables)],
    }));
  return [
    ...ofTables("Tables without a check", true, uncovered),
    ...ofColumns("Columns without a check", "uncovered"),
    ...ofTables("Tables without a row diff", true, not_compared),
    ...ofTables("Tables excluded on purpose", false, excluded),
    ...ofColumns("Columns ignored on purpose", "ignored"),
  ];
}

/**
 * Gathers the tables that leave out the same columns, since audit columns recur in every table.
 * @param {SourceCoverage["columns"]} columns
 * @param {"uncovered" | "ignored"} member
 */
function tablesByColumns(columns, member) {
  /** @type {Map<string, {names: string[], tables: string[]}>} */
  const groups = new Map();
  for (const { table, [member]: names } of columns) {
    if (names.length === 0) continue;
    const key = JSON.stringify(names);
    const group = groups.get(key) ?? { names, tables: [] };
    group.tables.push(table);
    groups.set(key, group);
  }
  return [...groups.values()];
}
