// Review by name: as many places as fit on the screen, and one key that settles exactly those. Nothing scrolls.

import { resizeAdvice } from "./bar.js";
import { Pass, askPlaces } from "./byname-pass.js";
import { openDialog } from "./dialogs.js";
import { _, chip, el, fill, paint, present } from "../dom.js";
import { isTraditional } from "../document/text.js";

/**
 * @import { Choice, Name, Place } from "./byname-pass.js"
 * @import { Plugin } from "../main.js"
 * @typedef {{places: Place[], element: HTMLElement, box: HTMLInputElement, isName: boolean}} Row
 *   one place, or the heading of a name's places on the screen
 */

/** In milliseconds: how long a screen is shown before it can be settled, so that a double press settles only one. */
const LOOKING_DELAY = 500;
/** In milliseconds: how often the state of saving is read, and when the server is asked to index the collection. */
const [POLL, WARM_UP] = [300, 3000];
/** More places than anybody can check at a glance, however large the screen. */
const MOST = 40;

/** @type {(plugin: Plugin) => import("../extensions.js").Extension} */
export function byName(plugin) {
  if (!plugin.served) return {};
  const href = new URL("byname.css", import.meta.url).href;
  document.head.append(Object.assign(document.createElement("link"), { rel: "stylesheet", href }));
  let isFirst = true;
  return {
    commands({ review, decisions }) {
      if (isFirst) begin(plugin, review.path);
      isFirst = false;
      const runOne = () => {
        const { entity } = review.focus;
        if (review.resized) decisions.say(resizeAdvice());
        else if (entity) new Screen(plugin, { words: review.text.slice(entity), type: entity.type });
      };
      const one = { id: "name", keys: ["N"], label: _("Name…"), help: _("Accept this name in the whole collection") };
      const help = _("Review the whole collection by name, the commonest first");
      const all = { id: "by-name", keys: ["Shift+N"], label: _("By name…"), help, seldom: true };
      const commands = [
        { ...one, when: () => review.focus.entity?.side === "target", run: runOne },
        { ...all, run: () => void new Screen(plugin) },
      ];
      return [{ name: "many", title: "", commands }];
    },
  };
}

/**
 * Start the pass if the first page's button led here. Otherwise have the server get ready for it.
 * @param {Plugin} plugin
 * @param {string} path
 */
function begin(plugin, path) {
  if (location.search !== "?by-name") {
    const warmUp = () => askPlaces({ document: path, most: 0 }).catch(() => {});
    return void setTimeout(() => plugin.outbox.failure || warmUp(), WARM_UP);
  }
  history.replaceState(null, "", location.pathname + location.hash);
  setTimeout(() => new Screen(plugin));
}

/** @type {(before: string, words: string, after: string) => HTMLElement} */
const context = (before, words, after) =>
  el(
    "span.assist-context",
    { dir: "auto" },
    el("span", {}, el("span", {}, before)),
    el("mark", {}, words),
    el("span", {}, after),
  );

class Screen {
  /** @type {Row[]} */
  #rows = [];
  /** @type {Row | undefined} */
  #current;
  #shownAt = 0;
  /** Why no places came, and what the last key did. */
  #failure = "";
  #notice = "";
  #isLooking = false;
  #list = el("div.assist-places");
  #detail = el("div.assist-detail");
  #count = el("small");
  #status = el("p", { role: "status" });

