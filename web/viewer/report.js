// The entry point of the single-file report.
import { visible } from "./characters.js";
import { diffViewer, viewerFollowsAddress } from "./diff_viewer.js";
import { fill, h } from "./dom.js";
import { duration, inWords } from "./format.js";
import { heading, leftAndRight, tablesDetail } from "./heading.js";
import { masthead } from "./masthead.js";
import { badge } from "./parts.js";
import { setPageFooter } from "./printing.js";
import { resultView } from "./result_view.js";
import { identityOf } from "./suite_summary.js";
import { suiteView } from "./suite_view.js";

/** @import { Diff, Suite } from "./types.js" */

/** @type {{kind: "diff", result: Diff} | {kind: "suite", result: Suite}} */
const data = JSON.parse(document.getElementById("tieout-data")?.textContent ?? "");
const main = h("main");
/** @type {HTMLElement | undefined} It is kept, so that its search is still there after a visit to a result. */
let frontPage;

/** @param {Diff} diff */
function diffPage(diff) {
  return [heading({ badge: badge(diff.verdict), title: leftAndRight(diff) }), diffViewer(diff, "#")];
}

/**
 * @param {Suite} suite
 * @param {string[]} path
 */
function suitePage(suite, [number]) {
  const result = suite.results[Number(number) - 1];
  if (!result) return (frontPage ??= suiteView(suite));
  const detail = [`${inWords(result.type)} · ${duration(result.seconds)}`, ...tablesDetail(result)];
  return [
    heading({ back: ["All results", "#/"], badge: badge(result.status), title: result.name, detail }),
    ...resultView(result, `#/${number}`),
  ];
}

function draw() {
  const path = location.hash.split("/").slice(1);
  fill(main, data.kind === "diff" ? diffPage(data.result) : suitePage(data.result, path));
  document.title = visible(`${main.querySelector("h1")?.textContent} · tieout`);
}

if (data.kind === "suite") setPageFooter(identityOf(data.result));
document.getElementById("root")?.append(masthead(h("span", "muted", `${data.kind} report`)), main);
draw();
/** @type {Element | null} The link that left the front page, where the reader goes on after coming back. */
let exit = null;
window.addEventListener("hashchange", () => {
  if (viewerFollowsAddress()) return;
  if (frontPage?.isConnected) exit = document.activeElement;
  draw();
  (exit instanceof HTMLAnchorElement && exit.isConnected ? exit : main.querySelector("h1"))?.focus();
});
