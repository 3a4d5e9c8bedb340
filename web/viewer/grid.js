import { h, uniqueId } from "./dom.js";
import { ROW_HEIGHT, layOut } from "./grid_layout.js";
import { GridLine } from "./grid_line.js";

/** @import { Group } from "./grid_columns.js" */
/** @import { Slot } from "./grid_layout.js" */
/** @import { SignOff } from "./sign_off.js" */
/** @import { Sample } from "./types.js" */

// This much is drawn beyond each edge, because the browser scrolls before it sends the scroll event.
const SPARE_ROWS = 6;
const SPARE_PIXELS = 80;
// Rows and fields are added and removed in steps, so that most frames of a slow scroll draw nothing.
const ROWS_AT_ONCE = 6;
const PIXELS_AT_ONCE = 240;

/**
 * A grid of sample rows that draws only the rows and the fields in view. The arrow keys move a cursor over its cells.
 * Space or a click on its status ticks a row, and with Shift all rows since the one that was ticked last.
 */
export class Grid {
  #head = h("div", { class: "grid-head", role: "rowgroup" });
  #body = h("div", { class: "grid-body", role: "rowgroup" });
  #ruler = h("span", { class: "ruler", "aria-hidden": "true" }, "0".repeat(20));
  element = h(
    "div",
    { class: "grid", role: "grid", tabindex: 0, "aria-label": "Differing rows", "aria-readonly": "true" },
    [this.#ruler, this.#head, this.#body],
  );
  #leading;
  /** @type {Group[]} */
  #fields = [];
  /** @type {Sample[]} */
  #samples = [];
  #layout = layOut([], [], { room: 0, character: 0 });
  /** @type {GridLine[]} */
  #headings = [];
  /** @type {Map<number, GridLine>} */
  #lines = new Map();
  /** @type {Slot[] | null} */
  #inView = null;
  #cursor = { row: 0, column: 0 };
  #cursorId = uniqueId();
  #lastTicked = 0;
  #open;
  #signOff;

  /**
   * @param {Group[]} leading
   * @param {(sample: Sample) => void} open
   * @param {SignOff} [signOff] Without it, rows cannot be ticked.
   */
  constructor(leading, open, signOff) {
    this.#leading = leading;
    this.#open = open;
    this.#signOff = signOff;
    if (signOff) this.element.ariaMultiSelectable = "true";
    this.element.addEventListener("scroll", () => this.#draw(), { passive: true });
    this.element.addEventListener("keydown", (event) => this.#onKey(event));
    this.#body.addEventListener("click", (event) => this.#onClick(event));
    new ResizeObserver(() => this.#reset()).observe(this.element);
  }

  /**
   * @param {Sample[]} samples
   * @param {Group[]} fields
   */
  show(samples, fields) {
    if (fields[0] !== this.#fields[0]) this.element.scrollLeft = 0;
    [this.#samples, this.#fields, this.#cursor] = [samples, fields, { row: 0, column: 0 }];
    this.#lastTicked = 0;
    this.#body.style.height = `${samples.length * ROW_HEIGHT}px`;
    this.element.scrollTop = 0;
    this.#reset();
  }

  showTicks() {
    for (const [row, line] of this.#lines) this.#showTick(line, this.#samples[row]);
  }

  /**
   * @param {GridLine} line
   * @param {Sample} sample
   */
  #showTick({ element }, sample) {
    if (!this.#signOff) return;
    element.ariaSelected = String(this.#signOff.ticked.has(sample));
    const note = this.#signOff.noteOn(sample);
    if (note) element.setAttribute("aria-description", note);
    else element.removeAttribute("aria-description");
  }

  /**
   * @param {number} row
   * @param {boolean} isRange
   */
  #tick(row, isRange) {
    const from = isRange ? this.#lastTicked : row;
    const samples = this.#samples.slice(Math.min(from, row), Math.max(from, row) + 1);
    this.#lastTicked = row;
    this.#signOff?.tick(samples, !this.#signOff.ticked.has(this.#samples[row]));
  }

  #reset() {
    const room = this.element.clientWidth;
    if (room === 0) return;
    const character = this.#ruler.getBoundingClientRect().width / 20;
    const layout = (this.#layout = layOut(this.#leading, this.#fields, { room, character }));
    this.#headings = [new GridLine(layout, 1, "columnheader", ({ group }) => [group.heading()])];
    if (this.#leading.some((group) => group.subheadings.length > 0)) {
      /** @param {Slot} slot */
      const cellsOf = ({ group }) =>
        group.subheadings.length > 0 ? group.subheadings.map((draw) => draw()) : [h("div")];
      this.#headings.push(new GridLine(layout, 2, "columnheader", cellsOf));
    }
    this.element.setAttribute("aria-rowcount", String(this.#samples.length + this.#headings.length));
    this.element.setAttribute("aria-colcount", String(layout.columns.length));
    this.#head.style.width = this.#body.style.width = `${layout.width}px`;
    this.#head.replaceChildren(...this.#headings.map((line) => line.element));
    this.#body.replaceChildren();
    this.#lines.clear();
    this.#inView = null;
    this.#draw();
  }

  #draw() {
    const { scrollTop, scrollLeft, clientHeight, clientWidth } = this.element;
    const top = Math.floor(scrollTop / ROW_HEIGHT / ROWS_AT_ONCE) * ROWS_AT_ONCE;
    const first = Math.max(0, top - SPARE_ROWS);
    const end = Math.min(this.#samples.length, top + Math.ceil(clientHeight / ROW_HEIGHT) + ROWS_AT_ONCE + SPARE_ROWS);
    for (const [row, line] of this.#lines) {
      if (row >= first && row < end) continue;
      line.element.remove();
      this.#lines.delete(row);
    }
    const start = Math.floor(scrollLeft / PIXELS_AT_ONCE) * PIXELS_AT_ONCE;
    const slots = this.#layout.fields.filter(
      ({ left, width }) => left + width > start && left < start + clientWidth + PIXELS_AT_ONCE + SPARE_PIXELS,
    );
    if (!this.#inView || slots[0] !== this.#inView[0] || slots.length !== this.#inView.length) {
      this.#inView = slots;
      for (const line of [...this.#headings, ...this.#lines.values()]) line.show(slots);
    }
    // The loop runs backwards to insert each new row before its successor, since a screen reader follows the document's
    // order.
    for (let row = end - 1; row >= first; row--) {
      if (!this.#lines.has(row))
        this.#body.insertBefore(this.#newLine(row, slots), this.#lines.get(row + 1)?.element ?? null);
    }
    this.#markCursor();
  }

  /**
   * @param {number} row
   * @param {Slot[]} slots
   */
  #newLine(row, slots) {
    const sample = this.#samples[row];
    const line = new GridLine(this.#layout, row + this.#headings.length + 1, "gridcell", ({ group }) =>
      group.cells(sample),
    );
    line.element.style.top = `${row * ROW_HEIGHT}px`;
    line.show(slots);
    this.#showTick(line, sample);
    this.#lines.set(row, line);
    return line.element;
  }

  #markCursor() {
    const { row, column } = this.#cursor;
    const cell = this.#lines.get(row)?.element.querySelector(`[aria-colindex="${column + 1}"]`);
    const marked = document.getElementById(this.element.getAttribute("aria-activedescendant") ?? "");
    if (cell === marked) return;
    marked?.removeAttribute("id");
    // Each cell gets a new id, since a screen reader speaks only when the attribute changes.
    if (cell) this.element.setAttribute("aria-activedescendant", (cell.id = `${this.#cursorId}-${row}-${column}`));
    else this.element.removeAttribute("aria-activedescendant");
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    if (this.#samples.length === 0 || event.altKey) return;
    const { row, column } = this.#cursor;
    const page = Math.max(1, Math.floor(this.element.clientHeight / ROW_HEIGHT) - 3);
    const isFar = event.ctrlKey || event.metaKey;
    const target = {
      ArrowUp: [row - 1, column],
      ArrowDown: [row + 1, column],
      ArrowLeft: [row, column - 1],
      ArrowRight: [row, column + 1],
      PageUp: [row - page, column],
      PageDown: [row + page, column],
      Home: [isFar ? 0 : row, 0],
      End: [isFar ? Infinity : row, Infinity],
    }[event.key];
    if (target) this.#moveTo(target[0], target[1]);
    else if (event.key === "Enter") this.#open(this.#samples[row]);
    else if (this.#signOff && event.key === " ") this.#tick(row, event.shiftKey);
    else if (this.#signOff && event.key === "a" && isFar) this.#signOff.tick(this.#samples, true);
    else return;
    event.preventDefault();
  }

  /** @param {MouseEvent} event */
  #onClick(event) {
    const cell = event.target instanceof Element && event.target.closest("[role=gridcell]");
    // The second click of a double click may be meant for a dialog that the first one closed.
    if (!cell || event.detail > 1) return;
    const isTick = cell.classList.contains("tickable");
    // Selecting text to copy it ends in a click too.
    if (!isTick && getSelection()?.isCollapsed === false) return;
    const row = Number(cell.parentElement?.ariaRowIndex) - this.#headings.length - 1;
    this.#cursor = { row, column: Number(cell.ariaColIndex) - 1 };
    this.#markCursor();
    if (isTick) this.#tick(row, event.shiftKey);
    else this.#open(this.#samples[row]);
  }

  /**
   * @param {number} row
   * @param {number} column
   */
  #moveTo(row, column) {
    const { element } = this;
    const { columns, pinned, pinnedWidth } = this.#layout;
    this.#cursor = { row: clamp(row, 0, this.#samples.length - 1), column: clamp(column, 0, columns.length - 1) };
    const top = this.#cursor.row * ROW_HEIGHT;
    const { slot, left, width } = columns[this.#cursor.column];
    element.scrollTop = clamp(
      element.scrollTop,
      top + ROW_HEIGHT + this.#head.offsetHeight - element.clientHeight,
      top,
    );
    if (this.#cursor.column === 0) element.scrollLeft = 0;
    else if (!pinned.includes(slot)) {
      element.scrollLeft = clamp(element.scrollLeft, left + width - element.clientWidth, left - pinnedWidth);
    }
    this.#draw();
  }
}

/**
 * @param {number} value
 * @param {number} low
 * @param {number} high
 */
function clamp(value, low, high) {
  return Math.min(Math.max(value, low), high);
}
