// Joining the parts: Brat's events, the keys, the outbox, and all that shows the review.

import { Bar } from "./bar.js";
import { Drawing, dialogIsOpen, joinSuffixes, typesOf } from "./brat.js";
import { commandGroups } from "./commands.js";
import { Decisions, NO_EFFECT } from "./decisions.js";
import { _, bratElement, useStrings } from "./dom.js";
import { describeEdits } from "./edits.js";
import { EXTENSIONS } from "./extensions.js";
import { keyName, takesText } from "./keys.js";
import { Outbox } from "./outbox.js";
import { Pane } from "./pane.js";
import { Review } from "./review.js";
import { Sidecar } from "./sidecar.js";
import { Stack } from "./stack.js";
import { Stock, entitiesOf } from "./stock.js";

/**
 * @import { Answer, Move, Step } from "./outbox.js"
 * @import { Entity } from "./review.js"
 */

const FONT = '1em "Assist Mongolian"';
/** In milliseconds: how long a text that came up by itself is shown before it can be finished or accepted whole. */
const READING_DELAY = 1000;

/**
 * @param {string | null} account who has signed in to the sidecar; null in a Brat that somebody else runs
 * @param {Record<string, string>} strings
 * @returns {(event: string, values: unknown[]) => void} what takes the events of Brat's dispatcher
 */
export function start(account, strings) {
  useStrings(strings);
  const plugin = new Plugin(account);
  return (event, values) => plugin.events[event](...values);
}

/** @type {(collection: string, name: string) => string} */
const pathOf = (collection, name) => (collection + name).replace(/^\/+/, "");

/** @param {string} path */
const goTo = (path) => location.assign(`#/${path.split("/").map(encodeURIComponent).join("/")}`);

/**
 * The login is the sidecar's, so Brat's own button must end that one.
 * @param {Event} event
 */
function signOut(event) {
  event.stopImmediatePropagation();
  const form = Object.assign(document.createElement("form"), { method: "post", action: "logout" });
  document.body.appendChild(form).submit();
}

/**
 * The span that the address names, as the dashboard's links do, or else the first suggestion.
 * @param {Review} review
 */
function firstFocus(review) {
  const [named = []] = URLHash.parse(location.hash).arguments.focus ?? [];
  const entity = review.entities.find(({ id, start, end }) => [id, `${start},${end}`].includes(named.join()));
  return entity ? { entity } : named.length ? {} : review.neighbour(1);
}

export class Plugin {
  /** @type {Review | null} */
  review = null;
  /** @type {Decisions | null} */
  decisions = null;
  /** @type {import("./brat.js").Type[]} */
  types = [];
  /** @type {import("./commands.js").Group[]} */
  groups = [];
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

