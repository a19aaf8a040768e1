// A document's text. As in Brat, every offset counts code points.

/** @typedef {{start: number, end: number}} Bounds */

// The words that keys move by are the tasks' tokens without punctuation; tests/cases/words.json tests both.
// U+202F ends a word, which makes each Mongolian suffix a word of its own. So does U+180E, but only before a suffix.
const LETTER = String.raw`[\p{Alphabetic}\p{M}\p{Nd}\p{Pc}\p{Join_Control}]`;
const INVISIBLE = String.raw`[\u180b-\u180d\u180f\u180a\p{Join_Control}\u00ad]*`;
const SUFFIX_START = String.raw`${INVISIBLE}(?:[\u1820\u1821]${INVISIBLE}\u1834|[\u1822-\u1842])`;
const WORD = new RegExp(String.raw`${LETTER}(?:${LETTER}|\u00ad|\u180e(?!${SUFFIX_START}))*`, "gu");
const LINE = /[^\n\r\v\f\x1c-\x1e\x85\u2028\u2029]+/gu;
const TRADITIONAL = /[\u1820-\u18aa]/gu;

/** @type {(one: Bounds, other: Bounds) => boolean} */
export const overlap = (one, other) => one.start < other.end && other.start < one.end;

/** @type {(one: Bounds, other: Bounds) => number} */
export const inOrder = (one, other) => one.start - other.start || one.end - other.end;

/**
 * The CRC-32 by which the server knows which text a page shows.
 * @param {string} text
 */
export function checksum(text) {
  let remainder = -1;
  for (const byte of new TextEncoder().encode(text)) {
    remainder ^= byte;
    for (let bit = 0; bit < 8; bit++) remainder = (remainder >>> 1) ^ (0xedb88320 & -(remainder & 1));
  }
  return ~remainder >>> 0;
}

/** @param {string} text */
export const length = (text) => Array.from(text).length;

/**
 * Whether most of the letters are in traditional Mongolian script.
 * @param {string} text
 */
export function isTraditional(text) {
  const found = text.match(TRADITIONAL);
  return found !== null && 2 * found.length > (text.match(/\p{L}/gu)?.length ?? 0);
}

export class Text {
  /** @param {string} content */
  constructor(content) {
    this.content = content;
    this.checksum = checksum(content);
    this.characters = Array.from(content);
    this.words = this.#find(WORD);
    this.lines = this.#find(LINE);
    this.traditional = isTraditional(content);
  }

  /** @param {Bounds} bounds */
  slice({ start, end }) {
    return this.characters.slice(start, end).join("");
  }

  /**
   * The whole words that a selection touches.
   * @param {Bounds} bounds
   * @returns {Bounds | null}
   */
  snapped(bounds) {
    const touched = this.words.filter((word) => overlap(word, bounds));
    return touched.length ? { start: touched[0].start, end: touched[touched.length - 1].end } : null;
  }

  /**
   * The bounds with one edge moved by a word or a suffix, unless they would be empty or pass the limits.
   * @param {Bounds} bounds
   * @param {"start" | "end"} edge
   * @param {1 | -1} direction
   * @param {Bounds} limits
   * @returns {Bounds | null}
   */
  resized(bounds, edge, direction, limits) {
    /** @param {Bounds} word */
    const beyond = (word) => direction * (word[edge] - bounds[edge]) > 0;
    const word = direction > 0 ? this.words.find(beyond) : this.words.findLast(beyond);
    if (!word || !overlap(word, limits)) return null;
    const result = { start: bounds.start, end: bounds.end, [edge]: word[edge] };
    return result.start < result.end ? result : null;
  }

  /**
   * @param {RegExp} pattern
   * @returns {Bounds[]}
   */
  #find(pattern) {
    let [units, end] = [0, 0];
    return Array.from(this.content.matchAll(pattern), (match) => {
      const start = end + length(this.content.slice(units, match.index));
      [units, end] = [match.index + match[0].length, start + length(match[0])];
      return { start, end };
    });
  }
}
