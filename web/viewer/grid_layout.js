/** @import { Group } from "./grid_columns.js" */

// These sizes must match grid.css.
export const ROW_HEIGHT = 28;
const CELL_PADDING = 19;

/**
 * A group's place in the grid, in pixels. `column` is the index of its first column.
 * @typedef {{group: Group, left: number, width: number, widths: number[], column: number}} Slot
 */

/**
 * Places the groups side by side. The fields share whatever room is left over.
 * @param {Group[]} leading
 * @param {Group[]} fields
 * @param {{room: number, character: number}} pixels
 */
export function layOut(leading, fields, { room, character }) {
  /** @param {Group} group */
  const natural = (group) => group.widths.map((width) => Math.ceil(width * character) + CELL_PADDING);
  const fieldColumns = fields.flatMap(natural);
  const spare = room - sum(leading.flatMap(natural)) - sum(fieldColumns);
  const stretch = Math.max(0, Math.min(240, spare / Math.max(1, fieldColumns.length)));
  let [left, column, stretched] = [0, 0, 0];
  // The shares are rounded so that they are whole pixels and still add up to the spare room.
  const nextShare = () => Math.round(++stretched * stretch) - Math.round((stretched - 1) * stretch);
  /** @type {Slot[]} */
  const slots = [...leading, ...fields].map((group, index) => {
    const widths = natural(group).map((width) => width + (index < leading.length ? 0 : nextShare()));
    const slot = { group, left, width: sum(widths), widths, column };
    left += slot.width;
    column += widths.length;
    return slot;
  });
  // The last leading groups stay pinned in view, as many as fit in 40% of the room.
  const leadingSlots = slots.slice(0, leading.length);
  const pinned = leadingSlots.filter(
    (_, index) => sum(leadingSlots.slice(index).map(({ width }) => width)) < room * 0.4,
  );
  return {
    leading: leadingSlots,
    fields: slots.slice(leading.length),
    pinned,
    pinnedWidth: sum(pinned.map(({ width }) => width)),
    width: left,
    columns: slots.flatMap((slot) =>
      slot.widths.map((width, index) => ({ slot, left: slot.left + sum(slot.widths.slice(0, index)), width })),
    ),
  };
}

/** @typedef {ReturnType<typeof layOut>} Layout */

/**
 * Estimates the width of the groups in pixels, for use before there is a font to measure.
 * @param {Group[]} groups
 */
export function roughWidth(groups) {
  return layOut([], groups, { room: 0, character: 7.5 }).width;
}

/** @param {number[]} numbers */
function sum(numbers) {
  return numbers.reduce((total, number) => total + number, 0);
}
