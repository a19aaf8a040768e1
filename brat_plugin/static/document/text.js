// A document's text. As in Brat, every offset counts code points.

/** @typedef {{start: number, end: number}} Bounds */

// The words that keys move by are the tasks' tokens without punctuation; tests/cases/words.json tests both.
// U+202F ends a word, which makes each Mongolian suffix a word of its own. So does U+180E, but only before a suffix.
// In a script that is written without spaces, each character is a word.
const SCRIPTS = ["Han", "Hiragana", "Katakana", "Thai", "Lao", "Khmer", "Myanmar"];
const UNSPACED = `[${SCRIPTS.map((script) => String.raw`\p{Script=${script}}`).join("")}]`;
const ANY_LETTER = String.raw`[\p{Alphabetic}\p{M}\p{Nd}\p{Pc}\p{Join_Control}]`;
const LETTER = `(?:(?!${UNSPACED})${ANY_LETTER})`;
const INVISIBLE = String.raw`[\u180b-\u180d\u180f\u180a\p{Join_Control}\u00ad]*`;
const SUFFIX_START = String.raw`${INVISIBLE}(?:[\u1820\u1821]${INVISIBLE}\u1834|[\u1822-\u1842])`;
const SPACED_WORD = String.raw`${LETTER}(?:${LETTER}|\u00ad|\u180e(?!${SUFFIX_START}))*`;
const WORD = new RegExp(String.raw`${SPACED_WORD}|${ANY_LETTER}\p{M}*`, "gu");
const WITH_MARKS = /\S\p{M}*/gu;
const LINE = /[^\n\r\v\f\x1c-\x1e\x85\u2028\u2029]+/gu;
const TRADITIONAL = /[\u1820-\u18aa]/gu;
const RIGHT_TO_LEFT = /(?=\p{L})[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\u{10800}-\u{10fff}\u{1e800}-\u{1efff}]/gu;
export const UNSPACED_LETTER = new RegExp(String.raw`(?=\p{L})${UNSPACED}`, "u");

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

/** @type {(text: string, letters: RegExp) => number} */
function shareOf(text, letters) {
  const found = text.match(letters);
  return found ? found.length / (text.match(/\p{L}/gu)?.length ?? 1) : 0;
}

/** A third of the letters is enough, since a source may stand beside them. @param {string} text */
export const isTraditional = (text) => shareOf(text, TRADITIONAL) > 1 / 3;

/** @param {string} text */
export const isRightToLeft = (text) => shareOf(text, RIGHT_TO_LEFT) > 1 / 3;

export class Text {
  /** @type {Bounds[] | undefined} */
  #letters;

  /** @param {string} content */
  constructor(content) {
    this.content = content;
    this.checksum = checksum(content);
    this.characters = Array.from(content);
    this.words = this.#find(WORD);
    this.lines = this.#find(LINE);
    this.traditional = isTraditional(content);
    this.rightToLeft = isRightToLeft(content);
  }

  /** Each character that is no space, with its combining marks. */
  get letters() {
    return (this.#letters ??= this.#find(WITH_MARKS));
  }

  /** @param {string} name */
  firstWordOf(name) {
    return name.match(WORD)?.[0] ?? "";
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
   * @param {Bounds[]} units what the edge moves by
   * @returns {Bounds | null}
   */
  resized(bounds, edge, direction, limits, units = this.words) {
    /** @param {Bounds} word */
    const beyond = (word) => direction * (word[edge] - bounds[edge]) > 0;
    const word = direction > 0 ? units.find(beyond) : units.findLast(beyond);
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
