import { acceptedView } from "./accepted_view.js";
import { columnsView } from "./columns_view.js";
import { explanationView } from "./explanation_view.js";
import { differingRows } from "./fields.js";
import { count } from "./format.js";
import { overview } from "./overview.js";
import { samplesView } from "./samples_view.js";
import { SignOff } from "./sign_off.js";
import { tabs } from "./tabs.js";
import { valuesView } from "./values_view.js";

/** @import { ShowRows } from "./row_filter.js" */
/** @import { CheckRule, Diff, SaveLines } from "./types.js" */

/**
 * Builds the views of a diff. The address records the current one, so that it can be reloaded and linked to.
 * @param {Diff} diff
 * @param {{base: string, view?: string}} place The page's address, from its "#", and the view that followed it.
 * @param {{anomaly?: string | null, rules?: CheckRule[], saveLines?: SaveLines}} [check] What the diff's check adds.
 */
export function diffViewer(diff, { base, view }, { anomaly, rules, saveLines } = {}) {
  const signOff = SignOff.of(diff, saveLines);
  /** @type {ShowRows} */
  const showRows = (filter) => views.select("values", valuesView(diff, signOff, filter));
  const { left_only, right_only, type_changes } = diff.schema;
  const changed = Object.keys(diff.columns).filter((name) => diff.columns[name].changed > 0);
  const differing =
    new Set([...changed, ...left_only, ...type_changes.map(({ column }) => column)]).size + right_only.length;
  /** @param {number} number */
  const note = (number) => (number > 0 ? count(number) : undefined);
  const { explanation, accepted } = diff;
  const explained = explanation && {
    id: "explanation",
    label: "Explanation",
    short: "Why",
    note: note(differingRows(explanation.remaining)),
    draw: () => explanationView(diff, explanation),
  };
  const signedOff = accepted && {
    id: "accepted",
    label: "Accepted rows",
    short: "Accepted",
    note: note(differingRows(accepted.rows)),
    draw: () => acceptedView(accepted),
  };
  /** @type {() => void} */
  const showAccepted = () => views.select("accepted");
  const views = tabs(
    [
      ...(explained ? [explained] : []),
      { id: "overview", label: "Overview", draw: () => overview(diff, { anomaly, rules }, showRows, showAccepted) },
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
        draw: () => valuesView(diff, signOff),
      },
      ...(signedOff ? [signedOff] : []),
      { id: "samples", label: "Data samples", short: "Samples", draw: () => samplesView(diff) },
    ],
    // The URL is absolute, because in a notebook's frame a relative one would resolve against the notebook's address
    // and be refused.
    (id) => history.replaceState(null, "", new URL(`${base}/${id}`, location.href)),
  );
  views.show(view);
  return views.element;
}
