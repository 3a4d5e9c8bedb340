// The small pieces that every page is made of.
import { fill, h, uniqueId } from "./dom.js";

/** @import { Attributes, Children } from "./dom.js" */

/**
 * @param {string} text
 * @param {string} [tone] A class that parts.css gives a colour.
 */
export function badge(text, tone = text.toLowerCase()) {
  return h("span", `badge ${tone}`, text);
}

/**
 * @param {Children} label
 * @param {() => unknown} onclick
 */
export function button(label, onclick, className = "button") {
  return h("button", { type: "button", class: className, onclick }, label);
}

/**
 * @param {Children} label
 * @param {boolean} checked
 * @param {(checked: boolean) => unknown} onChange
 */
export function checkbox(label, checked, onChange) {
  const input = h("input", { type: "checkbox", checked });
  input.addEventListener("change", () => onChange(input.checked));
  return h("label", "checkbox", input, label);
}

/**
 * @param {string} label
 * @param {(lowerCaseText: string) => unknown} onInput It gets the text without the spaces that pasting brings along.
 */
export function searchBox(label, onInput, value = "") {
  const input = h("input", { type: "search", value, placeholder: label, "aria-label": label, spellcheck: "false" });
  input.addEventListener("input", () => onInput(input.value.trim().toLowerCase()));
  // Within a form, Enter would submit it.
  input.addEventListener("keydown", (event) => event.key === "Enter" && event.preventDefault());
  return input;
}

/**
 * @param {{title: Children, aside?: Children}} heading
 * @param {Children[]} children
 */
export function card({ title, aside }, ...children) {
  const id = uniqueId();
  const header = h("header", "", h("h2", { id }, title), aside && h("div", "aside", aside));
  return h("section", { class: "card", "aria-labelledby": id }, header, ...children);
}

/**
 * Builds a table that scrolls within its frame.
 * @param {string} label
 * @param {Children[]} headings A heading that starts with "#" marks a column of numbers.
 * @param {HTMLElement[]} rows
 */
export function table(label, headings, rows, className = "") {
  const cells = headings.map((heading) =>
    typeof heading === "string" && heading.startsWith("#")
      ? h("th", { scope: "col", class: "number" }, heading.slice(1))
      : h("th", { scope: "col" }, heading),
  );
  const element = h("table", { "aria-label": label }, h("thead", "", h("tr", "", cells)), h("tbody", "", rows));
  return h("div", `table-frame ${className}`, element);
}

/**
 * @param {Children} content
 * @param {Attributes | string} [attributes]
 */
export function cell(content, attributes = "") {
  return h("td", attributes, content);
}

/**
 * Builds a list of terms and their values. Terms without a value are left out.
 * @param {[string, Children][]} entries
 */
export function facts(entries, className = "") {
  const present = entries.filter(([, value]) => value);
  return h(
    "dl",
    `facts ${className}`,
    ...present.map(([term, value]) => h("div", "", h("dt", "", term), h("dd", "", value))),
  );
}

/**
 * Draws a stacked bar. Every part that is not empty is wide enough to see.
 * @param {[tone: string, size: number][]} parts
 */
export function bar(parts) {
  const total = parts.reduce((sum, [, size]) => sum + size, 0);
  const segments = parts
    .filter(([, size]) => size > 0)
    .map(([tone, size]) => {
      const segment = h("span", tone);
      segment.style.flexGrow = String((1000 * size) / total);
      return segment;
    });
  return h("span", { class: "bar", "aria-hidden": "true" }, segments);
}

/**
 * Returns a paragraph for each line of a message.
 * @param {string} text
 */
export function lines(text) {
  return text.split("\n").map((line) => h("p", line.startsWith("  ") ? "quoted" : "", line));
}

/** @param {string} text */
export function message(text, tone = "") {
  return h("div", `message ${tone}`, lines(text));
}

/** @param {Children[]} children */
export function warning(...children) {
  return h("p", "warning", h("strong", "", "Warning"), " ", ...children);
}

/** @param {string[]} sentences */
export function sentenceList(sentences) {
  return h("ul", "sentences", ...sentences.map((sentence) => h("li", "", sentence)));
}

/** @param {Children[]} children */
export function nothing(...children) {
  return h("p", "nothing", ...children);
}

/**
 * Shows the first items, and more of them on request.
 * @template Item
 * @param {Item[]} items
 * @param {number} first
 * @param {(shown: Item[]) => Children} draw
 */
export function firstOf(items, first, draw) {
  const element = h("div", { tabindex: -1 });
  /** @param {number} limit */
  const show = (limit) => {
    const more = () => {
      show(limit + 200);
      element.focus({ preventScroll: true });
    };
    const rest = items.length - limit;
    fill(element, draw(items.slice(0, limit)), rest > 0 && button(`Show ${Math.min(rest, 200)} more`, more, "more"));
  };
  show(first);
  return element;
}
