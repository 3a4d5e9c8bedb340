import { downloadCsv, samplesAsCsv } from "./csv.js";
import { fill, h } from "./dom.js";
import { STATUSES, differingRows, fieldsOf, own } from "./fields.js";
import { count, counted } from "./format.js";
import { Grid } from "./grid.js";
import { fieldGroups, leadingGroups } from "./grid_columns.js";
import { ROW_HEIGHT, roughWidth } from "./grid_layout.js";
import { button, checkbox, nothing, searchBox } from "./parts.js";
import { openRow } from "./row_dialog.js";
import { filterRows } from "./row_filter.js";

/** @import { RowFilter } from "./row_filter.js" */
/** @import { Diff, Sample, Status } from "./types.js" */

// This width is in pixels, and must match base.css.
const WIDEST_PAGE = 1560;

/**
 * @param {Diff} diff
 * @param {RowFilter} [filter]
 */
export function valuesView(diff, filter = {}) {
  if (diff.samples.length === 0) {
    return nothing(differingRows(diff.rows) === 0 ? "No row differs." : coverage(diff));
  }
  const fields = fieldsOf(diff);
  const groups = fieldGroups(diff, fields);
  const changedNames = fields.map(({ name }) => name).filter((name) => own(diff.columns, name)?.changed);
  const leading = leadingGroups(diff);
  const grid = new Grid(leading, (sample) => openRow(diff, sample));
  const summary = h("span", { role: "status" });
  const noRows = nothing("No sample row fits these filters.");
  // If the fields do not all fit, only the changed ones are shown at first, so that the changes are not out of sight.
  let changedOnly =
    changedNames.length > 0 && roughWidth([...leading, ...groups.values()]) > Math.min(window.innerWidth, WIDEST_PAGE);
  /** @type {Sample[]} */
  let rows = [];

  /** @param {RowFilter} change */
  function update(change) {
    filter = { ...filter, ...change };
    rows = filterRows(diff.samples, filter);
    const changed = new Set(changedOnly ? rows.flatMap((sample) => sample.changed) : []);
    const shown = [...groups]
      .filter(([{ name, isPassthrough }]) => changed.size === 0 || changed.has(name) || isPassthrough)
      .sort(([a], [b]) => Number(b.name === filter.column) - Number(a.name === filter.column));
    grid.show(
      rows,
      shown.map(([, group]) => group),
    );
    noRows.hidden = rows.length > 0;
    const ofFields = shown.length < fields.length ? `, ${count(shown.length)} of ${count(fields.length)} fields` : "";
    fill(summary, `${count(rows.length)} of ${counted(diff.samples.length, "sample row")}${ofFields}.`);
  }

  /** @param {boolean} checked */
  function setChangedOnly(checked) {
    changedOnly = checked;
    update({});
  }

  const toolbar = h(
    "div",
    "toolbar",
    statusChoice(diff, filter.status, (status) => update({ status })),
    changedNames.length > 0 && columnChoice(diff, changedNames, filter, update),
    searchBox("Search values", (search) => update({ search })),
    changedNames.length > 0 && checkbox("Changed columns only", changedOnly, setChangedOnly),
    button("Download CSV", () => downloadCsv("differences.csv", samplesAsCsv(diff, rows)), "button push"),
  );
  update({});
  const hint = h("span", "push wide-only", "Click a row, or press Enter, to see it whole.");
  const footer = h("p", "grid-footer", h("span", "", summary, " ", coverage(diff)), hint);
  const frame = h("div", "grid-frame", grid.element, noRows);
  // The frame is no taller than all the rows, the headings and a scroll bar.
  frame.style.maxHeight = `${(diff.samples.length + 3) * ROW_HEIGHT}px`;
  return h("div", "values-view", toolbar, frame, footer);
}

/**
 * Describes how many of the differing rows the samples cover.
 * @param {Diff} diff
 */
function coverage(diff) {
  const present = STATUSES.filter((status) => diff.rows[status] > 0);
  const flagged = present.filter((status) => diff.flagged_statuses.includes(status));
  const kept = flagged.map(
    (status) => `${count(filterRows(diff.samples, { status }).length)} of ${count(diff.rows[status])} ${status}`,
  );
  const unflagged = present
    .filter((status) => !flagged.includes(status))
    .map((status) => `${count(diff.rows[status])} ${status}`);
  return [
    diff.samples.length < diff.rows.flagged && `The samples hold ${kept.join(", ")} rows.`,
    diff.samples.length >= diff.rows.flagged && flagged.length > 0 && "The samples hold every flagged row.",
    unflagged.length > 0 && `Not flagged, and so not listed: ${unflagged.join(", ")}.`,
  ]
    .filter(Boolean)
    .join(" ");
}

/**
 * @param {Diff} diff
 * @param {Status | undefined} chosen
 * @param {(status: Status | undefined) => void} choose
 */
function statusChoice(diff, chosen, choose) {
  const statuses = STATUSES.filter((status) => diff.rows[status] > 0 && diff.flagged_statuses.includes(status));
  const buttons = [undefined, ...statuses].map((status) => {
    const total = h("span", "count", count(status ? diff.rows[status] : diff.rows.flagged));
    const onclick = () => {
      for (const other of buttons) other.ariaPressed = String(other === element);
      choose(status);
    };
    const element = h(
      "button",
      { type: "button", "aria-pressed": String(status === chosen), onclick },
      status ?? "all",
      " ",
      total,
    );
    return element;
  });
  return h("div", { class: "segments", role: "group", "aria-label": "Row status" }, buttons);
}

/**
 * @param {Diff} diff
 * @param {string[]} names
 * @param {RowFilter} initial
 * @param {(change: RowFilter) => void} update
 */
function columnChoice(diff, names, { column, changeSet }, update) {
  /** @type {({label: string} & RowFilter)[]} */
  const choices = [
    { label: "Any column" },
    ...(changeSet ? [{ label: `Just ${changeSet.join(" + ")}`, changeSet }] : []),
    ...names.map((name) => ({ label: `${name} (${count(diff.columns[name].changed)})`, column: name })),
  ];
  const options = choices.map((choice) =>
    h("option", { selected: choice.column === column && choice.changeSet === changeSet }, choice.label),
  );
  const select = h("select", { "aria-label": "Changed column" }, options);
  select.addEventListener("change", () => {
    const choice = choices[select.selectedIndex];
    update({ column: choice.column, changeSet: choice.changeSet });
  });
  return select;
}
