import { columnsView } from "./columns_view.js";
import { explanationView } from "./explanation_view.js";
import { differingRows } from "./fields.js";
import { count } from "./format.js";
import { overview } from "./overview.js";
import { samplesView } from "./samples_view.js";
import { tabs } from "./tabs.js";
import { valuesView } from "./values_view.js";

/** @import { ShowRows } from "./row_filter.js" */
/** @import { Diff } from "./types.js" */

/**
 * Builds the views of a diff. The address records the current one, so that it can be reloaded and linked to.
 * @param {Diff} diff
 * @param {{base: string, view?: string}} place The page's address, from its "#", and the view that followed it.
 * @param {string | null} [anomaly]
 */
export function diffViewer(diff, { base, view }, anomaly) {
  /** @type {ShowRows} */
  const showRows = (filter) => views.select("values", valuesView(diff, filter));
  const { left_only, right_only, type_changes } = diff.schema;
  const changed = Object.keys(diff.columns).filter((name) => diff.columns[name].changed > 0);
  const differing =
    new Set([...changed, ...left_only, ...type_changes.map(({ column }) => column)]).size + right_only.length;
  /** @param {number} number */
  const note = (number) => (number > 0 ? count(number) : undefined);
  const { explanation } = diff;
  const explained = explanation && {
    id: "explanation",
    label: "Explanation",
    short: "Why",
    note: note(differingRows(explanation.remaining)),
    draw: () => explanationView(diff, explanation),
  };
  const views = tabs(
    [
      ...(explained ? [explained] : []),
      { id: "overview", label: "Overview", draw: () => overview(diff, anomaly, showRows) },
      {
        id: "columns",
        label: "Column differences",
        short: "Columns",
        note: note(differing),
        draw: () => columnsView(diff, showRows),
      },
      {
        id: "values",
        label: "Value differences",
        short: "Values",
        note: note(diff.rows.flagged),
        draw: () => valuesView(diff),
      },
      { id: "samples", label: "Data samples", short: "Samples", draw: () => samplesView(diff) },
    ],
    // The URL is absolute, because in a notebook's frame a relative one would resolve against the notebook's address
    // and be refused.
    (id) => history.replaceState(null, "", new URL(`${base}/${id}`, location.href)),
  );
  views.show(view);
  return views.element;
}
