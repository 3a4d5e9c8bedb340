import { h } from "../viewer/dom.js";
import { cell, table } from "../viewer/parts.js";

/**
 * Shows a check's definition as a table, under the keys of a suite file.
 * @param {Record<string, unknown>} definition
 */
export function definitionTable(definition) {
  const rows = Object.entries(definition).map(([key, value]) =>
    h("tr", "", h("th", { scope: "row", class: "type" }, key), cell(h("span", "value", inOneLine(value)))),
  );
  return table("Definition", ["Key", "Value"], rows, "definition");
}

/**
 * @param {unknown} value
 * @returns {string}
 */
function inOneLine(value) {
  if (Array.isArray(value)) return `[${value.map(inOneLine).join(", ")}]`;
  if (value === null || typeof value !== "object") return String(value);
  return `{${Object.entries(value)
    .map(([key, member]) => `${key}: ${inOneLine(member)}`)
    .join(", ")}}`;
}
