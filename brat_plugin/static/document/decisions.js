// What each decision does: the step that is sent, its effect on the page meanwhile, and where the focus goes.

import { _ } from "../dom.js";
import { same } from "./review.js";
import { overlap } from "./text.js";

/**
 * @import { NewStep, Seen } from "../saving/outbox.js"
 * @import { Effect, Entity, Focus, Hint } from "./review.js"
 * @import { Bounds } from "./text.js"
 */

/** @type {Effect} */
export const NO_EFFECT = { before: [], after: [] };

/** @type {(entity: Entity) => Entity} */
const settled = (entity) => ({ ...entity, status: "settled" });

export class Decisions {
  /** The ID of the step by which the annotator last asked for the next document. */
  leftWith = "";

  /**
   * @param {import("./review.js").Review} review
   * @param {import("./stack.js").Stack} stack
   * @param {(message: string) => void} say
   */
  constructor(review, stack, say) {
    this.review = review;
    this.stack = stack;
    this.outbox = stack.outbox;
    this.say = say;
  }

  /** Settle the focus as it stands, or with another type. */
  accept(type = this.review.subject?.type ?? this.review.focus.hint?.type) {
    const { bounds, hint } = this.review.focus;
    if (bounds && !type) return this.say(_("Choose a type for these words."));
    if (bounds && type) this.#settle(bounds, type);
    else if (hint) this.#take({ kind: "accept" }, { ...NO_EFFECT, dismissed: [hint] });
    this.#moveOn();
  }

  /** Settle the focus with a type. On a hint, that is the type of its source name. @param {string} type */
  chooseType(type) {
    const { hinted } = this.review;
    if (hinted) this.review.focusOn({ entity: hinted });
    this.accept(type);
  }

  /** Remove the focused entity, or dismiss the hint. */
  reject() {
    const { entity, hint } = this.review.focus;
    if (entity) this.#take({ kind: "reject", spans: [this.#seen(entity)] }, { before: [entity], after: [] });
    else if (hint) this.#take({ kind: "accept" }, { ...NO_EFFECT, dismissed: [hint] });
    if (entity) this.reportRemoved([entity]);
    this.#moveOn();
  }

  /** @param {Entity[]} entities */
  reportRemoved(entities) {
    const words = this.review.quote(entities.filter(({ status }) => status !== "pending"));
    if (words) this.say(_("Removed “%(words)s”. Z brings it back.", { words }));
  }

  /** Switch nesting on or off. A name in focus lends its words to the new span, and stays as it is. */
  toggleNesting() {
    const { review } = this;
    const { entity } = review.focus;
    review.nesting = !review.nesting;
    if (review.nesting && entity && entity.status !== "pending" && !review.resized) {
      review.focusOn({ bounds: { start: entity.start, end: entity.end } });
    }
  }

  /**
   * @param {"start" | "end"} edge
   * @param {1 | -1} direction
   */
  resize(edge, direction) {
    const { text, focus, view } = this.review;
    const old = focus.bounds;
    const limits = old && [...view.verses, ...text.lines].find((each) => overlap(each, old));
    const bounds =
      limits && text.resized(old, edge, direction, limits, this.review.byLetter ? text.letters : text.words);
    if (bounds) this.review.focusOn({ ...focus, bounds });
  }

  /** Take the prefix off the first word in focus, or put it back. */
  togglePrefix() {
    const { text, focus, view } = this.review;
    if (!focus.bounds) return;
    const { start, end } = focus.bounds;
    const cut = view.prefixes?.find((pair) => pair.includes(start))?.find((offset) => offset !== start);
    const moved = cut ?? text.snapped({ start, end })?.start ?? start;
    if (moved === start || moved >= end) return this.say(_("This word shows no prefix. Shift+W moves by letter."));
    this.review.focusOn({ ...focus, bounds: { start: moved, end } });
  }

