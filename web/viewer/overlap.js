import { h } from "./dom.js";
import { STATUSES, acceptedRows, pairsRows } from "./fields.js";
import { count, counted, percent } from "./format.js";
import { bar, button, card } from "./parts.js";

/** @import { ShowRows } from "./row_filter.js" */
/** @import { Diff, Status } from "./types.js" */

const MEANINGS = {
  removed: "only in the left",
  equal: "the same in both",
  changed: "in both, with other values",
  added: "only in the right",
};

/**
 * Draws each side as a bar, aligned so that the rows that both sides have lie one above the other.
 * @param {Diff} diff
 * @param {ShowRows} showRows
 */
export function overlap(diff, showRows) {
  const { rows } = diff;
  const total = rows.equal + rows.changed + rows.removed + rows.added;
  /** @type {(Status | "equal")[]} */
  const order = ["removed", "equal", "changed", "added"];
  /** @type {(title: string, size: number, lacks: Status) => HTMLElement[]} */
  const side = (title, size, lacks) => [
    h("span", "", h("strong", "", title), " ", h("span", "muted", counted(size, "row"))),
    bar(order.map((part) => [part === lacks ? "void" : part, rows[part]])),
  ];
  const legend = order
    .filter((part) => part !== "changed" || pairsRows(diff))
    .map((part) => {
      const status = STATUSES.find((other) => other === part);
      const accepted = status ? acceptedRows(diff, status) : 0;
      const isListed = status && rows[status] > accepted && diff.flagged_statuses.includes(status);
      const label = `${count(rows[part])} ${part}`;
      const unflagged = status && rows[status] > accepted && !isListed ? ", not flagged" : "";
      return h(
        "li",
        part,
        isListed ? button(label, () => showRows({ status }), "link") : h("strong", "", label),
        h("span", "muted", `${total > 0 ? `${percent(rows[part], total)} · ` : ""}${MEANINGS[part]}${unflagged}`),
        accepted > 0 && h("span", "muted", `${count(accepted)} of them accepted`),
      );
    });
  return card(
    { title: "Row overlap", aside: rows.ignored > 0 && `${counted(rows.ignored, "repeated row")} ignored` },
    h("div", "overlap", side("Left", diff.left.rows, "added"), side("Right", diff.right.rows, "removed")),
    h("ul", "legend", legend),
  );
}
