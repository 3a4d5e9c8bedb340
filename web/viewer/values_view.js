import { downloadCsv } from "./csv.js";
import { fill, h } from "./dom.js";
import { STATUSES, acceptedRows, differingRows, fieldsOf, own, unacceptedRows } from "./fields.js";
import { count, counted, inWords } from "./format.js";
import { Grid } from "./grid.js";
import { fieldGroups, leadingGroups } from "./grid_columns.js";
import { ROW_HEIGHT, roughWidth } from "./grid_layout.js";
import { button, checkbox, nothing, searchBox } from "./parts.js";
import { openRow } from "./row_dialog.js";
import { rowsOf, totalUnder } from "./row_filter.js";
import { samplesAsTable } from "./sample_table.js";
import { maskedHint, signOffBar } from "./sign_off_bar.js";
import { downloadXlsx } from "./xlsx.js";

/** @import { RowFilter } from "./row_filter.js" */
/** @import { SignOff } from "./sign_off.js" */
/** @import { Diff, Sample, Status } from "./types.js" */

// This width is in pixels, and must match base.css.
const WIDEST_PAGE = 1560;

/**
 * @param {Diff} diff
 * @param {SignOff} [signOff] Without it, no row can be accepted.
 * @param {RowFilter} [filter]
 * @param {(filter: RowFilter) => void} [onFilter]
 */
export function valuesView(diff, signOff, filter = {}, onFilter = () => {}) {
  if (diff.samples.length === 0) {
    return nothing(differingRows(diff.rows) === 0 ? "No row differs." : coverage(diff));
  }
  const fields = fieldsOf(diff);
  const kept = rowsOf(diff);
  const measured = { ...diff, samples: kept.all };
  const groups = fieldGroups(measured, fields);
  const changedNames = fields.map(({ name }) => name).filter((name) => own(diff.columns, name)?.changed);
  const ticks = diff.masked?.length ? undefined : signOff;
  const leading = leadingGroups(measured, Boolean(ticks));
  const grid = new Grid(leading, (sample) => openRow(diff, sample), ticks);
  const bar = ticks && signOffBar(ticks, () => grid.element.focus());
  const summary = h("span", { role: "status" });
  const noRows = nothing("No sample row fits these filters.");
  // If the fields do not all fit, only the changed ones are shown at first, so that the changes are not out of sight.
  let changedOnly =
    changedNames.length > 0 && roughWidth([...leading, ...groups.values()]) > Math.min(window.innerWidth, WIDEST_PAGE);
  /** @type {Sample[]} */
  let rows = [];
  if (ticks) {
    ticks.onChange = () => {
      grid.showTicks();
      bar?.update(rows);
    };
  }

  /** @param {RowFilter} change */
  function update(change) {
    filter = { ...filter, ...change };
    if (Object.keys(change).length > 0) onFilter(filter);
    rows = kept.under(filter);
    const changed = new Set(changedOnly ? rows.flatMap((sample) => sample.changed) : []);
    const shown = [...groups]
      .filter(([{ name, isPassthrough }]) => changed.size === 0 || changed.has(name) || isPassthrough)
      .sort(([a], [b]) => Number(b.name === filter.column) - Number(a.name === filter.column));
    grid.show(
      rows,
      shown.map(([, group]) => group),
    );
    bar?.update(rows);
    noRows.hidden = rows.length > 0;
    const ofFields = shown.length < fields.length ? `, ${count(shown.length)} of ${count(fields.length)} fields` : "";
    const total = totalUnder(diff, filter);
    const whole = total === undefined ? counted(kept.all.length, "sample row") : counted(total, "row");
    fill(summary, `${count(rows.length)} of ${whole}${ofFields}.`);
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
    (changedNames.length > 0 || filter.slice !== undefined) && columnChoice(diff, changedNames, filter, update),
    searchBox("Search values", (search) => update({ search }), filter.search),
    changedNames.length > 0 && checkbox("Changed columns only", changedOnly, setChangedOnly),
    button("Download xlsx", () => downloadXlsx("differences.xlsx", samplesAsTable(diff, rows)), "button push"),
    button("Download CSV", () => downloadCsv("differences.csv", samplesAsTable(diff, rows))),
  );
  update({});
  const keys = ticks ? "Enter opens a row, and Space ticks it." : "Click a row, or press Enter, to see it whole.";
  const hint = h("span", "push wide-only", keys);
  const footer = h("p", "grid-footer", h("span", "", summary, " ", coverage(diff)), hint);
  const frame = h("div", "grid-frame", grid.element, noRows);
  // The frame is no taller than all the rows, the headings and a scroll bar.
  frame.style.maxHeight = `${(kept.all.length + 3) * ROW_HEIGHT}px`;
  return h("div", "values-view", toolbar, bar?.element ?? (signOff && maskedHint()), frame, footer);
}

