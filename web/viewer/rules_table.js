import { h } from "./dom.js";
import { cell, lines, table } from "./parts.js";

/** @import { CheckRule } from "./types.js" */

/**
 * Lists the rules under which a check ran, with what each did and why it is there.
 * @param {CheckRule[]} rules
 */
export function rulesTable(rules) {
  const rows = rules.map(({ rule, effect, reason }) => {
    const code = rule
      .trimEnd()
      .split("\n")
      .map((line) => h("code", "", line));
    const why = reason ? lines(reason.trim()) : h("span", "muted", "none given");
    return h("tr", "", h("th", { scope: "row" }, code), cell(effect || h("span", "muted", "–")), cell(why));
  });
  return table("Rules", ["Rule", "Effect", "Reason"], rows, "check-rules");
}
