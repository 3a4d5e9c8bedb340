import { h } from "../viewer/dom.js";
import { shiftPoint } from "./decimal.js";
import { field, textInput } from "./form_parts.js";

/** @import { Properties } from "./types.js" */

const AMOUNT = /^(\d+\.?\d*|\.\d+)(e[+-]?\d{1,3})?$/i;

/** @type {[string, number][]} */
const UNITS = [
  ["milliseconds", 1],
  ["seconds", 1000],
  ["days", 86_400_000],
];

/**
 * Builds the controls for the tolerances of numbers, times and text.
 * @param {Properties} properties
 */
export function comparators({ numeric_comparator: numeric, duration_comparator: time, string_comparator: text }) {
  const isPercent = Boolean(numeric && !numeric.as_absolute);
  const amount = textInput(numeric && shiftPoint(String(numeric.epsilon), isPercent ? 2 : 0), "exact");
  const kind = h(
    "select",
    { "aria-label": "Kind of numeric tolerance" },
    h("option", "", "absolute"),
    h("option", { selected: isPercent }, "percent"),
  );

  const millis = Number(time?.millis ?? 0);
  const [, size] = UNITS.findLast(([, other]) => millis >= other && millis % other === 0) ?? UNITS[0];
  const length = h("input", {
    type: "text",
    value: time && millis / size,
    placeholder: "exact",
  });
  const unit = h(
    "select",
    { "aria-label": "Unit of time" },
    UNITS.map(([name, value]) => h("option", { value, selected: value === size }, name)),
  );
  const whitespace = h("input", { type: "checkbox", checked: text?.ignore_whitespace });

  return {
    element: h(
      "div",
      "fields",
      field("Numbers may differ by", amount, { members: ["numeric_comparator"], beside: kind }),
      field("Times may differ by", length, { members: ["duration_comparator"], beside: unit }),
      field("Ignore whitespace in text", whitespace, {
        members: ["string_comparator"],
        beside: h("span", "muted", "at the ends, and repeated"),
      }),
    ),
    /** @param {boolean} pairsRows */
    problems(pairsRows) {
      const texts = { numeric_comparator: amount.value.trim(), duration_comparator: length.value.trim() };
      return Object.entries(texts).flatMap(([member, typed]) => {
        const loc = [member];
        if (typed && !AMOUNT.test(typed)) return [{ loc, msg: "Give a number that is not negative, such as 0.5." }];
        return typed && !pairsRows
          ? [{ loc, msg: "A tolerance applies to rows that pair. Tick a row identifier." }]
          : [];
      });
    },
    /** @returns {Properties} */
    chosen() {
      const [epsilon, span] = [amount.value.trim(), length.value.trim()];
      const as_absolute = kind.value === "absolute";
      return {
        numeric_comparator: epsilon ? { epsilon: shiftPoint(epsilon, as_absolute ? 0 : -2), as_absolute } : undefined,
        // Rounding to fifteen digits removes the floating-point error of the product.
        duration_comparator: span ? { millis: Number((Number(span) * Number(unit.value)).toPrecision(15)) } : undefined,
        string_comparator: whitespace.checked ? { ignore_whitespace: true } : undefined,
      };
    },
  };
}
