import { changedSpans, continues } from "./changed_characters.js";
import { HIDDEN, nameOfCharacter } from "./characters.js";
import { h } from "./dom.js";
import { counted } from "./format.js";

/** @import { Span } from "./changed_characters.js" */
/** @import { Value } from "./types.js" */

const NOTABLE = new RegExp(`( +)|${HIDDEN.source}`, "gu");

/**
 * Draws a cell's value so that NULL, empty text, padding and hidden characters can all be told apart.
 * @param {Value} value
 * @param {{spans?: Span[], from?: number, room?: number, tag?: "mark" | "del"}} [options] What to mark, and the stretch to show.
 */
export function valueText(value, { spans = [], from = 0, room = Infinity, tag = "mark" } = {}) {
  if (value === null) return h("span", "token null", "NULL");
  if (value === "") return h("span", "token empty", "empty");
  let to = Math.min(value.length, from + room);
  if (continues(value, to)) to++;
  const element = h("span", "value", from > 0 && h("span", "cut", "…"));
  let position = from;
  for (const span of spans) {
    if (span.end < position || span.start > to) continue;
    const [start, end] = [Math.max(span.start, position), Math.min(span.end, to)];
    element.append(...pieces(value, position, start), h(tag, "", pieces(value, start, end)));
    position = end;
  }
  element.append(...pieces(value, position, to));
  if (to < value.length) element.append(h("span", "cut", "…"));
  return element;
}

/**
 * Draws the two values of a changed cell, and marks the characters that each has of its own. If they do not fit the
 * room, both start shortly before the first change.
 * @param {Value} left
 * @param {Value} right
 */
export function changedTexts(left, right, room = Infinity) {
  if (left === null || right === null) return { left: valueText(left, { room }), right: valueText(right, { room }) };
  const spans = changedSpans(left, right);
  const first = spans[0]?.start ?? 0;
  const fits = Math.max(left.length, right.length) <= room || first < room * 0.7;
  let from = fits ? 0 : first - Math.floor(room / 3);
  if (from > 0 && continues(right, from)) from--;
  const lost = changedSpans(right, left).filter(({ start, end }) => start < end);
  return {
    left: valueText(left, { spans: lost, from, room, tag: "del" }),
    right: valueText(right, { spans, from, room }),
  };
}

/**
 * Draws a column's name, with any padding made visible.
 * @param {string} name
 */
export function columnName(name) {
  return name === "" ? h("span", "token empty", "unnamed") : h("span", "name", pieces(name, 0, name.length));
}

export function missing() {
  return h("span", "token missing", "missing");
}

/**
 * @param {string} text
 * @param {number} start
 * @param {number} end
 */
function pieces(text, start, end) {
  /** @type {(Node | string)[]} */
  const parts = [];
  let position = start;
  for (const match of text.slice(start, end).matchAll(NOTABLE)) {
    const [found, spaces] = match;
    const index = start + match.index;
    const isBetweenWords = spaces === " " && /^[^ ] [^ ]$/s.test(text.slice(Math.max(0, index - 1), index + 2));
    if (isBetweenWords) continue;
    parts.push(
      text.slice(position, index),
      spaces
        ? h("span", { class: "spaces", role: "img", "aria-label": counted(spaces.length, "space") }, spaces)
        : h("span", "control", nameOfCharacter(found)),
    );
    position = index + found.length;
  }
  return [...parts, text.slice(position, end)].filter(Boolean);
}
