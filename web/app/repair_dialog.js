import { openDialog } from "../viewer/dialog.js";
import { fill, h } from "../viewer/dom.js";
import { download } from "../viewer/download.js";
import { SIDES, SIDE_TITLES } from "../viewer/fields.js";
import { messageOf } from "../viewer/format.js";
import { message } from "../viewer/parts.js";
import { ApiError, getFile } from "./api.js";
import { field, showProblems, textInput } from "./form_parts.js";

/** @import { Diff } from "../viewer/types.js" */

const DIALECTS = {
  "": "The table's own",
  postgresql: "PostgreSQL",
  mysql: "MySQL",
  sqlite: "SQLite",
  duckdb: "DuckDB",
  spark: "Spark",
  snowflake: "Snowflake",
  bigquery: "BigQuery",
  sqlserver: "SQL Server",
};

/**
 * Offers the SQL that makes one side of an anomaly's diff equal to the other.
 * @param {number} anomalyId
 * @param {Diff} diff
 */
export function openRepairDialog(anomalyId, diff) {
  /** @param {string[][]} choices */
  const select = (choices) => h("select", "", ...choices.map(([value, label]) => h("option", { value }, label)));
  const controls = {
    sql_fixes: select(SIDES.map((side) => [side, `${SIDE_TITLES[side]}: ${diff[side].name}`])),
    sql_dialect: select(Object.entries(DIALECTS)),
    sql_table: textInput("", "The table's own"),
  };
  const submit = h("button", "button primary", "Download repair.sql");
  const [status, alert] = [h("div", { role: "status" }), h("div", { role: "alert" })];
  const closing = new AbortController();

  /** @param {Event} event */
  async function onsubmit(event) {
    event.preventDefault();
    const given = Object.entries(controls).map(([name, control]) => [name, control.value.trim()]);
    const query = new URLSearchParams(given.filter(([, value]) => value));
    submit.disabled = true;
    showProblems(form, []);
    fill(alert);
    fill(status, h("p", "muted working", "Comparing the tables…"));
    try {
      download("repair.sql", await getFile(`/anomalies/${anomalyId}/repair?${query}`, closing.signal));
      fill(status, message("The script is ready. Read it before you run it.", "pass"));
    } catch (error) {
      const isDetailed = error instanceof ApiError && error.problems.length > 0;
      const texts = isDetailed ? showProblems(form, error.problems) : [messageOf(error)];
      fill(status);
      fill(alert, texts.length > 0 && message(texts.join("\n"), "fail"));
    }
    submit.disabled = false;
    if (!form.contains(document.activeElement)) submit.focus();
  }

  const form = h(
    "form",
    { class: "dialog-form", onsubmit },
    h("p", "", "The script makes one side equal to the other. tieout never runs it: that is up to you."),
    field("Side to fix", controls.sql_fixes, { members: ["sql_fixes"] }),
    field("Dialect", controls.sql_dialect, {
      members: ["sql_dialect"],
      hint: "A file has none, so choose one for it.",
    }),
    field("Table name", controls.sql_table, { members: ["sql_table"], hint: "Optional for a table in a database." }),
    h("p", "muted", "The tables are compared anew, as they are now, which can take as long as a run of the check."),
    status,
    alert,
    h("div", "actions", submit),
  );
  const dialog = openDialog("Repair script", form);
  dialog.classList.add("small");
  dialog.addEventListener("close", () => closing.abort());
  controls.sql_fixes.focus();
}
