import { fill, h, uniqueId } from "../viewer/dom.js";
import { lines } from "../viewer/parts.js";

/** @import { Children } from "../viewer/dom.js" */
/** @import { ApiError } from "./api.js" */

/**
 * Builds a labelled control. The server's errors about `members` of the request body appear under it.
 * @param {string} label
 * @param {HTMLElement} control
 * @param {{members?: string[], hint?: string, beside?: Children}} [options]
 */
export function field(label, control, { members = [], hint, beside } = {}) {
  const labelId = uniqueId();
  const notes = h("div", { id: uniqueId() }, hint && h("p", "muted", hint), h("div", "problem"));
  control.id ||= uniqueId();
  control.dataset.members = members.join(" ");
  control.setAttribute("aria-labelledby", labelId);
  control.setAttribute("aria-describedby", notes.id);
  return h(
    "div",
    "field",
    h("label", { id: labelId, for: control.id }, label),
    h("div", "controls", control, beside),
    notes,
  );
}

/** @param {string | number | null | undefined} value */
export function textInput(value, placeholder = "") {
  return h("input", {
    type: "text",
    value: String(value ?? ""),
    placeholder,
    spellcheck: "false",
    autocomplete: "off",
  });
}

/**
 * Shows each error under its control, and moves the focus to the first.
 * @param {HTMLElement} form
 * @param {ApiError["problems"]} problems
 * @returns {string[]} The errors that belong to no control.
 */
export function showProblems(form, problems) {
  const unplaced = new Set(problems);
  for (const control of form.querySelectorAll("[data-members]")) {
    const members = control.getAttribute("data-members")?.split(" ");
    const own = [...unplaced].filter(({ loc }) => loc.some((part) => members?.includes(String(part))));
    for (const problem of own) unplaced.delete(problem);
    control.ariaInvalid = own.length > 0 ? "true" : null;
    const place = control.closest(".field")?.querySelector(".problem");
    if (place)
      fill(
        place,
        own.flatMap((problem) => lines(problem.msg)),
      );
  }
  const first = form.querySelector("[aria-invalid]");
  if (first instanceof HTMLElement) first.focus();
  return [...unplaced].map((problem) => problem.msg);
}
