// Which document is shown, and in which view. Under the sidecar, the reading view does without Brat's client: that is
// started when it is first needed, and hears nothing of the address or the window while the reading view is shown.

import { _ } from "./dom.js";

/** @import { Answer, Step } from "./saving/outbox.js" */

const CHOICE = "brat-assist view";
/** plugin.css and reading.css have the same query. */
const HANDHELD = "(pointer: coarse), (max-width: 899px)";
/** In milliseconds: how long Done waits for the server before it opens a document that was fetched ahead. */
const PATIENCE = 5000;
/** In milliseconds: how often the documents ahead are fetched again. */
const RENEWAL = 60000;

/** @param {string} path */
export const hashOf = (path) => `#/${path.split("/").map(encodeURIComponent).join("/")}`;

/** The document that the address names, and the span in it, as Brat reads them: `#/COLLECTION/NAME?focus=T3`. */
export function address() {
  const [encoded, query] = location.hash.slice(1).split("?");
  const path = (new URLSearchParams(`path=${encoded.replace(/[+&]/g, encodeURIComponent)}`).get("path") ?? "").replace(
    /^\/+/,
    "",
  );
  const focus = new URLSearchParams(query).get("focus")?.split(",")[0].replace("~", ",");
  return { path: path.endsWith("/") ? "" : path, focus };
}

export class Navigation {
  /** Whether the reading view is shown. */
  reading = false;
  /** @type {string | null} `reading` or `brat`, once the annotator has chosen */
  #choice = null;
  #traditional = false;
  /** The documents that only one view can show: one that came up without the server, and one in no collection. */
  #only = { reading: "", brat: "" };
  /** @type {string[]} the documents that were fetched ahead, in the order of the queue */
  #ahead = [];
  /** @type {Step | undefined} the Done that the annotator is waiting on */
  #leaving = undefined;
  #timer = 0;
  #renewal = 0;

  /**
   * @param {import("./main.js").Plugin} plugin
   * @param {() => void} startBrat does nothing if it has been started
   */
  constructor(plugin, startBrat) {
    this.plugin = plugin;
    this.startBrat = startBrat;
    try {
      this.#choice = localStorage.getItem(CHOICE);
    } catch {
      // The browser keeps nothing, so the choice lasts as long as the page.
    }
    /** @param {Event} event */
    const keepFromBrat = (event) => this.isDetached && event.stopImmediatePropagation();
    addEventListener("hashchange", () => this.route({ moved: true }), { capture: true });
    for (const name of ["hashchange", "resize"]) addEventListener(name, keepFromBrat, { capture: true });
  }

  /** Whether documents come from the sidecar alone. */
  get isDetached() {
    return this.reading && this.plugin.served;
  }

  /** Show the address's document in the view that is wanted. */
  route({ moved = false } = {}) {
    const { plugin } = this;
    const [{ path }, wasDetached] = [address(), this.isDetached];
    this.#traditional = plugin.review?.text.traditional ?? this.#traditional;
    const isWanted = this.#choice ? this.#choice === "reading" : this.#traditional || matchMedia(HANDHELD).matches;
    this.reading = Boolean(path) && path !== this.#only.brat && (isWanted || path === this.#only.reading);
    document.documentElement.classList.toggle("assist-reads", this.reading);
    if (this.isDetached && path !== plugin.outbox.watched) plugin.expect(path, path === this.#only.reading);
    else if (this.isDetached && moved) plugin.focusOnAddress();
    if (this.isDetached) return;
    if (wasDetached && plugin.bratHasStarted && !moved) dispatcher.post("forceUpdate");
    this.startBrat();
  }

  toggle() {
    const { outbox, bar } = this.plugin;
    if (this.isDetached && outbox.failure) return bar.say(_("Brat's drawing needs the server."));
    this.#choice = this.reading ? "brat" : "reading";
    this.#only.reading = "";
    try {
      localStorage.setItem(CHOICE, this.#choice);
    } catch {
      // As above.
    }
    this.route();
  }

  /** @param {string} path a document that the sidecar does not know, and Brat may */
  leaveToBrat(path) {
    this.#only.brat = path;
    this.route();
  }

  /** Fetch the documents that come next, and do so again from time to time: a new model changes their suggestions. */
  async fetchAhead() {
    const { sidecar, review, outbox } = this.plugin;
    clearTimeout(this.#renewal);
    this.#renewal = setTimeout(() => this.fetchAhead(), RENEWAL);
    if (!sidecar || !review || outbox.failure || document.hidden) return;
    this.#ahead = await sidecar.fetchAhead(review.path).catch(() => this.#ahead);
  }

  /** If a Done waits for a link that is down or silent, go on without it. */
  watchOutbox() {
    const { outbox, decisions } = this.plugin;
    const leaving = outbox.waiting.find(({ step }) => step.id === decisions?.leftWith)?.step;
    if (leaving === this.#leaving && !(this.#timer && outbox.failure)) return;
    clearTimeout(this.#timer);
    this.#leaving = leaving;
    this.#timer = leaving ? setTimeout(() => this.#openAhead(), outbox.failure ? 0 : PATIENCE) : 0;
  }

  #openAhead() {
    const { outbox, review, bar } = this.plugin;
    this.#timer = 0;
    const left = new Set(outbox.waiting.filter(({ step }) => isLeaving(step)).map(({ path }) => path));
    const next = this.#ahead.find((path) => !left.has(path));
    if (!next) return bar.say(_("The next document opens when the server answers."));
    bar.say(_("%(document)s will be saved when the server answers.", { document: review?.path ?? "" }));
    this.#only.reading = next;
    this.plugin.openAutomatically(next);
  }

  /**
   * The server has answered a step on the document that is shown.
   * @param {Step} step
   * @param {Answer} answer
   */
  openNext(step, { refused, disputed, next }) {
    const { outbox, review, bar } = this.plugin;
    if (!isLeaving(step) || disputed?.includes(step.id)) return;
    outbox.discard(step.id);
    if (!next) return bar.say(refused[step.id] ?? _("No other document is waiting."));
    if (review?.view.status.done) bar.say(_("%(document)s is done.", { document: review.path }));
    this.plugin.openAutomatically(next);
  }
}

/** @param {Step} step */
const isLeaving = ({ kind }) => kind === "done" || kind === "next";
