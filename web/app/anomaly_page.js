import { openDialog } from "../viewer/dialog.js";
import { h } from "../viewer/dom.js";
import { inWords, moment } from "../viewer/format.js";
import { heading, tablesDetail } from "../viewer/heading.js";
import { badge, button } from "../viewer/parts.js";
import { resultView } from "../viewer/result_view.js";
import { statusButtons } from "./anomalies_page.js";
import { api } from "./api.js";
import { definitionTable } from "./definition.js";
import { redraw } from "./redraw.js";
import { openRepairDialog } from "./repair_dialog.js";
import { saveAccepted } from "./save_accepted.js";

/** @import { SaveLines } from "../viewer/types.js" */
/** @import { Anomaly, AnomalyStatus, Visit } from "./types.js" */

/** @param {Visit} visit */
export async function anomalyPage(visit) {
  const [id] = visit.path;
  /** @type {Anomaly} */
  const anomaly = await api("GET", `/anomalies/${id}`);
  const { result, quality_check_id: checkId } = anomaly;
  const { diff } = result;
  const top = h("div");

  // Only the heading is drawn again, so that the viewer keeps its filters and its place.
  /** @param {AnomalyStatus} status */
  function showStatus(status) {
    const actions = [
      checkId !== null && h("a", { class: "button", href: `#/checks/${checkId}` }, "Open the check"),
      button("Definition", () => openDialog("The check as it stood", definitionTable(anomaly.definition))),
      diff && button("Repair script", () => openRepairDialog(anomaly.id, diff)),
      ...statusButtons({ ...anomaly, status }, visit, showStatus),
    ];
    const detail = [`${inWords(anomaly.type)} · ${moment(anomaly.created_at)}`, ...tablesDetail(result)];
    redraw(
      top,
      heading({ back: ["Anomalies", "#/anomalies"], badge: badge(status), title: anomaly.name, detail, actions }),
    );
  }
  showStatus(anomaly.status);
  /** @type {SaveLines | undefined} */
  const saveLines = checkId === null ? undefined : (lines) => saveAccepted(anomaly, lines);
  return [top, ...resultView(result, `#/anomalies/${id}`, saveLines)];
}