/**
 * Describes how many of the differing rows the samples cover.
 * @param {Diff} diff
 */
function coverage(diff) {
  const kept = rowsOf(diff);
  const { flagged, accepted = 0 } = diff.rows;
  const present = STATUSES.filter((status) => unacceptedRows(diff, status) > 0);
  const unflagged = present.filter((status) => !diff.flagged_statuses.includes(status));
  const held = present
    .filter((status) => kept.hasAny({ status }) || !unflagged.includes(status))
    .map((status) => `${count(kept.under({ status }).length)} of ${count(unacceptedRows(diff, status))} ${status}`);
  const others = differingRows(diff.rows) - accepted - flagged;
  // Rows of a repeated key are flagged in place of a change, even where their own status is not.
  const areApart = others === unflagged.reduce((sum, status) => sum + unacceptedRows(diff, status), 0);
  const unlisted = areApart
    ? unflagged.map((status) => `${count(unacceptedRows(diff, status))} ${status}`).join(", ")
    : counted(others, "other row");
  return [
    kept.all.length < flagged &&
      `The samples hold ${held.join(", ")} rows${accepted > 0 ? " that are not accepted" : ""}; --export writes all.`,
    kept.all.length >= flagged && flagged > 0 && "The samples hold every flagged row.",
    others > 0 && `Not flagged, and so not listed: ${unlisted}.`,
    accepted > 0 && `${counted(accepted, "accepted row is", "accepted rows are")} shown apart.`,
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
  const statuses = STATUSES.filter(
    (status) => unacceptedRows(diff, status) > 0 && diff.flagged_statuses.includes(status),
  );
  const buttons = [undefined, ...statuses].map((status) => {
    const total = h("span", "count", count(status ? unacceptedRows(diff, status) : diff.rows.flagged));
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
function columnChoice(diff, names, { column, cause, changeSet, slice }, update) {
  // A column's count includes accepted rows, which the grid does not list.
  /** @param {string} name */
  const label = (name) => (acceptedRows(diff, "changed") > 0 ? name : `${name} (${count(diff.columns[name].changed)})`);
  /** @type {({label: string} & RowFilter)[]} */
  const choices = [
    { label: "Any column" },
    ...(changeSet ? [{ label: `Just ${changeSet.join(" + ")}`, changeSet }] : []),
    ...(cause ? [{ label: `${column}: ${inWords(cause).toLowerCase()}`, column, cause }] : []),
    ...(slice === undefined ? [] : [{ label: `${diff.by?.column} = ${slice ?? "NULL"}`, slice }]),
    ...names.map((name) => ({ label: label(name), column: name })),
  ];
  /** @param {RowFilter} choice */
  const isChosen = (choice) =>
    choice.column === column && choice.cause === cause && choice.changeSet === changeSet && choice.slice === slice;
  const options = choices.map((choice) => h("option", { selected: isChosen(choice) }, choice.label));
  const select = h("select", { "aria-label": "Changed column" }, options);
  select.addEventListener("change", () => {
    const choice = choices[select.selectedIndex];
    update({ column: choice.column, cause: choice.cause, changeSet: choice.changeSet, slice: choice.slice });
  });
  return select;
}
