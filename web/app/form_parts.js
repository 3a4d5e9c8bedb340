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

/** The server's messages use the API's names and a suite's keys. These are the form's words for them. */
const FORM_WORDS = Object.entries({
  "key or by_position": "a row identifier",
  "id_field_names|by_position": "a row identifier",
  passthrough_field_names: "Passthrough",
  diff_change_types: "Rows that fail the check",
  "epsilon|millis|comparators": "the tolerance",
});

/** @param {string} text */
function inFormWords(text) {
  // A name in quotes is one of the user's own.
  return FORM_WORDS.reduce(
    (worded, [names, words]) => worded.replace(new RegExp(`(?<!")\\b(${names})\\b(?!")`, "g"), words),
    text,
  );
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
        own.flatMap((problem) => lines(inFormWords(problem.msg))),
      );
  }
  const first = form.querySelector("[aria-invalid]");
  if (first instanceof HTMLElement) first.focus();
  return [...unplaced].map((problem) => inFormWords(problem.msg));
}
