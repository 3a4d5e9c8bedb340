import { fill, h, uniqueId } from "./dom.js";

/** @typedef {{id: string, label: string, short?: string, note?: string, draw: () => HTMLElement}} Tab */

/**
 * Builds tabs whose panels are drawn when first shown, and then kept as they are.
 * @param {Tab[]} list
 * @param {(id: string) => void} onSelect
 */
export function tabs(list, onSelect) {
  const panels = list.map(() => h("div", { role: "tabpanel", id: uniqueId(), hidden: true }));
  const buttons = list.map((tab, index) => {
    const attributes = { type: "button", role: "tab", id: uniqueId(), "aria-controls": panels[index].id };
    panels[index].setAttribute("aria-labelledby", attributes.id);
    const short = tab.short && h("span", { class: "narrow-only", "aria-hidden": "true" }, tab.short);
    const label = [h("span", short ? "wide-only" : "", tab.label), short];
    const note = tab.note && h("span", "count", tab.note);
    return h("button", { ...attributes, onclick: () => select(tab.id) }, label, note);
  });
  let current = 0;

  /**
   * @param {string | undefined} id An unknown id selects the first tab.
   * @param {HTMLElement} [content] Takes the place of what the panel holds.
   */
  function show(id, content) {
    current = Math.max(
      0,
      list.findIndex((tab) => tab.id === id),
    );
    buttons.forEach((tab, index) => {
      tab.setAttribute("aria-selected", String(index === current));
      tab.tabIndex = index === current ? 0 : -1;
      panels[index].hidden = index !== current;
    });
    if (content || !panels[current].firstChild) fill(panels[current], content ?? list[current].draw());
  }

  /**
   * @param {string} id
   * @param {HTMLElement} [content]
   */
  function select(id, content) {
    show(id, content);
    buttons[current].focus();
    onSelect(id);
  }

  const strip = h("div", { role: "tablist", class: "tabs", "aria-label": "Views" }, buttons);
  strip.addEventListener("keydown", (event) => {
    const target = { ArrowLeft: current - 1, ArrowRight: current + 1, Home: 0, End: -1 }[event.key];
    if (target === undefined || event.altKey) return;
    event.preventDefault();
    select(list[(target + list.length) % list.length].id);
  });
  return { element: h("div", "tabbed", strip, panels), show, select };
}