  acceptVerse() {
    const { review } = this;
    const { verse } = review;
    if (!verse) return;
    this.#settleResize();
    const hints = review.hints.filter((hint) => overlap(review.view.verses[hint.verse], verse));
    this.#acceptMany(
      review.pending.filter((entity) => overlap(entity, verse)),
      hints,
    );
    this.#moveOn();
  }

  /** Accept the translation's suggestions, which takes their sources along, and perhaps the source's others too. */
  acceptAll({ bothSides = false } = {}) {
    this.#settleResize();
    const { pending, pendingSources } = this.review;
    const accepted = bothSides ? [...pending, ...pendingSources] : pending;
    this.#acceptMany(accepted, []);
    this.say(_("Accepted: %(count)s.", { count: accepted.length }));
    this.#moveOn();
  }

  /**
   * @param {string} note
   * @param {string} type what words that are not yet a span become, for the lead to change
   */
  flagUnsure(note, type) {
    this.#settleResize();
    const { subject: entity, focus } = this.review;
    const { bounds, hint } = focus;
    if (!bounds) return;
    /** @type {Entity} */
    const unsure = { ...(entity ?? this.#newEntity(bounds, hint?.type ?? type)), status: "unsure", note };
    /** @type {NewStep} */
    const step = { kind: "doubt", spans: [this.#seen(unsure)], note };
    if (entity) this.#take(step, { before: [entity], after: [unsure] });
    else this.#place(step, { before: [], after: [unsure] });
    this.#moveOn();
  }

  /**
   * @param {Entity[]} shown the suggestions that the annotator was asked about
   * @param {"accept" | "reject" | null} leftovers
   */
  finish(shown, leftovers) {
    this.review.focusOn({});
    // An earlier Done of this document, refused after the annotator had gone on offline, would hold this one up.
    for (const { path, step } of this.outbox.refused) {
      if (path === this.review.path && step.kind === "done") this.outbox.discard(step.id);
    }
    const effect = { before: shown, after: leftovers === "accept" ? shown.map(settled) : [] };
    this.leftWith = this.outbox.send(
      this.review.path,
      { kind: "done", leftovers, checksum: this.review.text.checksum, spans: shown.map((each) => this.#seen(each)) },
      effect,
    );
  }

  /** Go on to the next document, and leave this one as it is. */
  leave() {
    this.leftWith = this.outbox.send(this.review.path, { kind: "next" }, NO_EFFECT);
  }

  reopen() {
    this.outbox.send(this.review.path, { kind: "reopen" }, NO_EFFECT);
  }

  /** Take back the annotator's latest step, wherever it was taken. */
  undo() {
    if (this.review.resized) return this.review.dropResize();
    const { undo } = this.stack.top;
    if (!undo) return this.say(_("There is nothing to undo."));
    const own = this.#takenHere(undo.step);
    const { before, after, dismissed } = own?.effect ?? NO_EFFECT;
    const isRefused = this.outbox.refused.some(({ step }) => step.id === undo.step);
    this.outbox.discard(undo.step);
    if (!isRefused) this.#move("undo", undo.step, { before: after, after: before, restored: dismissed });
    if (!own) return;
    const focused = own.focus.entity;
    const entity = focused && this.review.entities.find((each) => same(each, focused));
    this.review.focusOn(entity ? { entity } : { ...own.focus, entity });
  }

  redo() {
    const { redo } = this.stack.top;
    if (!redo) return this.say(_("There is nothing to redo."));
    this.review.dropResize();
    this.#move("redo", redo.step, this.#takenHere(redo.step)?.effect ?? NO_EFFECT);
  }

  /**
   * @param {"undo" | "redo"} kind
   * @param {string} undoes
   * @param {Effect} effect
   */
  #move(kind, undoes, effect) {
    this.outbox.send(this.review.path, { kind, undoes }, effect);
  }

  /**
   * What a step did on this page, if its undo can be shown ahead of the server's answer.
   * @param {string} id
   */
  #takenHere(id) {
    const taken = this.stack.taken.get(id);
    return taken?.path === this.review.path && !this.review.view.status.done ? taken : undefined;
  }

  /** A decision that takes in the focus is about the bounds that it shows. */
  #settleResize() {
    const { entity, bounds } = this.review.focus;
    if (entity && bounds && this.review.resized) this.#settle(bounds, entity.type);
  }

  /**
   * @param {Bounds} bounds
   * @param {string} type
   */
  #settle(bounds, type) {
    const { review } = this;
    const [entity, { hint }] = [review.subject, review.focus];
    const dismissed = hint ? [hint] : [];
    const { start, end } = bounds;
    const result = settled({ ...(entity ?? this.#newEntity(bounds, type)), start, end, type });
    if (entity && !review.resized && type === entity.type) {
      return this.#acceptMany(entity.status === "settled" ? [] : [entity], dismissed);
    }
    /** @type {NewStep} */
    const step = entity ? { kind: "correct", spans: [this.#seen(entity)] } : { kind: "add" };
    this.#place({ ...step, to: this.#seen(result) }, { before: entity ? [entity] : [], after: [result], dismissed });
    review.focusOn({ entity: result });
  }

  /**
   * Take a step that puts a span on the words in focus, in place of what it overlaps.
   * @param {NewStep} step
   * @param {Effect} effect
   */
  #place(step, effect) {
    const { displaced, nesting: nested } = this.review;
    const overlapped = displaced.map((each) => this.#seen(each));
    this.#take({ ...step, overlapped, nested }, { ...effect, before: [...effect.before, ...displaced] });
    this.reportRemoved(displaced);
  }

  /**
   * @param {Entity[]} entities
   * @param {Hint[]} dismissed
   */
  #acceptMany(entities, dismissed) {
    if (!entities.length && !dismissed.length) return;
    const spans = entities.map((entity) => this.#seen(entity));
    this.#take({ kind: "accept", spans }, { before: entities, after: entities.map(settled), dismissed });
  }

  /**
   * @param {NewStep} step
   * @param {Effect} effect
   */
  #take(step, effect) {
    const { focus, path } = this.review;
    const hints = (effect.dismissed ?? []).map(({ start, end }) => [start, end]);
    this.review.nesting = false;
    this.stack.taken.set(this.outbox.send(path, { ...step, hints }, effect), { path, effect, focus });
  }

  #moveOn() {
    this.review.focusOn(this.review.neighbour(1));
  }

  /**
   * @param {Bounds} bounds
   * @param {string} type
   * @returns {Entity}
   */
  #newEntity({ start, end }, type) {
    return { id: null, start, end, type, status: "settled", side: this.review.sideOf({ start, end }) };
  }

  /**
   * @param {Entity} entity
   * @returns {Seen}
   */
  #seen({ id, start, end, type, status }) {
    return { id, start, end, type, status, words: this.review.text.slice({ start, end }) };
  }
}