  /**
   * @param {Plugin} plugin
   * @param {Name} [only]
   */
  constructor(plugin, only) {
    this.plugin = plugin;
    this.pass = new Pass(plugin, only);
    const commands = plugin.groups.flatMap((group) => group.commands);
    const types = commands.flatMap(({ type, keys }) => (type ? { type, keys } : []));
    /** @type {(label: string, keys: string[], act: () => void) => import("./dialogs.js").Choice} */
    const stay = (label, keys, act) => ({ label, keys, run: () => this.#act(act) });
    const choices = present([
      { label: _("Accept ticked"), keys: ["Enter"], run: () => this.#settle() },
      stay(_("Not a name"), ["X", "Delete", "Backspace"], () => this.#toggleRejection()),
      stay(_("All or none"), ["A"], () => this.#tick(this.#shown)),
      !only && stay(_("Skip name"), ["N"], () => this.#skip()),
      stay(_("Undo"), ["Z", "Ctrl+Z"], () => this.#undo()),
      { label: _("Close"), keys: ["Escape"] },
      ...types.map(({ type, keys }) => stay(type.label, keys, () => this.#choose("accept", type.name))),
    ]);
    const title = only ? _("Mark “%(words)s” in the collection", { words: only.words }) : _("Review by name");
    const typeButtons = el("div.assist-types");
    this.dialog = openDialog("places", [title], [this.#list, this.#detail, this.#status, typeButtons], choices);
    this.dialog.querySelector("h2")?.append(" ", this.#count);
    const buttons = /** @type {HTMLElement[]} */ ([...this.dialog.querySelectorAll("footer button")]);
    typeButtons.append(...buttons.slice(choices.length - types.length).map((each, at) => paint(each, types[at].type)));
    this.dialog.addEventListener("keydown", (event) => this.#onArrow(event));
    const resizing = new ResizeObserver(() => this.#rows.length && this.#layOut());
    resizing.observe(this.#list);
    const timer = setInterval(() => this.#showStatus(), POLL);
    this.dialog.addEventListener("close", () => {
      clearInterval(timer);
      resizing.disconnect();
    });
    this.#next();
  }

  /** The places on the screen. They are the first that wait. */
  get #shown() {
    return this.#rows.flatMap(({ places, isName }) => (isName ? [] : places));
  }

  /** Show the next screen at once if its places are here, and fetch ahead. */
  async #next() {
    this.#isLooking = true;
    this.#layOut();
    try {
      await this.pass.fill();
      this.#failure = "";
    } catch (error) {
      this.#failure = (error instanceof Error && error.message) || _("The server cannot be reached.");
    }
    this.#isLooking = false;
    // No place is added to a screen that somebody is reading already.
    if (!this.#rows.length) this.#layOut();
  }

  /** Put as many places on the screen as fit there whole. */
  #layOut() {
    const list = this.#list;
    const [old, offered] = [this.#shown, this.pass.waiting.slice(0, MOST)];
    const letters = offered.map(({ words }) => words).join("");
    if (letters) this.dialog.classList.toggle("assist-columns", isTraditional(letters));
    this.#draw(offered);
    const frame = list.getBoundingClientRect();
    const fitting = this.#rows.filter(({ element, isName }) => {
      const { right, bottom } = element.getBoundingClientRect();
      return !isName && right <= frame.right + 1 && bottom <= frame.bottom + 1;
    });
    const shown = offered.slice(0, Math.max(fitting.length, 1));
    const focused = this.#current?.places[0];
    this.#draw(shown);
    if (shown.some((place) => !old.includes(place))) this.#shownAt = performance.now();
    const rows = this.#rows.filter(({ isName }) => !isName);
    this.#focus(rows.find(({ places }) => places[0] === focused) ?? rows[0]);
    if (!shown.length) list.append(el("p.assist-quiet", {}, this.#whyEmpty()));
  }

  #whyEmpty() {
    if (this.#isLooking) return _("Looking…");
    if (this.#failure) return [this.#failure, _("Enter tries again.")].join(" ");
    if (this.pass.only) return _("This name is not waiting for a decision anywhere.");
    return _("That was the last name. Now read each document for what was left or missed, and mark it done.");
  }

  /** @param {Place[]} places */
  #draw(places) {
    /** @type {Place[][]} */
    const names = [];
    for (const place of places) {
      if (names.at(-1)?.[0].name === place.name) names.at(-1)?.push(place);
      else names.push([place]);
    }
    this.#rows = [];
    const sections = names.map((own) => {
      const [{ source, words, left }] = own;
      const title = el("bdi", {}, this.pass.only?.words ?? source?.[1] ?? words);
      const count = left > own.length && el("small", {}, _("%(count)s left", { count: left }));
      const heading = this.#row(own, true, title, count);
      const rows = own.map((place) => {
        const percent = place.doubtful && place.confidence && `${Math.round(100 * place.confidence)}%`;
        const doubt = el("small.assist-doubt", {}, place.suggested ? percent : _("not suggested"));
        const row = this.#row([place], false, context(place.before, place.words, place.after), doubt, el("span"));
        row.classList.toggle("assist-doubtful", place.doubtful);
        row.dataset.place = JSON.stringify([place.document, place.start, place.end, place.suggested]);
        return row;
      });
      return el("section", {}, heading, el("div", {}, ...rows));
    });
    this.#list.replaceChildren(...sections);
    this.#showChoices();
  }

  /**
   * @param {Place[]} places
   * @param {boolean} isName
   * @param {...import("../dom.js").Child} children
   */
  #row(places, isName, ...children) {
    const box = /** @type {HTMLInputElement} */ (el("input", { type: "checkbox" }));
    const element = el(isName ? "label.assist-heading" : "label.assist-place", {}, box, ...children);
    const row = { places, element, box, isName };
    box.onfocus = () => this.#current !== row && this.#focus(row);
    box.onchange = () => {
      this.#current = row;
      this.#act(() => this.#tick(places));
    };
    this.#rows.push(row);
    return element;
  }

  #showChoices() {
    for (const { places, element, box, isName } of this.#rows) {
      const ticked = places.filter(({ verdict }) => verdict === "accept").length;
      box.checked = ticked === places.length;
      box.indeterminate = ticked > 0 && !box.checked;
      if (isName) continue;
      const [{ verdict, type, suggested }] = places;
      const look = this.plugin.typeNamed((verdict === "leave" && suggested) || type);
      paint(element, look).dataset.verdict = verdict;
      const label = verdict === "reject" ? el("span.assist-chip.assist-error", {}, _("Not a name")) : chip(look);
      element.lastChild?.replaceWith(label);
    }
  }

  /** @param {Row | undefined} row */
  #focus(row) {
    this.#current = row;
    for (const each of this.#rows) each.element.classList.toggle("assist-current", each === row);
    (row?.box ?? this.#list.parentElement)?.focus({ preventScroll: true });
    const place = row?.places[0];
    /** @type {(quote: string[]) => import("../dom.js").Child[]} */
    const marked = ([before, words, after]) => [before, el("mark", {}, words), after];
    const where = el("small", {}, " ", el("bdi", {}, place?.document));
    const lines = place && [
      el("p", { dir: "auto" }, ...marked([place.before, place.words, place.after]), where),
      place.source && el("p.assist-quiet", { dir: "auto" }, ...marked(place.source)),
    ];
    this.#detail.replaceChildren(...present(lines ?? []));
    this.#showStatus();
  }

  #showStatus() {
    const { waiting, failure, refused } = this.plugin.outbox;
    const count = this.pass.rest + this.pass.waiting.filter(({ suggested }) => suggested).length;
    this.#count.textContent = count ? _("%(count)s left", { count }) : "";
    const kept = _("Steps not saved yet: %(count)s. They are kept, and you can go on.", { count: waiting.length });
    const remedy = _("Close this list to deal with that.");
    const problem = refused.length ? `${refused[0].refusal} ${remedy}` : failure && kept;
    this.#status.className = problem ? "assist-error" : "assist-quiet";
    const advice = _("Untick what is wrong: it stays undecided.");
    fill(this.#status, [problem || [this.#notice || advice, waiting.length ? _("Saving…") : ""].join(" ")]);
  }

  /**
   * Do something after which the list stays open, and the keyboard stays in it.
   * @param {() => void} action
   */
  #act(action) {
    this.#notice = "";
    action();
    this.#showChoices();
    this.#focus(this.#current);
    return false;
  }

  /**
   * @param {Choice["verdict"]} verdict
   * @param {string} [type]
   */
  #choose(verdict, type) {
    const choice = type ? { verdict, type } : { verdict };
    if (this.#current) this.pass.choose(this.#current.places, choice, this.#current.isName);
  }

  #toggleRejection() {
    const isRejected = this.#current?.places.every(({ verdict }) => verdict === "reject");
    this.#choose(isRejected ? "accept" : "reject");
  }

  /** @param {Place[]} places */
  #tick(places) {
    const verdict = places.every((place) => place.verdict === "accept") ? "leave" : "accept";
    for (const place of places) place.verdict = verdict;
  }

  #skip() {
    if (!this.#current) return;
    this.pass.skip(this.#current.places[0].name);
    this.#next();
  }

  #undo() {
    if (!this.pass.undo()) return void (this.#notice = _("There is nothing to undo."));
    this.#current = undefined;
    this.#notice = _("The last screen is undone.");
    this.#layOut();
  }

  /** @returns {boolean} whether the list is finished with */
  #settle() {
    const { pass, plugin } = this;
    const count = this.#shown.length;
    if (!count && !this.#failure) return !this.#isLooking;
    if (plugin.outbox.refused.length || performance.now() - this.#shownAt < LOOKING_DELAY) return this.#act(() => {});
    if (count) {
      const accepted = pass.settle(count).filter(({ verdict }) => verdict === "accept");
      this.#notice = _("Accepted: %(count)s.", { count: accepted.length });
      plugin.decisions?.say(this.#notice);
    }
    if (pass.only && !pass.waiting.length && !pass.hasMore) return true;
    this.#next();
    return false;
  }

  /** @param {KeyboardEvent} event */
  #onArrow(event) {
    const by = { ArrowDown: 1, ArrowRight: 1, ArrowUp: -1, ArrowLeft: -1 }[event.key];
    if (!by) return;
    event.preventDefault();
    // The heading of a single place would only cost a key.
    const stops = this.#rows.filter((row) => row === this.#current || !row.isName || row.places.length > 1);
    this.#focus(stops[stops.findIndex((row) => row === this.#current) + by] ?? this.#current);
  }
}
