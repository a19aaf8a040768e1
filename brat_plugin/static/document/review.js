// One document as the annotator should see it: what the server last said, their unsaved steps on top, and the focus.

import { Lookalikes } from "./lookalikes.js";
import { displacedBy, findTwin } from "./rules.js";
import { Text, inOrder, overlap } from "./text.js";

/**
 * @import { Bounds } from "./text.js"
 * @typedef {Bounds & {
 *   id: string | null, type: string, status: "pending" | "unsure" | "settled", side: "source" | "target",
 *   source?: [number, number], confidence?: number, reason?: string, note?: string,
 * }} Entity one that was added here has no ID until it is saved
 * @typedef {Bounds & {source: [number, number] | null}} Verse a target segment, and where its source lies
 * @typedef {Bounds & {type: string, verse: number}} Hint a source span that found no counterpart
 * @typedef {{step: string, description?: string}} Stacked a step that can be undone or redone
 * @typedef {{
 *   status: {done: boolean, reviewable: boolean, checksum: number}, entities: Entity[], verses: Verse[], hints: Hint[],
 *   sourceText: string | null, undoable: Stacked[], redoable: Stacked[], others: string[], unread: Bounds[],
 *   differences?: import("../views/adjudication.js").Difference[] | null,
 *   text?: string, rejected?: [number, number][], prefixes?: [start: number, end: number][], blind?: boolean,
 * }} View `sourceText` is that of the other file of a pair; `unread` has gained words since the document was done;
 *   `others` have it open too; only the sidecar sends the optional parts
 * @typedef {{before: Entity[], after: Entity[], dismissed?: Hint[], restored?: Hint[]}} Effect what a step changes
 * @typedef {Bounds & {key: string}} Stop a place where an extension has something to ask
 * @typedef {{bounds?: Bounds, entity?: Entity, hint?: Hint, stop?: Stop}} Focus
 *   a hint; an entity with its bounds, perhaps resized; or words that may become a span, perhaps for a hint or a stop
 */

/** @type {(one: Entity, other: Entity) => boolean} */
export const same = (one, other) => (one.id && other.id ? one.id === other.id : !inOrder(one, other));

/** @type {(stop: Stop) => Focus} */
const focusOnStop = (stop) => ({ stop, bounds: { start: stop.start, end: stop.end } });

/** @type {View} */
const NO_VIEW = {
  status: { done: false, reviewable: false, checksum: 0 },
  entities: [],
  verses: [],
  hints: [],
  sourceText: null,
  undoable: [],
  redoable: [],
  others: [],
  unread: [],
};

export class Review {
  view = NO_VIEW;
  /** @type {Entity[]} in text order */
  entities = [];
  /** @type {Hint[]} */
  hints = [];
  /** @type {Stop[]} */
  stops = [];
  /** @type {Focus} */
  focus = {};
  /** Whether the next span that is added or resized may lie inside or around a name, instead of replacing it. */
  nesting = false;
  /** Whether drags and keys move an edge by a letter, instead of by a word. */
  byLetter = false;
  /** @type {{verses?: Verse[], words: Bounds[], finder?: Lookalikes, found?: Bounds[]}} what is worked out on demand */
  #target = { words: [] };
  /** @type {Bounds[]} what unsaved steps have removed */
  #removed = [];
  /** Where the focus is, or last was. */
  place = { start: -1, end: -1 };

  /**
   * @param {string} path `COLLECTION/NAME`
   * @param {string} content
   */
  constructor(path, content) {
    this.path = path;
    this.text = this.sourceText = new Text(content);
  }

  /**
   * The focus stays where it is, whatever has changed.
   * @param {View} view
   * @param {Effect[]} unsaved
   */
  update(view, unsaved) {
    this.view = view;
    if (view.sourceText && view.sourceText !== this.sourceText.content) this.sourceText = new Text(view.sourceText);
    let { entities, hints } = view;
    for (const { before, after, dismissed = [], restored = [] } of unsaved) {
      const [touched, toggled] = [
        [...before, ...after],
        [...dismissed, ...restored],
      ];
      entities = entities.filter((entity) => !touched.some((other) => same(entity, other))).concat(after);
      hints = hints.filter((hint) => toggled.every((other) => inOrder(hint, other))).concat(restored);
    }
    this.entities = [...entities].sort(inOrder);
    this.hints = [...hints].sort(inOrder);
    this.#removed = unsaved.flatMap(({ before }) => before);
    this.#target.found = undefined;

    const { entity, bounds, hint } = this.focus;
    if (entity) {
      const now = this.entities.find((other) => same(entity, other));
      this.focus = { entity: now, bounds: now && !this.resized ? now : bounds };
    } else if (hint && !bounds && this.hints.every((other) => inOrder(hint, other))) {
      this.focus = {};
    }
  }

