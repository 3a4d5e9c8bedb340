import { h } from "./dom.js";

/** @import { Children } from "./dom.js" */
/** @import { CheckedTable, Diff, Result } from "./types.js" */

/**
 * Builds the heading at the top of a page.
 * @param {{title: Children, badge?: Children, detail?: Children, actions?: Children, back?: [string, string]}} parts
 *   `back` is the label and the address of the page above this one.
 */
export function heading({ title, badge, detail, actions, back }) {
  return h(
    "div",
    "heading",
    h(
      "div",
      "",
      back && h("a", { href: back[1], class: "back" }, back[0]),
      h("div", "title", badge, h("h1", { tabindex: -1 }, title)),
      detail && h("p", "muted", detail),
    ),
    actions && h("div", "actions", actions),
  );
}

/**
 * Shows the names of the two tables that a diff compared.
 * @param {Diff} diff
 */
export function leftAndRight({ left, right }) {
  return [h("bdi", "", left.name), h("span", "muted", " → "), h("bdi", "", right.name)];
}

/** @param {CheckedTable} table */
export function tableInSource({ title, datasource }) {
  return [h("bdi", "", title), " in ", h("bdi", "", datasource)];
}

/**
 * Names the tables of a result, to follow other details. A result that an older release stored has only locations.
 * @param {Result} result
 */
export function tablesDetail({ tables = [], diff }) {
  if (tables.length === 0) return diff ? [" · ", ...leftAndRight(diff)] : [];
  return tables.flatMap((table, index) => [index === 0 ? " · " : " → ", ...tableInSource(table)]);
}
