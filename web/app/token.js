import { openDialog } from "../viewer/dialog.js";
import { h } from "../viewer/dom.js";
import { heading } from "../viewer/heading.js";
import { message } from "../viewer/parts.js";

// The token is in local storage, which all tabs of this server's address share.
const KEY = "tieout-token";

export function token() {
  return localStorage.getItem(KEY);
}

/** Saves the token from the link that the server printed, and removes it from the address bar and the history. */
export function takeTokenFromAddress() {
  const given = /^#token=(.+)/.exec(location.hash)?.[1];
  if (!given) return;
  localStorage.setItem(KEY, given);
  history.replaceState(null, "", "#/checks");
}

/** @param {() => void} retry */
export function tokenForm(retry) {
  const input = h("input", { type: "password", required: true, pattern: "[ -~]+", autocomplete: "off" });
  /** @param {Event} event */
  const onsubmit = (event) => {
    event.preventDefault();
    // The whole link may be pasted.
    localStorage.setItem(KEY, input.value.trim().replace(/^.*#token=/, ""));
    retry();
  };
  const detail = "It is in the link that tieout serve printed, or is the value of TIEOUT_TOKEN.";
  return h(
    "form",
    { class: "card sign-in", onsubmit },
    heading({ title: "This server needs its token", detail }),
    token() !== null && h("div", { role: "alert" }, message("The server did not accept that token.", "fail")),
    h("label", "field", h("span", "", "Token"), input),
    h("div", "actions", h("button", "button primary", "Continue")),
  );
}

/** @type {Promise<boolean> | undefined} */
let asking;

/** Asks for the token above the page, so that what was typed there stays. Gives false if the person closes it. */
export function askForToken() {
  return (asking ??= new Promise((resolve) => {
    const dialog = openDialog(
      "The token has changed",
      tokenForm(() => dialog.close("given")),
    );
    dialog.classList.add("small");
    dialog.addEventListener("close", () => {
      asking = undefined;
      resolve(dialog.returnValue === "given");
    });
  }));
}
