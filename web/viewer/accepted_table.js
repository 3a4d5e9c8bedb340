import { h } from "./dom.js";
import { own } from "./fields.js";
import { count, today } from "./format.js";
import { badge, cell, table } from "./parts.js";
import { changedTexts, columnName, valueText } from "./value.js";

/** @import { Children } from "./dom.js" */
/** @import { AcceptedLine, Row } from "./types.js" */

const MOST_CELLS = 6;
const ROOM = 40;

/**
 * Lists accepted rows with their reasons.
 * @param {string} label
 * @param {{line: AcceptedLine, note?: Children, remove?: () => unknown}[]} entries
 */
export function acceptedTable(label, entries) {
  const isRemovable = entries.some(({ remove }) => remove);
  const rows = entries.map(({ line, note, remove }) => {
    // The second click of a double click would land on the row that has moved up.
    /** @param {Event} event */
    const onclick = (event) => event instanceof MouseEvent && event.detail <= 1 && remove?.();
    return h(
      "tr",
      "",
      cell(badge(line.status)),
      h("th", { scope: "row" }, identifier(line), h("div", "cells", values(line)), note && h("p", "muted", note)),
      cell(reasonText(line.reason), "reason"),
      cell(expiry(line.expires), { class: "unbroken", "data-label": line.expires && "Expires" }),
      isRemovable && cell(h("button", { type: "button", class: "button", onclick }, "Remove")),
    );
  });
  const headings = ["Status", "Row", "Reason", "Expires", ...(isRemovable ? ["Actions"] : [])];
  return table(label, headings, rows, "list accepted-rows");
}

/** @param {string | null | undefined} reason */
export function reasonText(reason) {
  return reason ? h("bdi", "", reason) : h("span", "muted", "no reason given");
}

/** @param {string | null | undefined} date */
function expiry(date) {
  return date && [date, date < today() && [" ", badge("expired", "error")]].flat();
}

/** @param {AcceptedLine} line */
function identifier({ key, row }) {
  const parts = namedValues(row === undefined ? (key ?? {}) : { row: String(row) });
  return parts.length > 0 && h("div", "cells identifier", parts);
}

/** @param {Row} row */
function namedValues(row) {
  return firstCells(row, (name) => valueText(row[name], { room: ROOM }));
}

/** @param {AcceptedLine} line */
function values({ left, right }) {
  if (!left || !right) return namedValues(left ?? right ?? {});
  return firstCells(left, (name) => {
    const texts = changedTexts(left[name], own(right, name) ?? null, ROOM);
    return [texts.left, h("span", "muted", " → "), texts.right];
  });
}

/**
 * @param {Row} row
 * @param {(name: string) => Children} draw
 */
function firstCells(row, draw) {
  const names = Object.keys(row);
  const cells = names.slice(0, MOST_CELLS).map((name) => h("span", "", columnName(name), " ", draw(name)));
  if (names.length > MOST_CELLS) cells.push(h("span", "muted", `and ${count(names.length - MOST_CELLS)} more`));
  return cells;
}
