import { h } from "./dom.js";
import { comparedNames, mainCause } from "./fields.js";
import { count, counted, percent } from "./format.js";
import { bar, button, card, cell, firstOf, table } from "./parts.js";
import { columnName } from "./value.js";

/** @import { ShowRows } from "./row_filter.js" */
/** @import { Diff } from "./types.js" */

/**
 * Lists the changed columns, most changes first, each with its likely cause.
 * @param {Diff} diff
 * @param {ShowRows} showRows
 */
export function leadingColumns(diff, showRows) {
  const { columns } = diff;
  const names = comparedNames(diff)
    .filter((name) => columns[name].changed > 0)
    .sort((a, b) => columns[b].changed - columns[a].changed);
  if (names.length === 0) return null;
  /** @param {string} name */
  const row = (name) => {
    const { changed, equal } = columns[name];
    const parts = bar([
      ["changed", changed],
      ["track", equal],
    ]);
    return h(
      "tr",
      "",
      h(
        "th",
        { scope: "row" },
        button(columnName(name), () => showRows({ column: name }), "link"),
      ),
      cell(count(changed), "number changed-count"),
      cell(h("span", "meter", parts, h("span", "number", percent(changed, changed + equal))), "share"),
      cell(mainCause(columns[name]) ?? h("span", "muted", "none fits most cells")),
    );
  };
  const headings = ["Column", "#Changed", "Share of paired rows", "Likely cause"];
  return card(
    { title: "Changed columns", aside: counted(names.length, "column") },
    firstOf(names, 5, (shown) => table("Changed columns", headings, shown.map(row), "leading-columns")),
  );
}
