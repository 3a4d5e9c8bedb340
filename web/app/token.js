import { h } from "../viewer/dom.js";
import { heading } from "../viewer/heading.js";
import { message } from "../viewer/parts.js";

const KEY = "tieout-token";

export function token() {
  return sessionStorage.getItem(KEY);
}

/** Saves the token from the link that the server printed, and removes it from the address bar and the history. */
export function takeTokenFromAddress() {
  const given = /^#token=(.+)/.exec(location.hash)?.[1];
  if (!given) return;
  sessionStorage.setItem(KEY, given);
  history.replaceState(null, "", "#/checks");
}

/** @param {() => void} retry */
export function tokenPage(retry) {
  const input = h("input", { type: "password", required: true, pattern: "[ -~]+", autocomplete: "off" });
  /** @param {Event} event */
  const onsubmit = (event) => {
    event.preventDefault();
    sessionStorage.setItem(KEY, input.value.trim());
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
