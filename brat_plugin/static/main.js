// Joining the parts: Brat's events, the keys, the outbox, and all that shows the review.

import { Bar } from "./bar.js";
import { Drawing, dialogIsOpen, joinSuffixes, typesOf } from "./brat.js";
import { commandGroups } from "./commands.js";
import { Decisions } from "./decisions.js";
import { _, el, useStrings } from "./dom.js";
import { describeEdits } from "./edits.js";
import { keyName, takesText } from "./keys.js";
import { Outbox } from "./outbox.js";
import { Pane } from "./pane.js";
import { Review } from "./review.js";
import { Sidecar } from "./sidecar.js";
import { Stock, entitiesOf } from "./stock.js";

const FONT = '1em "Assist Mongolian"';
/** In milliseconds: how long a text that came up by itself is shown before it can be finished or accepted whole. */
const GLANCE = 1000;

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

const pathOf = (collection, name) => (collection + name).replace(/^\/+/, "");

/** The login is the sidecar's, so Brat's own button must end that one. */
function signOut(event) {
  event.stopImmediatePropagation();
  document.body.appendChild(el("form", { method: "post", action: "logout" })).submit();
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
  /** The document as Brat's server sent it, and as Brat's client has laid it out. */
  #source = null;
  #data = null;
  #editedInBrat = false;
  #revealed = false;
  /** The entities that were on the page before a dialog covered it. */
  #uncovered = undefined;
  /** Whether the next text comes up by itself, and the timer that runs while it is too new to have been read. */
  #unasked = false;
  #glance = 0;

  /** @param {string | null} account */
  constructor(account) {
    this.served = account !== null;
    this.server = this.served ? new Sidecar(account) : new Stock();
    this.outbox = new Outbox(this.server, account ?? "", (...news) => this.#heard(...news));
    this.drawing = new Drawing(() => !this.outbox.waiting.length && !this.outbox.failure);
    this.pane = new Pane(this);
    this.bar = new Bar(this);
    addEventListener("keydown", (event) => this.#pressed(event), { capture: true });
    addEventListener("assist-chosen", () => this.#show({ reveal: true }));

    if (this.served) {
      const shown = () => ({ source: this.#source, entities: this.#uncovered, nested: this.review?.nesting });
      describeEdits(shown, () => this.drawing.invalidate());
    }
    addEventListener("beforeunload", (event) => {
      if (this.outbox.waiting.length) event.preventDefault();
    });
    for (const name of ["online", "visibilitychange"]) addEventListener(name, () => this.outbox.sync());
    document.getElementById("svg").addEventListener("click", (event) => this.#clicked(event));
    if (this.served) document.getElementById("auth_button").addEventListener("click", signOut, { capture: true });
    this.#open(null);
  }

  events = {
    collectionLoaded: (answer) => (this.types = typesOf(answer.entity_types ?? [])),
    current: (collection, name) => {
      if (this.review && this.review.path !== pathOf(collection, name)) this.#open(null);
    },
    clearSVG: () => this.#open(null),
    edited: (answer) => (this.#editedInBrat = !answer.exception),
    newSourceData: (source) => {
      const [path, content] = [pathOf(source.collection, source.document), String(source.text)];
      this.#source = source;
      this.drawing.begin();
      const isReworded = path === this.review?.path && content !== this.review.text.content;
      if (isReworded) this.bar.say(_("The text has changed. Read it again."));
      this.#unasked ||= isReworded;
      if (path !== this.review?.path || isReworded) this.#open(new Review(path, content));
      else if (this.#editedInBrat && this.review.view) this.#adopt(entitiesOf(source));
      this.#editedInBrat = false;
      if (this.review.text.traditional) joinSuffixes(source);
    },
    dataReady: (data) => (this.#data = data),
    doneRendering: (collection, name, args) => {
      this.drawing.args = args;
      if (!this.review || !this.#data) return;
      this.drawing.read(this.#source, this.#data);
      this.#show({ reveal: !this.#revealed });
    },
  };

  /** @type {(name: string) => import("./brat.js").Type} */
  typeNamed = (name) => this.types.find((type) => type.name === name) ?? typesOf([{ type: name }])[0];

  /** @param {import("./commands.js").Command} command */
  allows({ when, sweeping }) {
    return !(sweeping && this.#glance) && (!when || Boolean(when()));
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
    this.review.dropResize();
    this.review.focusOn(where());
    this.#show({ reveal });
  }

  /** @param {Review | null} review */
  #open(review) {
    this.review = review;
    this.decisions = review && new Decisions(review, this.outbox, (message) => this.bar.say(message));
    this.#revealed = false;
    this.#offer();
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

  /** Take in an edit that was made in Brat's own dialog, ahead of the server's next view. */
  #adopt(entities) {
    const { review } = this;
    const known = new Map(review.view.entities.map((entity) => [entity.id, entity]));
    const merged = entities.map((entity) => ({ ...known.get(entity.id), ...entity, side: review.sideOf(entity) }));
    const drawn = new Set(entities.map(({ id }) => id));
    this.bar.say("");
    this.decisions.reportRemoved((this.#uncovered ?? []).filter(({ id }) => id && !drawn.has(id) && this.served));
    review.nesting = false;
    review.view = { ...review.view, entities: merged, undoable: [] };
    this.decisions.forget();
    this.#heard();
    if (review.focus.entity?.status !== "pending") review.focusOn({});
    this.outbox.sync();
  }

  /** The outbox has changed, perhaps through an answer about some document. */
  #heard(path, answer, steps = []) {
    const { review, outbox } = this;
    const old = review?.view;
    const isNews = review && path === review.path && answer.view;
    const view = isNews ? answer.view : old;
    if (view)
      review.update(
        view,
        outbox.waiting.filter((each) => each.path === review.path).map(({ effect }) => effect),
      );
    if (!path && !outbox.failure) return;
    const awaited = isNews && steps.length && review.entities.find(({ id }) => id && id === this.decisions.awaited);
    if (isNews) {
      if (!old) review.focusOn(this.#firstFocus());
      if (!old && this.#unasked) this.#awaitGlance();
      if (!old) this.#unasked = false;
      if (old?.status.done !== view.status.done) this.#offer();
      if (view.status.checksum !== review.text.checksum) this.drawing.invalidate();
      if (awaited) review.focusOn({ entity: awaited });
      for (const step of steps) if (["done", "next"].includes(step.kind)) this.#finished(step, answer);
    }
    this.#show({ reveal: !this.#revealed || Boolean(awaited) });
  }

  /** The span that the address names, as the dashboard's links do, or else the first suggestion. */
  #firstFocus() {
    const { review } = this;
    const [named = []] = URLHash.parse(location.hash).arguments.focus ?? [];
    const isNamed = ({ id, start, end }) => [id, `${start},${end}`].includes(named.join());
    const entity = review.entities.find(isNamed);
    return entity ? { entity } : named.length ? {} : review.neighbour(1);
  }

  #finished({ id }, { refused, next }) {
    this.outbox.discard(id);
    if (!next) return this.bar.say(refused[id] ?? _("No other document is waiting."));
    if (this.review.view.status.done) this.bar.say(_("%(document)s is done.", { document: this.review.path }));
    this.#unasked = true;
    this.#awaitGlance();
    location.assign(`#/${next.split("/").map(encodeURIComponent).join("/")}`);
  }

  /** The second press of a double one must not finish the document that the first brought up. */
  #awaitGlance() {
    clearTimeout(this.#glance);
    this.#glance = setTimeout(() => {
      this.#glance = 0;
      this.bar.show();
    }, GLANCE);
  }

  #offer() {
    this.groups = commandGroups(this);
    this.bar.offer(this.groups);
  }

  #show({ reveal = false } = {}) {
    if (!dialogIsOpen()) this.#uncovered = this.review?.view ? this.review.entities : undefined;
    this.drawing.show(this.review, this.typeNamed);
    this.pane.show();
    this.bar.show();
    if (!reveal || !this.review?.view || !this.drawing.isDrawn) return;
    if (!this.#revealed && !this.drawing.args.focus) scrollTo(0, 0);
    const unread = !this.#revealed && !this.drawing.args.focus && this.review.view.unread[0];
    this.#revealed = true;
    this.drawing.reveal(this.bar.element.getBoundingClientRect().top, unread);
    this.pane.reveal();
  }

  /** @param {KeyboardEvent} event */
  #pressed(event) {
    const key = keyName(event);
    const isOnButton = key === "Enter" && event.target.matches?.("#assist-bar button");
    if (isOnButton) event.stopPropagation();
    if (isOnButton || takesText(event.target) || dialogIsOpen()) return;
    if (key === "Escape" && (this.review?.resized || this.review?.nesting)) {
      this.review.dropResize();
      this.review.nesting = false;
      return this.#show();
    }
    const command = this.groups.flatMap(({ commands }) => commands).find(({ keys }) => keys.includes(key));
    if (!command) return;
    event.preventDefault();
    event.stopPropagation();
    if (command.repeats || !event.repeat) this.run(command);
  }

  /** @param {MouseEvent} event */
  #clicked(event) {
    const { review } = this;
    if (!review?.view || dialogIsOpen()) return;
    const entity = review.entities.find(({ id }) => id && id === event.target.dataset.spanId);
    const word = this.drawing.wordAt(event);
    if (entity || word) this.point(() => (entity ? { entity } : review.at(word)), { reveal: false });
  }
}
