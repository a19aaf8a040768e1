// Joining the parts: Brat's events, the keys, the outbox, and all that shows the review.

import { Bar } from "./views/bar.js";
import { Drawing, dialogIsOpen, prepareSource, typesOf } from "./views/brat.js";
import { commandGroups } from "./commands.js";
import { Decisions, NO_EFFECT } from "./document/decisions.js";
import { _, useStrings } from "./dom.js";
import { describeEdits } from "./edits.js";
import { EXTENSIONS } from "./extensions.js";
import { listenToInput } from "./input.js";
import { Navigation, address, hashOf } from "./navigation.js";
import { Outbox } from "./saving/outbox.js";
import { Reading } from "./views/reading.js";
import { Review } from "./document/review.js";
import { Sidecar } from "./saving/sidecar.js";
import { Stack } from "./document/stack.js";
import { Stock, entitiesOf } from "./saving/stock.js";

/**
 * @import { Answer, Move, Step } from "./saving/outbox.js"
 * @import { Entity } from "./document/review.js"
 */

const FONT = '1em "Assist Mongolian"';
/** In milliseconds: how long a text that came up by itself is shown before it can be finished or accepted whole. */
const READING_DELAY = 1000;

/**
 * @param {string | null} account who has signed in to the sidecar; null in a Brat that somebody else runs
 * @param {Record<string, string>} strings
 * @param {() => void} startBrat
 * @returns {(event: string, values: unknown[]) => void} what takes the events of Brat's dispatcher
 */
export function start(account, strings, startBrat) {
  useStrings(strings);
  const plugin = new Plugin(account, startBrat);
  return (event, values) => plugin.events[event](...values);
}

/** @type {(collection: string, name: string) => string} */
const pathOf = (collection, name) => (collection + name).replace(/^\/+/, "");

/**
 * The span that the address names, as the dashboard's links do, or else the first suggestion.
 * @param {Review} review
 */
function firstFocus(review) {
  const named = address().focus;
  const entity = review.entities.find(({ id, start, end }) => named && [id, `${start},${end}`].includes(named));
  return entity ? { entity } : named ? {} : review.neighbour(1);
}

export class Plugin {
  /** @type {Review | null} */
  review = null;
  /** @type {Decisions | null} */
  decisions = null;
  /** @type {import("./views/brat.js").Type[]} */
  types = [];
  /** @type {import("./commands.js").Group[]} */
  groups = [];
  bratHasStarted = false;
  /** @type {BratDocument | null} */
  #source = null;
  /** @type {BratLayout | null} */
  #data = null;
  #editedInBrat = false;
  #revealed = false;
  /** @type {Entity[] | undefined} the entities that were on the page before a dialog covered it */
  #entitiesBeforeDialog = undefined;
  /** Whether the next text comes up by itself, and the timer that runs while it is too new to have been read. */
  #openedAutomatically = false;
  #readingTimer = 0;

