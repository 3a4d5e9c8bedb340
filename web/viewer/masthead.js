import { h } from "./dom.js";

/** @import { Children } from "./dom.js" */

/**
 * Builds the strip at the top of every page.
 * @param {Children[]} children
 */
export function masthead(...children) {
  const brand = h("span", "brand", h("span", { class: "logo", "aria-hidden": "true" }), "tieout");
  return h("header", "masthead", brand, ...children, themeSwitch());
}

// Builds the button that switches the theme. The system's theme applies until it is pressed.
function themeSwitch() {
  const root = document.documentElement;
  const onclick = () => {
    const isDark = root.dataset.theme
      ? root.dataset.theme === "dark"
      : matchMedia("(prefers-color-scheme: dark)").matches;
    root.dataset.theme = isDark ? "light" : "dark";
  };
  const label = "Switch between light and dark";
  return h("button", { type: "button", class: "theme", title: label, "aria-label": label, onclick });
}
