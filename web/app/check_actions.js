import { openDialog } from "../viewer/dialog.js";
import { h } from "../viewer/dom.js";
import { download } from "../viewer/download.js";
import { badge, button } from "../viewer/parts.js";
import { api } from "./api.js";

/** @import { Check, Visit } from "./types.js" */

/**
 * Queues a run and goes to its page.
 * @param {number[]} [ids] The checks to run, unless they are disabled. The default is all.
 */
export async function run(ids) {
  const operation = await api("POST", "/operations/run", { check_ids: ids, only_active: true });
  location.hash = `#/runs/${operation.id}`;
}

/** @param {Check} check */
export function lastStatus(check) {
  const { under_way } = check;
  if (under_way) return h("a", { href: `#/runs/${under_way.id}` }, badge(under_way.status));
  if (check.problem) return badge("broken", "error");
  return check.last_status ? badge(check.last_status) : badge("not run", "");
}

/**
 * Says why the check cannot run, or why its last run ended in an error.
 * @param {Check} check
 */
export function troubleOf({ problem, trend }) {
  const last = trend.at(-1);
  return problem ? `This check cannot run: ${problem}` : last?.status === "error" && last.message;
}

/** @param {Check} check */
export function tablesOf(check) {
  return [check.target, check.reference].filter(Boolean).join(" → ");
}

/** @param {Check} check */
export function fitsTheForm(check) {
  return !check.read_only && ["dataDiff", "isReplicaOf"].includes(check.rule);
}

/**
 * @param {Check} check
 * @param {Visit} visit
 */
export function enabledSwitch(check, visit) {
  const isActive = check.status === "Active";
  const toggle = async () => {
    await api("PUT", `/quality-checks/${check.id}`, { status: isActive ? "Disabled" : "Active" });
    await visit.refresh();
  };
  return h("button", {
    type: "button",
    role: "switch",
    "aria-checked": String(isActive),
    "aria-label": `Enable ${check.name}`,
    title: check.read_only ? "Set in the suite file" : check.status,
    disabled: check.read_only,
    onclick: () => visit.act(toggle),
  });
}

/**
 * @param {Check} check
 * @param {Visit} visit
 */
export function runButton(check, visit, className = "button") {
  const element = button("Run now", () => visit.act(() => run([check.id])), className);
  element.disabled = check.status !== "Active";
  return element;
}

/** @param {string} yaml */
export function showYaml(yaml) {
  const lines = yaml
    .trimEnd()
    .split("\n")
    .map((line) => h("div", "", line));
  const save = button("Download", () => download("check.yaml", new Blob([yaml], { type: "application/yaml" })));
  const advice = h(
    "p",
    "",
    "Put this under checks in the suite's file. It then takes this check's place, and its history.",
  );
  openDialog("The check as YAML", h("div", "paste", lines), h("div", "question", advice, save));
}

/**
 * @param {Check} check
 * @param {Visit} visit
 */
export function confirmDeletion(check, visit) {
  const remove = async () => {
    dialog.close();
    await api("DELETE", `/quality-checks/${check.id}`);
    location.hash = "#/checks";
  };
  const confirm = button("Delete the check", () => visit.act(remove), "button danger");
  const dialog = openDialog(
    `Delete ${check.name}?`,
    h("div", "question", h("p", "", "This cannot be undone."), confirm),
  );
  dialog.classList.add("small");
}
