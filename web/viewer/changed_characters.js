/** @typedef {{start: number, end: number}} Span A range of the right text. An empty one marks a deletion. */

// Only stretches between these bounds are aligned word by word. A shorter one, such as a time of day, reads best as one
// change, and a longer one is too slow to align while scrolling.
const SHORTEST_TO_ALIGN = 24;
const MOST_WORDS_TO_ALIGN = 300;

/**
 * Returns the spans of `right` that differ from `left`, in order.
 * @param {string} left
 * @param {string} right
 * @returns {Span[]}
 */
export function changedSpans(left, right) {
  if (left === right) return [];
  const { head, tail } = sharedEnds(left, right);
  const whole = { start: head, end: right.length - tail };
  if (whole.end - whole.start < SHORTEST_TO_ALIGN) return [whole];
  const [before, after] = [left, right].map((text) => wordsOf(text.slice(head, text.length - tail)));
  if (Math.max(before.length, after.length) > MOST_WORDS_TO_ALIGN) return [whole];
  return unsharedWords(before, after, head);
}

/**
 * Returns the lengths of the common prefix and suffix. Neither splits a surrogate pair, or a letter from its accent.
 * @param {string} left
 * @param {string} right
 */
function sharedEnds(left, right) {
  const shorter = Math.min(left.length, right.length);
  let head = 0;
  while (head < shorter && left[head] === right[head]) head++;
  while (head > 0 && (continues(left, head) || continues(right, head))) head--;
  let tail = 0;
  while (tail < shorter - head && left[left.length - 1 - tail] === right[right.length - 1 - tail]) tail++;
  while (tail > 0 && continues(right, right.length - tail)) tail--;
  return { head, tail };
}

/**
 * Returns whether the code unit at `index` belongs to the character before it.
 * @param {string} text
 * @param {number} index
 */
export function continues(text, index) {
  return /[\p{M}\udc00-\udfff]/u.test(text.charAt(index));
}

/** @param {string} text */
function wordsOf(text) {
  return text.match(/[\p{L}\p{N}\p{M}]+|.\p{M}*/gsu) ?? [];
}

/**
 * Returns the spans of the words of `after` that are outside a longest common subsequence with `before`.
 * @param {string[]} before
 * @param {string[]} after
 * @param {number} position Where `after` starts.
 */
function unsharedWords(before, after, position) {
  const shared = Array.from({ length: before.length + 1 }, () => new Uint16Array(after.length + 1));
  for (let i = before.length - 1; i >= 0; i--) {
    for (let j = after.length - 1; j >= 0; j--) {
      shared[i][j] = before[i] === after[j] ? shared[i + 1][j + 1] + 1 : Math.max(shared[i + 1][j], shared[i][j + 1]);
    }
  }
  /** @type {Span[]} */
  const spans = [];
  for (let i = 0, j = 0; i < before.length || j < after.length;) {
    if (before[i] === after[j]) {
      position += after[j].length;
      i++;
      j++;
      continue;
    }
    const start = position;
    if (j === after.length || (i < before.length && shared[i + 1][j] >= shared[i][j + 1])) i++;
    else position += after[j++].length;
    const last = spans.at(-1);
    if (last?.end === start) last.end = position;
    else spans.push({ start, end: position });
  }
  return spans;
}
