import { h } from "./dom.js";

/** @import { Children } from "./dom.js" */
/** @import { Diff } from "./types.js" */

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
