// The pieces that the sections of a suite's report share.
import { h, uniqueId } from "./dom.js";
import { grouped } from "./exact_numbers.js";
import { columnName } from "./value.js";

/** @import { Children } from "./dom.js" */
/** @import { Entry, Value } from "./types.js" */

/**
 * Draws a list: on screen only its start, as `firstOf` does, and on paper all of it.
 * @typedef {<Item>(items: Item[], first: number, draw: (shown: Item[]) => Children) => HTMLElement} Lister
 */

/** @type {Lister} */
export const allOf = (items, _, draw) => h("div", "", draw(items));

/**
 * @param {{title: string, aside?: Children}} heading
 * @param {Children[]} children
 */
export function section({ title, aside }, ...children) {
  const id = uniqueId();
  const header = h("header", "", h("h2", { id }, title), aside && h("div", "aside", aside));
  return h("section", { "aria-labelledby": id }, header, ...children);
}

/**
 * Builds a list with each term in the margin beside its value. Terms without a value are left out.
 * @param {[string, Children][]} entries
 */
export function particulars(entries) {
  const rows = entries
    .filter(([, value]) => value)
    .map(([term, value]) => h("div", "", h("dt", "", term), h("dd", "", value)));
  return h("dl", "particulars", rows);
}

/**
 * Puts a separator between the parts that are there.
 * @param {Children[]} parts
 */
export function joined(parts, separator = ", ") {
  return parts.filter(Boolean).flatMap((part, index) => [index > 0 && separator, part].flat());
}

/** @param {string[]} names */
export function nameList(names) {
  return joined(names.map(columnName));
}

/** @param {Entry} entry */
export function resultLink({ number, result }) {
  return h("a", { href: `#/${number}` }, h("bdi", "", result.name));
}

/** @param {Value | undefined} text */
export function figure(text) {
  return text ? grouped(text) : "";
}