  /** @param {Stop[]} stops */
  setStops(stops) {
    this.stops = stops;
    const { stop } = this.focus;
    if (stop) this.focus = { ...this.focus, stop: stops.find(({ key }) => key === stop.key) };
  }

  /** Whether the server has sent a view yet. */
  get isLoaded() {
    return this.view !== NO_VIEW;
  }

  /** Whether the focused entity has other bounds than are saved. */
  get resized() {
    const { entity, bounds } = this.focus;
    return Boolean(entity && bounds && inOrder(entity, bounds));
  }

  /** Give the focused entity its saved bounds back. */
  dropResize() {
    if (this.resized) this.focusOn({ entity: this.focus.entity });
  }

  /** @returns {Entity | undefined} the focused entity, or else the one on the very words in focus */
  get subject() {
    const { entity, bounds } = this.focus;
    return entity ?? (bounds && findTwin(this.entities, bounds));
  }

  /** The entities that a decision on the focus removes. */
  get displaced() {
    const { subject, focus } = this;
    if (!focus.bounds) return [];
    const others = this.entities.filter((each) => each !== subject);
    return displacedBy(others, { from: subject, to: focus.bounds, nested: this.nesting });
  }

  /** The suggestions that wait for this annotator: those of the translation, if the document holds one. */
  get pending() {
    const side = this.view.status.reviewable ? "target" : "source";
    return this.entities.filter((entity) => entity.status === "pending" && entity.side === side);
  }

  /** The suggestions on the source side of a document that holds both. */
  get pendingSources() {
    const { reviewable } = this.view.status;
    return this.entities.filter(({ status, side }) => reviewable && status === "pending" && side === "source");
  }

  /** @returns {Entity | undefined} the source name of the hint in focus, if this document holds it */
  get hinted() {
    const { bounds, hint } = this.focus;
    return hint && !bounds && this.view.sourceText === null ? findTwin(this.entities, hint) : undefined;
  }

  /** The words of the translation, or all words if the document holds none. */
  get targetWords() {
    const { verses } = this.view;
    if (this.#target.verses !== verses) {
      const isTarget = new Uint8Array(this.text.characters.length).fill(Number(!verses.length));
      for (const { start, end } of verses) isTarget.fill(1, start, end);
      this.#target = { verses, words: this.text.words.filter(({ start }) => isTarget[start]) };
    }
    return this.#target.words;
  }

