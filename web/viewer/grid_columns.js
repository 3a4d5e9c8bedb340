// What the grid of value differences shows: its headings, widths and cells.
import { widthOf } from "./characters.js";
import { h } from "./dom.js";
import { SIDE_TITLES, identifiersOf, pairsRows, valueIn } from "./fields.js";
import { badge } from "./parts.js";
import { changedTexts, columnName, missing, valueText } from "./value.js";

/** @import { Field } from "./fields.js" */
/** @import { Diff, Sample, SideName, Value } from "./types.js" */

/**
 * A group of adjacent grid columns under one heading.
 * @typedef {object} Group
 * @property {() => HTMLElement} heading
 * @property {(() => HTMLElement)[]} subheadings Empty if the heading stands over one plain column.
 * @property {number[]} widths The width of each column, in characters.
 * @property {(sample: Sample) => HTMLElement[]} cells
 */

const MOST_CHARACTERS = 44;
// Widths are measured on about this many cells, spread over all rows.
const CELLS_TO_MEASURE = 200_000;

/**
 * @param {Sample[]} samples
 * @param {(sample: Sample) => Value | undefined} read
 * @param {number} least
 */
function widest(samples, read, least) {
  let width = least;
  for (const sample of samples) {
    const value = read(sample);
    width = Math.max(width, value ? widthOf(value.slice(0, MOST_CHARACTERS)) : value === undefined ? 7 : 6);
  }
  return Math.min(width, MOST_CHARACTERS);
}

/**
 * Returns the groups that come before the fields: Row Status and, if rows are paired, Row Identifier.
 * @param {Diff} diff
 * @param {boolean} isTickable Whether a box to tick stands before the status.
 * @returns {Group[]}
 */
export function leadingGroups(diff, isTickable) {
  const status = {
    heading: () => h("div", "", "Row Status"),
    subheadings: [],
    widths: [isTickable ? 14 : 12],
    cells: (/** @type {Sample} */ sample) => [h("div", isTickable ? "tickable" : "", badge(sample.status))],
  };
  const identifiers = identifiersOf(diff);
  if (identifiers.length === 0) return [status];
  const least = Math.ceil(16 / identifiers.length);
  const identifier = {
    heading: () => h("div", "", "Row Identifier"),
    subheadings: identifiers.map(
      ({ name }) =>
        () =>
          h("div", { title: name }, columnName(name)),
    ),
    widths: identifiers.map(({ name, read }) => widest(diff.samples, read, Math.max(least, widthOf(name)))),
    cells: (/** @type {Sample} */ sample) =>
      identifiers.map(({ read }) => h("div", "", valueText(read(sample), { room: MOST_CHARACTERS }))),
  };
  return [status, identifier];
}

/**
 * @param {Diff} diff
 * @param {Field[]} fields
 * @returns {Map<Field, Group>}
 */
export function fieldGroups(diff, fields) {
  const step = Math.ceil((diff.samples.length * fields.length) / CELLS_TO_MEASURE);
  const measured = diff.samples.filter((_, index) => index % step === 0);
  return new Map(fields.map((field) => [field, fieldGroup(field, pairsRows(diff), measured)]));
}

/**
 * @param {Field} field
 * @param {boolean} isPaired
 * @param {Sample[]} measured
 * @returns {Group}
 */
function fieldGroup(field, isPaired, measured) {
  const { name, isPassthrough } = field;
  const sides = isPaired ? field.sides : [undefined];
  const least = Math.ceil((widthOf(name) + (isPassthrough ? 12 : 0)) / sides.length);
  const width = Math.max(...sides.map((side) => widest(measured, (sample) => valueIn(sample, name, side), least)));
  const align = field.isNumber ? "number" : "";
  const tag = () => isPassthrough && h("span", "tag", "passthrough");
  return {
    heading: () => h("div", { title: name, class: isPaired ? "" : align }, columnName(name), tag()),
    subheadings: isPaired ? field.sides.map((side) => () => h("div", align, SIDE_TITLES[side])) : [],
    widths: sides.map(() => width),
    cells: (sample) => fieldCells(sample, field, sides, { tag: "div", room: MOST_CHARACTERS - 2, align }),
  };
}

/**
 * Returns the cells for one field of one row. Only the right cell of a changed field is highlighted.
 * @param {Sample} sample
 * @param {Field} field
 * @param {(SideName | undefined)[]} sides
 * @param {{tag: "div" | "td", room: number, align: string}} look
 */
export function fieldCells(sample, { name }, sides, { tag, room, align }) {
  if (sample.changed.includes(name)) {
    const [before, after] = [valueIn(sample, name, "left") ?? null, valueIn(sample, name, "right") ?? null];
    const { left, right } = changedTexts(before, after, room);
    return [h(tag, align, left), h(tag, { class: `${align} differs`, "aria-description": "changed" }, right)];
  }
  const quiet = sample.status === "changed" ? "same" : "";
  return sides.map((side) => {
    const value = valueIn(sample, name, side);
    if (value !== undefined) return h(tag, `${align} ${quiet}`, valueText(value, { room }));
    return side && sample[side] ? h(tag) : h(tag, `${align} absent`, missing());
  });
}
