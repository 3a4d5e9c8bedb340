import { h } from "./dom.js";

/** @import { Layout, Slot } from "./grid_layout.js" */

/** One row of the grid, or of its heading. It holds the leading cells, and the fields that are in view. */
export class GridLine {
  /** @type {Map<Slot, HTMLElement[]>} */
  #fields = new Map();
  #leading;
  #layout;
  #cellsOf;
  #role;

  /**
   * @param {Layout} layout
   * @param {number} rowIndex The row's number, which counts from 1 and includes the headings.
   * @param {"gridcell" | "columnheader"} role
   * @param {(slot: Slot) => HTMLElement[]} cellsOf Returns a cell for each column, or one for them all.
   */
  constructor(layout, rowIndex, role, cellsOf) {
    this.#layout = layout;
    this.#cellsOf = cellsOf;
    this.#role = role;
    this.#leading = layout.leading.flatMap((slot) => this.#draw(slot));
    this.element = h("div", { role: "row", "aria-rowindex": rowIndex }, this.#leading);
  }

  /**
   * Shows these slots. Cells that stay in view are kept, so that scrolling sideways draws only the new ones.
   * @param {Slot[]} slots
   */
  show(slots) {
    for (const [slot, cells] of this.#fields) {
      if (slots.includes(slot)) continue;
      for (const cell of cells) cell.remove();
      this.#fields.delete(slot);
    }
    let previous = this.#leading[this.#leading.length - 1];
    for (const slot of slots) {
      let cells = this.#fields.get(slot);
      if (!cells) {
        cells = this.#draw(slot);
        this.#fields.set(slot, cells);
        previous.after(...cells);
      }
      previous = cells[cells.length - 1];
    }
    // The line is no wider than its cells, because a browser paints one that runs far out of view anew for every frame.
    const skipped = slots.length > 0 ? slots[0].left - this.#layout.fields[0].left : 0;
    this.element.style.left = `${skipped}px`;
    this.element.style.width = `${[...this.#layout.leading, ...slots].reduce((sum, { width }) => sum + width, 0)}px`;
  }

  /** @param {Slot} slot */
  #draw(slot) {
    const { pinned, columns } = this.#layout;
    const cells = this.#cellsOf(slot);
    const isSpanning = cells.length < slot.widths.length;
    cells.forEach((cell, index) => {
      cell.setAttribute("role", cell.firstChild ? this.#role : "gridcell");
      cell.setAttribute("aria-colindex", String(slot.column + index + 1));
      if (isSpanning) cell.setAttribute("aria-colspan", String(slot.widths.length));
      cell.style.width = `${isSpanning ? slot.width : slot.widths[index]}px`;
      if (mayOverflow(cell.textContent, slot.group.widths[index])) cell.classList.add("clipped");
      if (pinned.includes(slot)) {
        cell.classList.add("pinned");
        cell.style.left = `${columns[slot.column + index].left - pinned[0].left}px`;
      }
    });
    cells[cells.length - 1].classList.add("last");
    return cells;
  }
}

/**
 * Returns whether the text may need clipping. Clipping every cell would double the time that a frame takes to paint.
 * @param {string} text
 * @param {number} characters
 */
function mayOverflow(text, characters) {
  return text.length > characters || /[^ -~]|U\+|\\/.test(text);
}