  /** The words that look like a missed name. A document that measures the model is read without such help. */
  get lookalikes() {
    const { targetWords, view } = this;
    if (view.status.done || view.blind) return [];
    const finder = (this.#target.finder ??= new Lookalikes(this.text, targetWords));
    return (this.#target.found ??= finder.find(this.entities, [
      ...this.#removed,
      ...(view.rejected ?? []).map(toBounds),
    ]));
  }

  /** @returns {Verse | undefined} the verse or sentence that the focus is in */
  get verse() {
    const { bounds, hint } = this.focus;
    if (!bounds) return hint && this.view.verses[hint.verse];
    const here = this.view.sourceText === null;
    /** @param {Verse} verse */
    const holds = ({ source, ...verse }) =>
      overlap(verse, bounds) || (here && source && overlap(toBounds(source), bounds));
    return this.view.verses.find(holds);
  }

  /** @returns {Bounds | undefined} the span of `sourceText` that goes with the focus */
  get source() {
    const { entity, hint } = this.focus;
    return hint ?? (entity?.source ? toBounds(entity.source) : undefined);
  }

  /** @returns {Entity | undefined} the span that was projected from the focused one */
  get counterpart() {
    const { entity } = this.focus;
    if (entity?.side !== "source" || this.view.sourceText !== null) return undefined;
    return this.entities.find(({ source }) => source && overlap(toBounds(source), entity));
  }

  /** The words of several entities, to stand between a message's quotation marks. @param {Entity[]} entities */
  quote(entities) {
    return entities.map((entity) => this.text.slice(entity)).join(", ");
  }

  /**
   * @param {Bounds} bounds
   * @returns {Entity["side"]}
   */
  sideOf(bounds) {
    return this.view.verses.some((verse) => overlap(verse, bounds)) ? "target" : "source";
  }

  /** @param {Focus} focus */
  focusOn(focus) {
    this.focus = { bounds: focus.entity, ...focus };
    const { start, end } = this.#placeOf(this.focus) ?? this.place;
    this.place = { start, end };
  }

  /**
   * The next or previous suggestion, hint or stop, going round at the end; or no focus if there is none.
   * @param {1 | -1} direction
   * @returns {Focus}
   */
  neighbour(direction) {
    const stops = [
      ...this.pending.map((entity) => ({ entity })),
      ...this.hints.map((hint) => ({ hint })),
      ...this.stops.map(focusOnStop),
    ]
      .map((focus) => ({ focus, place: this.#placeOf(focus) ?? this.place }))
      .sort((one, other) => direction * inOrder(one.place, other.place));
    return (stops.find(({ place }) => direction * inOrder(place, this.place) > 0) ?? stops[0])?.focus ?? {};
  }

  /**
   * The next or previous word of the translation, or the entity that it is in. From a hint, that is an end of its
   * verse. Once a click has put the focus on the source side, the words there count too.
   * @param {1 | -1} direction
   * @returns {Focus}
   */
  word(direction) {
    const { bounds, hint } = this.focus;
    const inTextOrder = bounds && this.sideOf(bounds) === "source" ? this.text.words : this.targetWords;
    const words = direction > 0 ? inTextOrder : [...inTextOrder].reverse();
    const { start, end } = bounds ?? this.place;
    /** @param {Bounds} word */
    const beyond = (word) => (direction > 0 ? word.start >= end : word.end <= start);
    const word = words.find(hint && !bounds ? (each) => overlap(each, this.view.verses[hint.verse]) : beyond);
    return word ? this.at(word) : this.focus;
  }

  /**
   * The first word of the next or previous verse or sentence.
   * @param {1 | -1} direction
   * @returns {Focus}
   */
  verseStart(direction) {
    const { start } = this.verse ?? this.place;
    const verses = this.view.verses.length ? this.view.verses : this.text.lines;
    for (const verse of direction > 0 ? verses : [...verses].reverse()) {
      const word = direction * (verse.start - start) > 0 && this.text.words.find((each) => overlap(each, verse));
      if (word) return this.at(word);
    }
    return this.focus;
  }

  /** @returns {Focus} the next word that looks like a missed name, going round at the end */
  nextLookalike() {
    const { lookalikes, focus } = this;
    const from = focus.hint && !focus.bounds ? this.view.verses[focus.hint.verse].start - 1 : this.place.start;
    const found = lookalikes.find(({ start }) => start > from) ?? lookalikes[0];
    return found ? this.selection(found) : focus;
  }

  /**
   * Where a click puts the focus.
   * @param {Bounds} bounds a word, or the entity whose label was clicked
   * @param {Entity} [entity]
   * @returns {Focus}
   */
  clicked(bounds, entity) {
    const stop = this.stops.find((each) => overlap(each, bounds));
    const hint = this.view.sourceText === null && !this.nesting && this.hints.find((each) => overlap(each, bounds));
    return stop ? focusOnStop(stop) : hint ? { hint } : entity ? { entity } : this.at(bounds);
  }

  /**
   * The shortest entity on a word, or the word if there is none or while nesting.
   * A hint goes along while the focus stays in its verse.
   * @param {Bounds} word
   * @returns {Focus}
   */
  at(word) {
    const under = this.entities.filter((entity) => overlap(entity, word));
    const [entity] = under.sort((one, other) => one.end - one.start - (other.end - other.start));
    return entity && !this.nesting ? { entity } : this.selection(word);
  }

  /**
   * Words that may become a new span.
   * @param {Bounds} bounds
   * @returns {Focus}
   */
  selection(bounds) {
    const { hint } = this.focus;
    return hint && overlap(this.view.verses[hint.verse], bounds) ? { bounds, hint } : { bounds };
  }

  /**
   * A verse's hints come after its suggestions.
   * @param {Focus} focus
   */
  #placeOf({ bounds, entity, hint }) {
    if (bounds || entity || !hint) return bounds ?? entity;
    const { end } = this.view.verses[hint.verse];
    return { start: end, end: end + hint.start };
  }
}

/** @type {(pair: [number, number]) => Bounds} */
export const toBounds = ([start, end]) => ({ start, end });
