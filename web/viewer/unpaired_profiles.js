import { h } from "./dom.js";
import { own, pairsRows } from "./fields.js";
import { counted } from "./format.js";
import { card, firstOf } from "./parts.js";
import { sideBySide } from "./profile.js";
import { columnName } from "./value.js";

/** @import { Diff, RowsProfile } from "./types.js" */

/**
 * Shows each column's distribution in the removed and the added rows, beside that in the equal ones.
 * @param {Diff} diff
 */
export function unpairedProfiles(diff) {
  if (!diff.profile) return null;
  const { inner, outer } = diff.profile;
  if (outer.left.count + outer.right.count === 0 && pairsRows(diff)) return null;
  /** @type {[string, RowsProfile][]} */
  const all = [
    ["removed", outer.left],
    ["added", outer.right],
    ["equal", inner.equal_rows],
  ];
  const groups = all.filter(([, rows]) => rows.count > 0);
  const names = diff.left.columns
    .map(({ name }) => name)
    .filter((name) => groups.some(([, rows]) => own(rows.by_column, name)));
  /** @type {(name: string, index: number) => HTMLElement} */
  const details = (name, index) => {
    const figures = sideBySide(
      groups
        .filter(([, rows]) => own(rows.by_column, name))
        .map(([status, rows]) => [counted(rows.count, `${status} row`), status, rows.by_column[name]]),
      { ownHeights: true },
    );
    const summary = h("summary", "", columnName(name));
    return h(
      "details",
      { class: "column-details", open: index < 3 },
      summary,
      h("div", "", h("div", "profile", figures)),
    );
  };
  return (
    names.length > 0 &&
    card(
      { title: "Profile of the rows on one side" },
      firstOf(names, 20, (shown) => shown.map(details)),
    )
  );
}
