// Words that look like a name that was missed. They are only pointed out: nothing about them is saved.

import { overlap } from "./text.js";

/** @import { Bounds, Text } from "./text.js" */

/** What stands before a word that has its capital only because it begins a sentence or a speech. */
const OPENING = /[.!?…:;"“«‘—–([¿¡\n]/u;

export class Lookalikes {
  /** @type {Map<string, Bounds[]>} */
  #bySpelling = new Map();

  /**
   * @param {Text} text
   * @param {Bounds[]} words those to look among
   */
  constructor(text, words) {
    this.text = text;
    for (const word of words) {
      const spelling = text.slice(word);
      if (!this.#bySpelling.get(spelling)?.push(word)) this.#bySpelling.set(spelling, [word]);
    }
    this.capitalised = words.filter((word, index) => {
      const [spelling, before] = [text.slice(word), words[index - 1]];
      const isInside =
        before &&
        /\p{L}/u.test(text.slice(before)) &&
        !OPENING.test(text.slice({ start: before.end, end: word.start }));
      const isCapitalised = /^\p{Lu}\p{M}*./u.test(spelling) && !this.#bySpelling.has(spelling.toLowerCase());
      return (isInside && isCapitalised) || /\p{Ll}\p{M}*\p{Lu}/u.test(spelling);
    });
    this.ends = new Set(words.map(({ end }) => end));
  }

  /**
   * The words with an unexpected capital, and those that are spelt like a name of the document, in text order.
   * @param {Bounds[]} names
   * @param {Bounds[]} rejected
   */
  find(names, rejected) {
    const { text } = this;
    const spellings = new Map(names.map((name) => [text.slice(name), name.end - name.start]));
    const repeated = [...spellings]
      .filter(([, size]) => size > 1)
      .flatMap(([spelling, size]) =>
        (this.#bySpelling.get(text.firstWordOf(spelling)) ?? [])
          .map(({ start }) => ({ start, end: start + size }))
          .filter((place) => this.ends.has(place.end) && text.slice(place) === spelling),
      );
    const taken = new Uint8Array(text.characters.length);
    for (const { start, end } of [...names, ...rejected]) taken.fill(1, start, end);
    return [...repeated, ...this.capitalised]
      .filter(({ start, end }) => !taken.subarray(start, end).includes(1))
      .sort((one, other) => one.start - other.start || other.end - one.end)
      .filter((place, index, places) => !index || !overlap(place, places[index - 1]));
  }
}
