import { downloadLines } from "../viewer/accepted_lines.js";
import { acceptedTable } from "../viewer/accepted_table.js";
import { openDialog } from "../viewer/dialog.js";
import { h } from "../viewer/dom.js";
import { counted } from "../viewer/format.js";
import { inKeyOrder } from "../viewer/key_order.js";
import { button, card } from "../viewer/parts.js";
import { api, getAll } from "./api.js";
import { pager } from "./pager.js";

/** @import { AcceptedRow, Check, Paged, Visit } from "./types.js" */

/**
 * Lists the rows that a check lets pass.
 * @param {Check} check
 * @param {Paged<AcceptedRow>} accepted
 * @param {Visit} visit
 */
export function acceptedCard(check, accepted, visit) {
  const entries = accepted.items.map(({ id, result, row }) => {
    const remove = async () => {
      await api("DELETE", `/accepted-rows/${id}`);
      await visit.refresh();
    };
    return { line: row, note: result !== check.name && result, remove: () => visit.act(remove) };
  });
  const aside = [
    counted(accepted.total, "row"),
    button("Download as file", () => visit.act(() => downloadAccepted(check))),
  ];
  const pages = pager(accepted, visit.query);
  return card(
    { title: "Accepted rows", aside },
    acceptedTable("Accepted rows", entries),
    pages && h("footer", "", pages),
  );
}

/**
 * A file serves one pair of tables, so a check of several asks which one is meant.
 * @param {Check} check
 */
async function downloadAccepted(check) {
  /** @type {AcceptedRow[]} */
  const all = await getAll(`/quality-checks/${check.id}/accepted-rows`);
  const results = [...new Set(all.map(({ result }) => result))].sort();
  /** @param {string} name */
  const linesOf = (name) => inKeyOrder(all.filter(({ result }) => result === name).map(({ row }) => row));
  if (results.length <= 1) return downloadLines(linesOf(results[0]));
  const links = results.map((name) => button(name, () => downloadLines(linesOf(name), `${name}.jsonl`), "link"));
  openDialog("Download the rows of which result?", h("div", "dialog-form", links)).classList.add("small");
}
