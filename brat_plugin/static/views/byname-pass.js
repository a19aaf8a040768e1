// One pass by name: the places that wait, fetched ahead, and the step that settles a screen of them.

import { ask } from "../saving/http.js";
import { inOrder } from "../document/text.js";

/**
 * @import { Plugin } from "../main.js"
 * @import { Entity } from "../document/review.js"
 * @typedef {{type: string, verdict: "accept" | "reject" | "leave"}} Choice
 * @typedef {Choice & {
 *   document: string, start: number, end: number, before: string, words: string, after: string, suggested: string,
 *   confidence: number, doubtful: boolean, source: [before: string, words: string, after: string] | null,
 *   name: string, left: number,
 * }} Place see `Place` in server/suggestions/by_name.py
 * @typedef {{words: string, type: string}} Name
 */

/** How many places are fetched at once, and how few may wait before more are. */
const [BATCH, LOW] = [120, 80];

/** @type {(place: {document?: string, start: number}) => [string | undefined, number]} */
const idOf = ({ document, start }) => [document, start];

/**
 * @param {object} request see `PlacesRequest` in server/web/routes/annotators/by_name.py
 * @returns {Promise<{places: Place[], rest: number, here: string}>} `here` is the open document's name among the places
 */
export const askPlaces = (request) =>
  ask("plugin/by-name", {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(request),
  });

export class Pass {
  /** @type {Place[]} the first of them are on the screen */
  waiting = [];
  /** How many suggestions come after those, and whether the server may have more places. */
  rest = 0;
  hasMore = true;
  /** @type {{places: Place[], step?: string, skipped?: string}[]} the screens that were settled, and names skipped */
  history = [];
  /** @type {Map<string, Partial<Choice>>} what was chosen for a whole name, with which its later places start */
  #defaults = new Map();
  #here = "";
  #lastName = "";
  /** @type {Promise<void> | null} */
  #fetching = null;

  /**
   * @param {Pick<Plugin, "review" | "decisions" | "outbox" | "stack">} plugin
   * @param {Name} [only] the one name that it is about
   */
  constructor(plugin, only) {
    this.plugin = plugin;
    this.only = only;
  }

  /** Fetch more places if few are waiting. Throws `Failure`. */
  async fill() {
    if (this.waiting.length < LOW) await (this.#fetching ??= this.#fetch().finally(() => (this.#fetching = null)));
  }

  /**
   * @param {Place[]} places
   * @param {Partial<Choice>} choice
   * @param {boolean} isForName whether the name's later places are to start with it too
   */
  choose(places, choice, isForName) {
    const { name } = places[0];
    if (isForName) this.#defaults.set(name, choice);
    const later = isForName ? this.waiting.filter((place) => place.name === name && !places.includes(place)) : [];
    for (const place of places) Object.assign(place, choice);
    for (const place of later) this.#preset(place);
  }

  /**
   * Take one step on the first places. The caller must have shown exactly these.
   * @param {number} count
   */
  settle(count) {
    const places = this.waiting.splice(0, count);
    const decided = places.filter(({ verdict }) => verdict !== "leave");
    this.history.push({ places, step: decided.length ? this.#send(decided) : undefined });
    return decided;
  }

  /** @param {string} name */
  skip(name) {
    this.history.push({ places: this.waiting.filter((place) => place.name === name), skipped: name });
    this.waiting = this.waiting.filter((place) => place.name !== name);
  }

  /** Take the last screen back and put it first, as it was ticked. Returns whether that could be done. */
  undo() {
    const { stack, decisions, review } = this.plugin;
    const last = this.history.at(-1);
    if (!last || (last.step && (stack.top.undo?.step !== last.step || review?.view.status.done))) return false;
    if (last.step) decisions?.undo();
    this.history.pop();
    this.waiting.unshift(...last.places);
    return true;
  }

  async #fetch() {
    const { review, outbox } = this.plugin;
    const passed = this.history.flatMap(({ places, skipped }) => (skipped ? [] : places));
    const unsaved = [...outbox.waiting, ...outbox.refused].flatMap(({ step }) => step.spans ?? []);
    const seen = [...this.waiting, ...passed.filter(({ verdict }) => verdict === "leave"), ...unsaved];
    const skipped = () => this.history.flatMap((each) => each.skipped ?? []);
    const { places, rest, here } = await askPlaces({
      document: review?.path,
      words: this.only?.words,
      most: BATCH,
      first: this.#lastName,
      skipped: skipped(),
      seen: seen.map(({ document = this.#here, start }) => idOf({ document, start })),
    });
    // An undo or a skip may have overtaken the request.
    const known = new Set(this.waiting.map((place) => idOf(place).join()));
    const fresh = places.filter((place) => !known.has(idOf(place).join()) && !skipped().includes(place.name));
    for (const place of fresh) this.#preset(place);
    this.waiting.push(...fresh);
    [this.rest, this.hasMore, this.#here] = [rest, places.length === BATCH, here];
    this.#lastName = places.at(-1)?.name ?? "";
  }

  /**
   * For one name, the places are ticked where its type is suggested. What is not suggested is never ticked unasked.
   * @param {Place} place
   */
  #preset(place) {
    const type = this.only?.type ?? place.suggested;
    Object.assign(place, { type, verdict: place.suggested === type ? "accept" : "leave" });
    if (place.suggested) Object.assign(place, this.#defaults.get(place.name));
  }

  /** @param {Place[]} places */
  #send(places) {
    const { review, outbox, stack } = this.plugin;
    if (!review) return undefined;
    const spans = places.map(({ document, start, end, words, type, suggested, verdict }) => {
      const rejected = verdict === "reject";
      const status = suggested ? /** @type {const} */ ("pending") : undefined;
      return { document, start, end, words, type: (rejected && suggested) || type, status, rejected };
    });
    const here = spans.filter(({ document }) => document === this.#here);
    const before = review.pending.filter((entity) => here.some((span) => !inOrder(span, entity)));
    /** @type {Entity[]} */
    const after = here.flatMap(({ start, end, type, rejected }) => {
      const old = before.find((entity) => !inOrder(entity, { start, end }));
      return rejected ? [] : { id: null, side: "target", ...old, start, end, type, status: "settled" };
    });
    const { path, focus } = review;
    const id = outbox.send(path, { kind: "spread", spans }, { before, after });
    stack.taken.set(id, { path, effect: { before, after }, focus });
    if (before.some((entity) => entity === focus.entity)) review.focusOn(review.neighbour(1));
    return id;
  }
}
