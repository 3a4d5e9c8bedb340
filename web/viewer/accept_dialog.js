import { ACCEPTED_FILE } from "./accepted_lines.js";
import { openDialog } from "./dialog.js";
import { fill, h } from "./dom.js";
import { counted, messageOf, today } from "./format.js";
import { button, message } from "./parts.js";

/** @import { SignOff } from "./sign_off.js" */

/**
 * Asks why the ticked rows are accepted and for how long, and then files or saves them.
 * @param {SignOff} signOff
 */
export function openAcceptDialog(signOff) {
  const reason = h("input", { type: "text", autocomplete: "off" });
  const expires = h("input", { type: "date", min: today(), max: "9999-12-31" });
  const alert = h("div", { role: "alert" });
  const terms = () => ({ reason: reason.value.trim(), expires: expires.value });

  function file() {
    if (!dialog.open || !expires.reportValidity()) return;
    signOff.file(terms());
    dialog.close();
  }

  async function save() {
    if (!expires.reportValidity()) return;
    for (const choice of choices) choice.disabled = true;
    fill(alert, h("p", "muted working", "Saving…"));
    try {
      await signOff.save(terms());
      dialog.close();
    } catch (error) {
      fill(alert, message(messageOf(error), "fail"));
      for (const choice of choices) choice.disabled = false;
      // The dialog may have been closed meanwhile, and the failure must not go unseen.
      if (!dialog.open) openDialog("The rows were not saved", h("div", "dialog-form", alert)).classList.add("small");
      else choices[0].focus();
    }
  }

  const choices = [
    ...(signOff.saveLines ? [button("Save with the check", save)] : []),
    button("Add to the file", file),
  ];
  choices[0].classList.add("primary");
  /** @param {Event} event */
  const onkeydown = (event) => {
    if (!(event instanceof KeyboardEvent) || event.key !== "Enter" || event.isComposing) return;
    if (event.target !== reason && event.target !== expires) return;
    event.preventDefault();
    choices[0].click();
  };
  // This is no form element, because a notebook's sandboxed frame does not let one be submitted.
  const content = h(
    "div",
    { class: "dialog-form", onkeydown },
    h("label", "field", h("span", "", "Reason"), reason),
    h("label", "field", h("span", "", "Expires ", h("span", "muted", "(optional)")), expires),
    h(
      "p",
      "muted",
      "A row passes for as long as it differs in just this way. ",
      signOff.saveLines && "Rows saved with the check apply from its next run. ",
      `The file, ${ACCEPTED_FILE}, gathers rows with any number of reasons until you download it.`,
    ),
    alert,
    h("div", "actions", choices),
  );
  const dialog = openDialog(`Accept ${counted(signOff.ticked.size, "row")}`, content);
  dialog.classList.add("small");
  reason.focus();
  return dialog;
}
