import { acceptedView } from "./accepted_view.js";
import { columnsView } from "./columns_view.js";
import { explanationView } from "./explanation_view.js";
import { differingRows } from "./fields.js";
import { count } from "./format.js";
import { overview } from "./overview.js";
import { filterAsQuery, filterInQuery } from "./row_filter.js";
import { samplesView } from "./samples_view.js";
import { SignOff } from "./sign_off.js";
import { tabs } from "./tabs.js";
import { valuesView } from "./values_view.js";

/** @import { RowFilter, ShowRows } from "./row_filter.js" */
/** @import { CheckRule, Diff, SaveLines } from "./types.js" */

/** @type {(() => boolean) | undefined} */
let followLatest;

/**
 * Has the viewer on the page show the view that the address names, as after Back. Returns false if the address is
 * another page's. The viewer is not drawn anew, so ticked rows stay ticked.
 */
export function viewerFollowsAddress() {
  return followLatest?.() ?? false;
}

/**
 * Builds the views of a diff. The address records the current one and its filters, so that Back and a reload keep them.
 * @param {Diff} diff
 * @param {string} base The page's address, from its "#".
 * @param {{anomaly?: string | null, rules?: CheckRule[], saveLines?: SaveLines}} [check] What the diff's check adds.
 */
export function diffViewer(diff, base, { anomaly, rules, saveLines } = {}) {
  const signOff = SignOff.of(diff, saveLines);
  /** This is the query of the filter that the value differences were last given. */
  let query = "";
  /** @type {(view: string) => URL} */
  const addressOf = (view) =>
    // The URL is absolute, because in a notebook's frame a relative one would resolve against the notebook's address.
    new URL(`${base}/${view}${view === "values" && query ? `?${query}` : ""}`, location.href);
  /** @param {RowFilter} filter */
  const filteredValues = (filter) => {
    query = filterAsQuery(filter);
    return valuesView(diff, signOff, filter, (changed) => {
      query = filterAsQuery(changed);
      history.replaceState(null, "", addressOf("values"));
    });
  };
  /** @type {ShowRows} */
  const showRows = (filter) => views.select("values", filteredValues(filter));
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
        draw: () => filteredValues({}),
      },
      ...(signedOff ? [signedOff] : []),
      { id: "samples", label: "Data samples", short: "Samples", draw: () => samplesView(diff) },
    ],
    (id) => addressOf(id).hash !== location.hash && history.pushState(null, "", addressOf(id)),
  );
  function follow() {
    const [path, wanted = ""] = (location.hash || "#").split("?");
    if (!`${path}/`.startsWith(`${base}/`)) return false;
    const view = path.slice(base.length + 1);
    const isRefiltered = view === "values" && wanted !== query;
    views.show(view, isRefiltered ? filteredValues(filterInQuery(diff, new URLSearchParams(wanted))) : undefined);
    return true;
  }
  follow();
  followLatest = () => views.element.isConnected && follow();
  return views.element;
}
