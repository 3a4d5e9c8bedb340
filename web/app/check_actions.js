import { openDialog } from "../viewer/dialog.js";
import { h } from "../viewer/dom.js";
import { badge, button } from "../viewer/parts.js";
import { api } from "./api.js";

/** @import { Check, Visit } from "./types.js" */

/**
 * Queues a run and goes to its page.
 * @param {number[]} [ids] The checks to run. The default is all active checks.
 */
export async function run(ids) {
  const operation = await api("POST", "/operations/run", { check_ids: ids });
  location.hash = `#/runs/${operation.id}`;
}

/** @param {Check} check */
export function lastStatus(check) {
  return check.last_status ? badge(check.last_status) : badge("not run", "");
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
