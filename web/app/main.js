// The entry point of the server's pages. It draws the frame, and routes each address to its page.
import { visible } from "../viewer/characters.js";
import { viewerFollowsAddress } from "../viewer/diff_viewer.js";
import { fill, h } from "../viewer/dom.js";
import { messageOf } from "../viewer/format.js";
import { heading } from "../viewer/heading.js";
import { masthead } from "../viewer/masthead.js";
import { button, message, nothing } from "../viewer/parts.js";
import { anomaliesPage } from "./anomalies_page.js";
import { anomalyPage } from "./anomaly_page.js";
import { ApiError } from "./api.js";
import { checkFormPage } from "./check_form.js";
import { checkPage } from "./check_page.js";
import { checksPage } from "./checks_page.js";
import { redraw } from "./redraw.js";
import { runPage, runsPage } from "./run_pages.js";
import { takeTokenFromAddress, tokenForm } from "./token.js";

/** @import { Page, Visit } from "./types.js" */

/** @type {[RegExp, Page][]} */
const ROUTES = [
  [/^checks$/, checksPage],
  [/^checks\/(new|\d+\/edit)$/, checkFormPage],
  [/^checks\/\d+$/, checkPage],
  [/^runs$/, runsPage],
  [/^runs\/\d+$/, runPage],
  [/^anomalies$/, anomaliesPage],
  [/^anomalies\/\d+(\/\w+)?$/, anomalyPage],
];

const links = ["Checks", "Runs", "Anomalies"].map((label) => h("a", { href: `#/${label.toLowerCase()}` }, label));
const alert = h("div", { role: "alert", class: "alert" });
const main = h("main");
let latestDrawing = 0;
let isActing = false;

/** @param {() => Promise<unknown>} action */
async function act(action) {
  if (isActing) return;
  isActing = true;
  fill(alert);
  try {
    await action();
  } catch (error) {
    fill(
      alert,
      message(messageOf(error), "fail"),
      button("Dismiss", () => fill(alert)),
    );
  } finally {
    isActing = false;
  }
}

/**
 * An action redraws the page, so the second click of a double click, or a held key, would press another button.
 * @param {MouseEvent | KeyboardEvent} event
 */
function ignoreRepeatedPress(event) {
  const isRepeat = event instanceof KeyboardEvent ? event.repeat && event.key === "Enter" : event.detail > 1;
  if (!isRepeat || !(event.target instanceof Element) || !event.target.closest("button")) return;
  event.preventDefault();
  event.stopImmediatePropagation();
}

/** @param {unknown} error */
function failurePage(error) {
  if (error instanceof ApiError && error.status === 401) return tokenForm(navigate);
  return [
    heading({ title: "This page cannot be shown", actions: button("Try again", navigate) }),
    message(messageOf(error), "fail"),
  ];
}

/** @returns {Promise<boolean>} False if a newer drawing started while this one was loading. */
async function draw() {
  const drawing = ++latestDrawing;
  const [address, query] = location.hash.slice(2).split("?");
  const route = address || "checks";
  const [section, ...path] = route.split("/");
  for (const link of links) link.ariaCurrent = link.hash === `#/${section}` ? "page" : null;
  /** @type {Visit} */
  const visit = {
    path,
    query: new URLSearchParams(query),
    refresh: async () => void (await draw()),
    refreshIn: (milliseconds) => setTimeout(() => drawing === latestDrawing && draw(), milliseconds),
    act,
  };
  const page = ROUTES.find(([pattern]) => pattern.test(route))?.[1];
  const content = await (page?.(visit).catch(failurePage) ?? heading({ title: "There is no such page" }));
  if (drawing !== latestDrawing) return false;
  redraw(main, content);
  document.title = visible(`${main.querySelector("h1")?.textContent} · tieout`);
  return true;
}

async function navigate() {
  takeTokenFromAddress();
  fill(alert);
  fill(main, nothing(h("span", "loading", "Loading…")));
  if (await draw()) main.querySelector("h1")?.focus();
}

document.getElementById("root")?.append(masthead(h("nav", { "aria-label": "Pages" }, links)), main, alert);
window.addEventListener("hashchange", () => viewerFollowsAddress() || navigate());
document.addEventListener("click", ignoreRepeatedPress, { capture: true });
document.addEventListener("keydown", ignoreRepeatedPress, { capture: true });
navigate();