  /**
   * @param {string | null} account
   * @param {() => void} startBrat
   */
  constructor(account, startBrat) {
    this.served = account !== null;
    this.sidecar = account === null ? null : new Sidecar(account);
    const server = this.sidecar ?? new Stock();
    this.outbox = new Outbox(server, account ?? "", (...change) => this.#onOutboxChange(...change));
    this.stack = new Stack(this.outbox);
    this.drawing = new Drawing(() => !this.outbox.waiting.length && !this.outbox.failure);
    this.navigation = new Navigation(this, startBrat);
    this.reading = new Reading(this);
    this.bar = new Bar(this);
    this.extensions = EXTENSIONS.map((make) => make(this));
    listenToInput(this);
    addEventListener("assist-chosen", () => this.#show({ reveal: true }));
    addEventListener("beforeunload", (event) => {
      if (this.outbox.waiting.length) event.preventDefault();
    });
    for (const name of ["online", "visibilitychange"]) addEventListener(name, () => this.outbox.sync());
    this.#open(null);
    this.navigation.route();
  }

  /** @type {Record<string, (...values: any[]) => void>} a handler for each event of Brat's that loader.js passes on */
  events = {
    bratStarted: () => {
      this.bratHasStarted = true;
      const shown = () => ({
        source: this.#source,
        entities: this.#entitiesBeforeDialog,
        nested: this.review?.nesting,
      });
      if (this.served) describeEdits(shown, () => this.drawing.invalidate(), this.#queueEdit.bind(this));
    },
    collectionLoaded: ({ collection, entity_types: tree }) => {
      if (tree) this.sidecar?.types.set(pathOf(collection, ""), tree);
      if (!this.navigation.isDetached) this.types = typesOf(tree ?? []);
    },
    current: (collection, name) => {
      if (this.review && this.review.path !== pathOf(collection, name)) this.events.clearSVG();
    },
    clearSVG: () => this.navigation.isDetached || this.#open(null),
    edited: (answer) => (this.#editedInBrat = !answer.exception),
    newSourceData: (/** @type {BratDocument} */ source) => {
      const [path, content] = [pathOf(source.collection, source.document), String(source.text)];
      this.#source = source;
      this.drawing.begin();
      if (this.navigation.isDetached) return void (this.#source = null);
      if (!this.#openText(path, content) && this.#editedInBrat) this.#mergeBratEdit(entitiesOf(source));
      this.#editedInBrat = false;
      if (this.review) prepareSource(source, this.review.text);
    },
    dataReady: (data) => (this.#data = data),
    doneRendering: (collection, name, args) => {
      this.drawing.args = args;
      if (!this.review || !this.#source || !this.#data) return;
      this.drawing.read(this.#source, this.#data);
      this.#show({ reveal: !this.#revealed });
    },
  };

  /** @type {(name: string) => import("./views/brat.js").Type} */
  typeNamed = (name) => this.types.find((type) => type.name === name) ?? typesOf([{ type: name }])[0];

  /** @param {import("./commands.js").Command} command */
  allows({ when, wholeDocument }) {
    return !(wholeDocument && this.#readingTimer) && (!when || Boolean(when()));
  }

  /** @param {import("./commands.js").Command} command */
  run(command) {
    if (!this.allows(command)) return;
    this.bar.say("");
    command.run();
    this.#show({ reveal: true });
  }

  /**
   * Move the focus to where the mouse or the finger is. The text stays still, or a double click would miss.
   * @param {() => import("./document/review.js").Focus} where
   */
  point(where, { reveal = false } = {}) {
    this.bar.say("");
    this.review?.dropResize();
    this.review?.focusOn(where());
    this.#show({ reveal });
  }

  /**
   * Leave the document for another, which Brat is not going to fetch.
   * @param {string} path
   * @param {boolean} atOnce whether to show it as it was fetched ahead, without waiting for the server
   */
  expect(path, atOnce) {
    this.drawing.begin();
    this.#open(null, path);
    if (atOnce) this.#onOutboxChange(path, this.#kept(path));
  }

  focusOnAddress() {
    const { review } = this;
    if (review?.isLoaded) this.point(() => firstFocus(review), { reveal: true });
  }

  /** @param {string} path */
  openAutomatically(path) {
    this.#openedAutomatically = true;
    this.#startReadingDelay();
    location.assign(hashOf(path));
  }

  /** Ask the extensions for their commands and stops again, and show them. */
  refresh() {
    this.#onOutboxChange();
    this.#updateCommands();
    this.#show();
  }

  /**
   * Review this text, unless it is the one that is shown. Says whether it is new.
   * @param {string} path
   * @param {string} content
   */
  #openText(path, content) {
    const isSame = path === this.review?.path;
    if (isSame && content === this.review?.text.content) return false;
    if (isSame) this.bar.say(_("The text has changed. Read it again."));
    this.#openedAutomatically ||= isSame;
    this.#open(new Review(path, content));
    return true;
  }

  /**
   * A document as the server last sent it, in the form of an answer.
   * @param {string} path
   * @returns {Answer | undefined}
   */
  #kept(path) {
    const kept = this.sidecar?.kept(path);
    return kept && { refused: {}, view: { ...kept.view, ...this.stack.saved, others: [] } };
  }

  /** @param {Review | null} review */
  #open(review, path = review?.path) {
    this.review = review;
    this.decisions = review && new Decisions(review, this.stack, (message) => this.bar.say(message));
    this.#revealed = false;
    this.#updateCommands();
    document.documentElement.classList.toggle("assist-traditional", Boolean(review?.text.traditional));
    if (review?.text.traditional) this.#drawWithFont();
    this.outbox.watched = path ?? null;
    if (review) this.navigation.route();
    this.outbox.sync();
    this.#show();
  }

  /** Brat measures words as it draws, so it must draw again if the font comes late. */
  async #drawWithFont() {
    if (document.fonts.check(FONT, "ᠮ")) return;
    await document.fonts.load(FONT, "ᠮ").catch(() => {});
    this.drawing.invalidate();
  }

  /** @type {import("./edits.js").Queue} */
  #queueEdit(id, path, unsent) {
    // One that was saved is queued too, with nothing to do: so it is on the undo stack before the next view comes.
    if (unsent) this.outbox.send(path, { kind: "edit", params: unsent.params }, unsent.effect, id);
    else this.outbox.send(path, { kind: "edit", keep: "theirs" }, NO_EFFECT, id);
    if (unsent) this.#show();
  }

  /**
   * Take in an edit that was made in Brat's own dialog, ahead of the server's next view.
   * @param {Entity[]} entities
   */
  #mergeBratEdit(entities) {
    const { review, decisions } = this;
    if (!review?.isLoaded || !decisions) return;
    const known = new Map(review.view.entities.map((entity) => [entity.id, entity]));
    const merged = entities.map((entity) => ({ ...known.get(entity.id), ...entity, side: review.sideOf(entity) }));
    const drawn = new Set(entities.map(({ id }) => id));
    this.bar.say("");
    decisions.reportRemoved((this.#entitiesBeforeDialog ?? []).filter(({ id }) => id && !drawn.has(id) && this.served));
    review.nesting = false;
    review.view = { ...review.view, entities: merged };
    this.#onOutboxChange();
    if (review.focus.entity?.status !== "pending") review.focusOn({});
    this.outbox.sync();
  }

  /**
   * The outbox has changed, perhaps through an answer about some document.
   * @param {string} [path]
   * @param {Answer} [answer]
   * @param {Step[]} [steps]
   */
  #onOutboxChange(path, answer, steps = []) {
    const { outbox, navigation } = this;
    const { watched, failure } = outbox;
    if (navigation.isDetached && watched) {
      if (failure?.kind === "missing" && !this.review) return navigation.leaveToBrat(watched);
      if (failure && !this.review) [path, answer] = [watched, this.#kept(watched)];
      const kept = path === watched && answer && this.sidecar?.kept(path);
      if (kept) this.types = typesOf(kept.types);
      if (kept) this.#openText(watched, kept.view.text);
    }
    const { review } = this;
    const old = review?.isLoaded ? review.view : undefined;
    const fresh = path === review?.path ? answer?.view : undefined;
    const view = fresh ?? old;
    if (review && view) {
      const unsaved = outbox.waiting.filter((each) => each.path === review.path).map(({ effect }) => effect);
      review.update(view, unsaved);
      review.setStops(this.extensions.flatMap(({ stops }) => stops?.(review) ?? []));
    }
    if (answer?.view) this.stack.saved = { undoable: answer.view.undoable, redoable: answer.view.redoable };
    if (!path && !outbox.failure) return;
    const moves = answer ? steps.flatMap((step) => this.#reportMove(step, answer)) : [];
    const move = fresh && moves.at(-1);
    const awaited = move && move.path === path && review?.entities.find(({ id }) => id && id === move.entity);
    if (review && answer && fresh) {
      if (!old) review.focusOn(firstFocus(review));
      if (!old) navigation.fetchAhead();
      if (!old && this.#openedAutomatically) this.#startReadingDelay();
      if (!old) this.#openedAutomatically = false;
      if (old?.status.done !== fresh.status.done) this.#updateCommands();
      if (fresh.status.checksum !== review.text.checksum) this.drawing.invalidate();
      if (steps.some(({ params }) => params)) this.drawing.invalidate();
      if (awaited) review.focusOn({ entity: awaited });
      for (const step of steps) navigation.openNext(step, answer);
      if (move && move.path !== path) location.assign(hashOf(move.path));
    }
    const height = this.bar.element.offsetHeight;
    this.#show({ reveal: !this.#revealed || Boolean(awaited) });
    // The warning about a step that was just taken may have grown over the focus.
    const isUnsaved = outbox.waiting.length + outbox.refused.length > 0;
    if (isUnsaved && this.bar.element.offsetHeight > height) this.#show({ reveal: true });
  }

  /**
   * Say what an undo or a redo did. One that is refused holds no work, so it is not tried again; nor is a Reopen.
   * @param {Step} step
   * @param {Answer} answer
   * @returns {Move[]} where to look, unless the page has shown it already
   */
  #reportMove({ id, kind, undoes = "" }, { refused, moves = {} }) {
    if (!undoes && !(kind === "reopen" && refused[id])) return [];
    this.outbox.discard(id);
    this.bar.say(refused[id] ?? moves[id]?.message ?? "");
    const isShown = this.stack.taken.get(undoes)?.path === this.review?.path;
    return moves[id] && !isShown ? [moves[id]] : [];
  }

  /** The second press of a double one must not finish the document that the first brought up. */
  #startReadingDelay() {
    clearTimeout(this.#readingTimer);
    this.#readingTimer = setTimeout(() => {
      this.#readingTimer = 0;
      this.bar.show();
    }, READING_DELAY);
  }

  #updateCommands() {
    this.groups = commandGroups(this);
    this.bar.setCommands(this.groups);
  }

  #show({ reveal = false } = {}) {
    if (!dialogIsOpen()) this.#entitiesBeforeDialog = this.review?.isLoaded ? this.review.entities : undefined;
    const { review, drawing, reading, bar } = this;
    const reads = this.navigation.reading;
    drawing.show(reads ? null : review, this.typeNamed);
    this.navigation.watchOutbox();
    bar.show();
    reading.show(reads ? review : null);
    if (!reveal || !review?.isLoaded || !(reads || drawing.isDrawn)) return;
    const isFirst = !this.#revealed && !address().focus;
    const unread = isFirst && review.view.unread[0];
    this.#revealed = true;
    if (reads) return reading.reveal(unread);
    if (isFirst) scrollTo(0, 0);
    drawing.reveal(bar.element.getBoundingClientRect().top, unread);
  }

  toggleView() {
    this.navigation.toggle();
    this.#revealed = false;
    this.#updateCommands();
  }
}