  /** @param {string | null} account */
  constructor(account) {
    this.served = account !== null;
    this.sidecar = account === null ? null : new Sidecar(account);
    const server = this.sidecar ?? new Stock();
    this.outbox = new Outbox(server, account ?? "", (...change) => this.#onOutboxChange(...change));
    this.stack = new Stack(this.outbox);
    this.drawing = new Drawing(() => !this.outbox.waiting.length && !this.outbox.failure);
    this.pane = new Pane(this);
    this.bar = new Bar(this);
    this.extensions = EXTENSIONS.map((make) => make(this));
    addEventListener("keydown", (event) => this.#onKey(event), { capture: true });
    addEventListener("assist-chosen", () => this.#show({ reveal: true }));

    if (this.served) {
      const shown = () => ({
        source: this.#source,
        entities: this.#entitiesBeforeDialog,
        nested: this.review?.nesting,
      });
      describeEdits(
        shown,
        () => this.drawing.invalidate(),
        (...edit) => this.#queueEdit(...edit),
      );
    }
    addEventListener("beforeunload", (event) => {
      if (this.outbox.waiting.length) event.preventDefault();
    });
    for (const name of ["online", "visibilitychange"]) addEventListener(name, () => this.outbox.sync());
    bratElement("svg").addEventListener("click", (event) => this.#onClick(event));
    if (this.served) bratElement("auth_button").addEventListener("click", signOut, { capture: true });
    this.#open(null);
  }

  /** @type {Record<string, (...values: any[]) => void>} a handler for each event of Brat's that loader.js passes on */
  events = {
    collectionLoaded: (answer) => (this.types = typesOf(answer.entity_types ?? [])),
    current: (collection, name) => {
      if (this.review && this.review.path !== pathOf(collection, name)) this.#open(null);
    },
    clearSVG: () => this.#open(null),
    edited: (answer) => (this.#editedInBrat = !answer.exception),
    newSourceData: (/** @type {BratDocument} */ source) => {
      const [path, content] = [pathOf(source.collection, source.document), String(source.text)];
      this.#source = source;
      this.drawing.begin();
      const textChanged = path === this.review?.path && content !== this.review.text.content;
      if (textChanged) this.bar.say(_("The text has changed. Read it again."));
      this.#openedAutomatically ||= textChanged;
      if (path !== this.review?.path || textChanged) this.#open(new Review(path, content));
      else if (this.#editedInBrat) this.#mergeBratEdit(entitiesOf(source));
      this.#editedInBrat = false;
      if (this.review?.text.traditional) joinSuffixes(source);
    },
    dataReady: (data) => (this.#data = data),
    doneRendering: (collection, name, args) => {
      this.drawing.args = args;
      if (!this.review || !this.#source || !this.#data) return;
      this.drawing.read(this.#source, this.#data);
      this.#show({ reveal: !this.#revealed });
    },
  };

  /** @type {(name: string) => import("./brat.js").Type} */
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
   * Move the focus to where the mouse is. Brat's view stays still, or a double click would miss.
   * @param {() => import("./review.js").Focus} where
   */
  point(where, { reveal = true } = {}) {
    this.bar.say("");
    this.review?.dropResize();
    this.review?.focusOn(where());
    this.#show({ reveal });
  }

  /** Ask the extensions for their commands and stops again, and show them. */
  refresh() {
    this.#onOutboxChange();
    this.#updateCommands();
    this.#show();
  }

  /** @param {Review | null} review */
  #open(review) {
    this.review = review;
    this.decisions = review && new Decisions(review, this.stack, (message) => this.bar.say(message));
    this.#revealed = false;
    this.#updateCommands();
    this.pane.prepare(review?.text);
    if (review?.text.traditional) this.#drawWithFont();
    this.outbox.watched = review?.path ?? null;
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
    const { review, outbox } = this;
    const old = review?.isLoaded ? review.view : undefined;
    const fresh = path === review?.path ? answer?.view : undefined;
    const view = fresh ?? old;
    if (review && view) {
      const unsaved = outbox.waiting.filter((each) => each.path === review.path).map(({ effect }) => effect);
      review.update(view, unsaved);
      review.setStops(this.extensions.flatMap(({ stops }) => stops?.(review) ?? []));
    }
    if (answer?.view) this.stack.saved = answer.view;
    if (!path && !outbox.failure) return;
    const moves = answer ? steps.flatMap((step) => this.#reportMove(step, answer)) : [];
    const move = fresh && moves.at(-1);
    const awaited = move && move.path === path && review?.entities.find(({ id }) => id && id === move.entity);
    if (review && answer && fresh) {
      if (!old) review.focusOn(firstFocus(review));
      if (!old && this.#openedAutomatically) this.#startReadingDelay();
      if (!old) this.#openedAutomatically = false;
      if (old?.status.done !== fresh.status.done) this.#updateCommands();
      if (fresh.status.checksum !== review.text.checksum) this.drawing.invalidate();
      if (steps.some(({ params }) => params)) this.drawing.invalidate();
      if (awaited) review.focusOn({ entity: awaited });
      for (const step of steps) if (["done", "next"].includes(step.kind)) this.#openNext(step, answer);
      if (move && move.path !== path) goTo(move.path);
    }
    this.#show({ reveal: !this.#revealed || Boolean(awaited) });
  }

  /**
   * Say what an undo or a redo did. One that is refused is not tried again.
   * @param {Step} step
   * @param {Answer} answer
   * @returns {Move[]} where to look, unless the page has shown it already
   */
  #reportMove({ id, undoes }, { refused, moves = {} }) {
    if (!undoes) return [];
    this.outbox.discard(id);
    this.bar.say(refused[id] ?? moves[id]?.message ?? "");
    const isShown = this.stack.taken.get(undoes)?.path === this.review?.path;
    return moves[id] && !isShown ? [moves[id]] : [];
  }

  /**
   * @param {Step} step
   * @param {Answer} answer
   */
  #openNext({ id }, { refused, disputed, next }) {
    if (disputed?.includes(id)) return;
    this.outbox.discard(id);
    if (!next) return this.bar.say(refused[id] ?? _("No other document is waiting."));
    if (this.review?.view.status.done) this.bar.say(_("%(document)s is done.", { document: this.review.path }));
    this.#openedAutomatically = true;
    this.#startReadingDelay();
    goTo(next);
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
    this.drawing.show(this.review, this.typeNamed);
    this.pane.show();
    this.bar.show();
    if (!reveal || !this.review?.isLoaded || !this.drawing.isDrawn) return;
    if (!this.#revealed && !this.drawing.args.focus) scrollTo(0, 0);
    const unread = !this.#revealed && !this.drawing.args.focus && this.review.view.unread[0];
    this.#revealed = true;
    this.drawing.reveal(this.bar.element.getBoundingClientRect().top, unread);
    this.pane.reveal();
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    const key = keyName(event);
    const isOnButton = key === "Enter" && event.target instanceof Element && event.target.matches("#assist-bar button");
    if (isOnButton) event.stopPropagation();
    if (isOnButton || takesText(event.target) || dialogIsOpen()) return;
    if (key === "Escape" && (this.review?.resized || this.review?.nesting)) {
      this.review.dropResize();
      this.review.nesting = false;
      return this.#show();
    }
    const bound = this.groups.flatMap(({ commands }) => commands).filter(({ keys }) => keys.includes(key));
    const allowed = bound.filter((each) => this.allows(each));
    const command = allowed.find(({ overrides }) => overrides) ?? allowed[0] ?? bound[0];
    if (!command) return;
    event.preventDefault();
    event.stopPropagation();
    if (command.repeats || !event.repeat) this.run(command);
  }

  /** @param {MouseEvent} event */
  #onClick(event) {
    const { review } = this;
    if (!review?.isLoaded || dialogIsOpen()) return;
    const spanId = event.target instanceof SVGElement && event.target.dataset.spanId;
    const entity = review.entities.find(({ id }) => id && id === spanId);
    const word = this.drawing.wordAt(event);
    const clicked = entity ?? word;
    const hint = clicked && !review.nesting && review.hintAt(clicked);
    const stop = clicked && review.stopAt(clicked);
    if (stop) this.point(() => stop, { reveal: false });
    else if (hint) this.point(() => ({ hint }), { reveal: false });
    else if (entity) this.point(() => ({ entity }), { reveal: false });
    else if (word) this.point(() => review.at(word), { reveal: false });
  }
}
