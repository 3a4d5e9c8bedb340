import { columnDetails } from "./column_details.js";
import { h } from "./dom.js";
import { comparedNames, pairsRows } from "./fields.js";
import { count, counted, percent } from "./format.js";
import { bar, button, card, cell, firstOf, table } from "./parts.js";
import { schemaTable } from "./schema_table.js";
import { unpairedProfiles } from "./unpaired_profiles.js";
import { columnName } from "./value.js";

/** @import { ShowRows } from "./row_filter.js" */
/** @import { Diff } from "./types.js" */

const UNFOLDED_AT_FIRST = 3;
const MOST_NAMES_OF_A_SET = 12;

/**
 * @param {Diff} diff
 * @param {ShowRows} showRows
 */
export function columnsView(diff, showRows) {
  const { columns } = diff;
  const isProfiled = diff.profile && pairsRows(diff) && diff.rows.equal + diff.rows.changed > 0;
  const names = comparedNames(diff)
    .filter((name) => isProfiled || columns[name].changed + columns[name].tolerated + columns[name].respelled > 0)
    .sort((a, b) => columns[b].changed - columns[a].changed);
  /** @type {(name: string, index: number) => HTMLElement} */
  const details = (name, index) =>
    columnDetails(diff, name, index < UNFOLDED_AT_FIRST && columns[name].changed > 0, showRows);
  return h(
    "div",
    "stack",
    schemaTable(diff, showRows),
    !pairsRows(diff) &&
      h("p", "muted", "Rows are not paired, so changes cannot be counted by column. A key pairs them."),
    diff.change_sets.length > 0 && changeSets(diff, showRows),
    names.length > 0 &&
      card(
        { title: "Column by column", aside: "most changes first" },
        firstOf(names, 20, (shown) => shown.map(details)),
      ),
    unpairedProfiles(diff),
  );
}

/**
 * @param {Diff} diff
 * @param {ShowRows} showRows
 */
function changeSets(diff, showRows) {
  const { changed } = diff.rows;
  /** @param {Diff["change_sets"][number]} set */
  const row = ({ columns, rows, remainder, sets }) => {
    const unnamed = columns.length - MOST_NAMES_OF_A_SET;
    const names = h(
      "span",
      "names",
      columns.slice(0, MOST_NAMES_OF_A_SET).map(columnName),
      unnamed > 0 && `and ${unnamed} more`,
    );
    const label = remainder
      ? h("span", "muted", counted(sets ?? 0, "other set"))
      : button(names, () => showRows({ changeSet: columns }), "link");
    const parts = bar([
      ["changed", rows],
      ["track", changed - rows],
    ]);
    const share = h("span", "meter", parts, h("span", "number", percent(rows, changed)));
    return h("tr", "", h("th", { scope: "row" }, label), cell(share, "share"), cell(count(rows), "number"));
  };
  const title = "Columns that change together";
  return card(
    { title },
    firstOf(diff.change_sets, 6, (shown) =>
      table(title, ["Columns", "Share of changed rows", "#Rows"], shown.map(row), "sets"),
    ),
  );
}
