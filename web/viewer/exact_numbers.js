// Exact texts of numbers never go through a binary number, which would round a large total.

/** @import { Value } from "./types.js" */

const PLAIN = /^(-?\d{1,200})(?:\.(\d+))?$/;

/**
 * Puts commas between the thousands. Text that is not a plain number is returned unchanged.
 * @param {string} text
 */
export function grouped(text) {
  if (!PLAIN.test(text) || /^-?0\d/.test(text)) return text;
  return text.replace(/\d+/, (whole) => whole.replace(/\B(?=(\d{3})+$)/g, ","));
}

/**
 * Returns a − b with its sign, or null unless both are plain numbers.
 * @param {Value} a
 * @param {Value} b
 */
export function difference(a, b) {
  const [left, right] = [PLAIN.exec(a ?? ""), PLAIN.exec(b ?? "")];
  if (!left || !right) return null;
  const places = Math.max(left[2]?.length ?? 0, right[2]?.length ?? 0);
  /** @param {RegExpExecArray} match */
  const units = ([, whole, fraction = ""]) => BigInt(whole + fraction.padEnd(places, "0"));
  const gap = units(left) - units(right);
  if (gap === 0n) return "0";
  const digits = String(gap < 0n ? -gap : gap).padStart(places + 1, "0");
  const size = places > 0 ? `${digits.slice(0, -places)}.${digits.slice(-places)}` : digits;
  return `${gap < 0n ? "−" : "+"}${grouped(size)}`;
}
