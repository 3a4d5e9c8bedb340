import { h } from "../viewer/dom.js";
import { count } from "../viewer/format.js";

/** @import { Paged } from "./types.js" */

/**
 * Returns links to the previous and next pages, or null if there is only one page.
 * @param {Paged<unknown>} paged
 * @param {URLSearchParams} query
 */
export function pager({ page, pages, total }, query) {
  if (pages <= 1) return null;
  /** @type {(label: string, target: number) => HTMLElement} */
  const link = (label, target) => {
    const search = new URLSearchParams({ ...Object.fromEntries(query), page: String(target) });
    return h("a", { class: "button", href: `${location.hash.split("?")[0] || "#/"}?${search}` }, label);
  };
  return h(
    "nav",
    { class: "actions", "aria-label": "Pages of the list" },
    page > 1 && link("Previous", page - 1),
    page < pages && link("Next", page + 1),
    h("span", "muted", `Page ${count(page)} of ${count(pages)}; ${count(total)} in all`),
  );
}
