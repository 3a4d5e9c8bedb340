// Matches characters that are invisible, look like a space or reorder their neighbours. U+FE0F is left out, because it
// only colours an emoji.
export const HIDDEN = /(?! |\ufe0f)[\p{Cc}\p{Cf}\p{Cs}\p{Z}\p{Default_Ignorable_Code_Point}]/gu;

const ESCAPES = new Map([
  ["\n", "\\n"],
  ["\r", "\\r"],
  ["\t", "\\t"],
]);

/** @param {string} character */
export function nameOfCharacter(character) {
  const code = (character.codePointAt(0) ?? 0).toString(16).toUpperCase();
  return ESCAPES.get(character) ?? `U+${code.padStart(4, "0")}`;
}

/**
 * Returns the text with its hidden characters spelled out.
 * @param {string} text
 */
export function visible(text) {
  return text.replace(HIDDEN, (character) => `‹${nameOfCharacter(character)}›`);
}

const WIDE = /[\p{sc=Han}\p{sc=Hangul}\p{sc=Hiragana}\p{sc=Katakana}\p{Emoji_Presentation}\uff01-\uff60]/gu;

/**
 * Estimates the width of the text, in characters of a monospaced font.
 * @param {string} text
 */
export function widthOf(text) {
  return /^[ -~]*$/.test(text) ? text.length : visible(text).replace(WIDE, "  ").length;
}
