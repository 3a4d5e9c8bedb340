/**
 * Multiplies by a power of ten without going through a binary number, in which 0.07 × 100 is not 7.
 * Text that is not a number is returned unchanged, for the server to refuse.
 * @param {string} text
 * @param {number} places
 */
export function shiftPoint(text, places) {
  const match = /^(-?)(?=\.?\d)(\d*)\.?(\d*)(?:e([+-]?\d{1,3}))?$/i.exec(text);
  if (!match) return text;
  const [, sign, whole, fraction, exponent = "0"] = match;
  const point = whole.length + places + Number(exponent);
  const digits = "0".repeat(Math.max(0, -point)) + (whole + fraction).padEnd(point, "0");
  const before = digits.slice(0, Math.max(0, point)).replace(/^0+/, "") || "0";
  const after = digits.slice(Math.max(0, point)).replace(/0+$/, "");
  return `${sign}${before}${after && `.${after}`}`;
}
