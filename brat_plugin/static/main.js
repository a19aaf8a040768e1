// Joining the parts: Brat's events, the keys, the outbox, and all that shows the review.

import { Bar } from "./bar.js";
import { Drawing, dialogIsOpen, joinSuffixes, typesOf } from "./brat.js";
import { commandGroups } from "./commands.js";
import { Decisions } from "./decisions.js";
import { _, el, useStrings } from "./dom.js";
import { keyName, takesText } from "./keys.js";
import { Outbox } from "./outbox.js";
import { Pane } from "./pane.js";
import { Review } from "./review.js";
import { Sidecar } from "./sidecar.js";
import { Stock, entitiesOf } from "./stock.js";

const FONT = '1em "Assist Mongolian"';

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

    addEventListener("beforeunload", (event) => {
      this.decisions?.keepBounds();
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
      if (path !== this.review?.path || content !== this.review.text.content) this.#open(new Review(path, content));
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
  run({ when, run }) {
    if (when && !when()) return;
    this.bar.say("");
    run();
    this.#show({ reveal: true });
  }

  /**
   * Move the focus to where the mouse is. Brat's view stays still, or a double click would miss.
   * @param {() => import("./review.js").Focus} where
   */
  point(where, { reveal = true } = {}) {
    this.bar.say("");
    this.decisions.keepBounds();
    this.review.focusOn(where());
    this.#show({ reveal });
  }

  /** @param {Review | null} review */
  #open(review) {
    this.decisions?.keepBounds();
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
      if (old?.status.done !== view.status.done) this.#offer();
      if (old && old.status.wording !== view.status.wording) this.drawing.invalidate();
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
    location.assign(`#/${next.split("/").map(encodeURIComponent).join("/")}`);
  }

  #offer() {
    this.groups = commandGroups(this);
    this.bar.offer(this.groups);
  }

  #show({ reveal = false } = {}) {
    this.drawing.show(this.review, this.typeNamed);
    this.pane.show();
    this.bar.show();
    if (!reveal || !this.review?.view || !this.drawing.isDrawn) return;
    if (!this.#revealed && !this.drawing.args.focus) scrollTo(0, 0);
    this.#revealed = true;
    this.drawing.reveal(this.bar.element.getBoundingClientRect().top);
    this.pane.reveal();
  }

  /** @param {KeyboardEvent} event */
  #pressed(event) {
    const key = keyName(event);
    const isOnButton = key === "Enter" && event.target.matches?.("#assist-bar button");
    if (isOnButton) event.stopPropagation();
    if (isOnButton || takesText(event.target) || dialogIsOpen()) return;
    if (key === "Escape" && this.review?.resized) {
      this.review.focusOn({ entity: this.review.focus.entity });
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
