import { h } from "./dom.js";
import { holdsTimes, mainCause, own } from "./fields.js";
import { count, counted, percent } from "./format.js";
import { button } from "./parts.js";
import { profile } from "./profile.js";
import { rowsOf } from "./row_filter.js";
import { changedTexts, columnName, valueText } from "./value.js";

/** @import { Children } from "./dom.js" */
/** @import { ShowRows } from "./row_filter.js" */
/** @import { ColumnResult, Diff } from "./types.js" */

/**
 * Shows a column's causes, most common changes and profile. They are drawn when it is first unfolded.
 * @param {Diff} diff
 * @param {string} name
 * @param {boolean} open
 * @param {ShowRows} showRows
 */
export function columnDetails(diff, name, open, showRows) {
  const column = diff.columns[name];
  const { changed, equal } = column;
  const amount = changed > 0 ? `${count(changed)} changed, ${percent(changed, changed + equal)}` : "no changes";
  const summary = h(
    "summary",
    "",
    columnName(name),
    h("span", changed > 0 ? "changed-count" : "muted", amount),
    h("span", "muted", mainCause(column)),
  );
  const details = h("details", { class: "column-details", open }, summary);
  const draw = () => {
    if (!details.open || details.childElementCount > 1) return;
    const delta = own(diff.profile?.inner.by_column, name);
    const link = changed > 0 && button("Show the rows", () => showRows({ column: name }), "link");
    /** @param {string} cause */
    const examples = (cause) =>
      rowsOf(diff).hasAny({ column: name, cause }) &&
      button("Examples", () => showRows({ column: name, cause }), "link");
    details.append(
      h(
        "div",
        "",
        h("div", "findings", findings(column, examples)),
        delta && profile(delta, holdsTimes(diff, name)),
        link,
      ),
    );
  };
  details.addEventListener("toggle", draw);
  draw();
  return details;
}

/**
 * @param {ColumnResult} column
 * @param {(cause: string) => HTMLElement | false} linkToExamples
 */
function findings(column, linkToExamples) {
  const unexplained = column.changed - column.causes.reduce((sum, cause) => sum + cause.cells, 0);
  const causes = column.causes.map(({ cause, cells, message, flag, hint, partial }) =>
    tally(cells, false, [
      message,
      " ",
      linkToExamples(cause),
      (hint ?? flag) &&
        h(
          "span",
          "advice",
          partial ? "only in some rows; on those, try " : "try ",
          // A suite's hint has a line for each key, whereas a line break in a flag is part of a name.
          ...(hint && hint !== flag ? hint.split("\n") : [flag]).flatMap((line, i) => [
            i > 0 && " and ",
            h("code", "", line),
          ]),
        ),
    ]),
  );
  if (unexplained > 0) causes.push(tally(unexplained, false, h("span", "muted", "no known cause")));
  const changes = column.commonest_changes.map((change) => {
    const { left, right } = changedTexts(change.left, change.right, 48);
    return tally(change.cells, change.estimated, [left, h("span", "muted", " → "), right]);
  });
  const paths = column.paths.map(({ path, cells, estimated }) => tally(cells, estimated, valueText(path)));
  const absorbed = [
    column.tolerated > 0 && tally(column.tolerated, false, ["by ", h("code", "", column.relaxed_by)]),
    column.respelled > 0 && tally(column.respelled, false, "only written differently"),
  ].filter((item) => item !== false);
  /** @type {[string, HTMLElement[]][]} */
  const lists = [
    ["Causes", causes],
    ["Commonest changes", changes],
    ["Where in the value", paths],
    ["Counted as equal", absorbed],
  ];
  return lists.map(([title, items]) => items.length > 0 && h("div", "", h("h3", "", title), h("ul", "tallies", items)));
}

/**
 * @param {number} cells
 * @param {boolean} estimated
 * @param {Children} what
 */
function tally(cells, estimated, what) {
  const title = `${estimated ? "about " : ""}${counted(cells, "cell")}`;
  return h(
    "li",
    "",
    h("span", { class: "number", title }, `${estimated ? "~" : ""}${count(cells)}`),
    h("span", "", what),
  );
}
