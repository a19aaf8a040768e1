// Brat's own drawing, kept in step with the review.
// Drawing a chapter takes Brat far longer than a key may, so a decision is shown at once: by restyling what is
// drawn, or with a stand-in on top. Brat draws again when the annotator points at a stand-in, and after a pause if
// the page would otherwise stay hard to read.

import { dress, el, fill } from "./dom.js";
import { askBrat, bratIsBusy, sleep } from "./http.js";
import { entitiesOf } from "./stock.js";
import { inOrder, length, overlap } from "./text.js";

/** @typedef {{name: string, label: string, colour: string, ink: string, hotkey?: string}} Type */

/** In milliseconds: a drawing that nobody notices, and the pause after a key that a slower one waits for. */
const [QUICK, PAUSE] = [60, 8000];
const POLL = 120;

/**
 * The types that an annotator can choose, from Brat's tree of them.
 * @returns {Type[]}
 */
export function typesOf(tree) {
  const valid = (colour, otherwise) => (CSS.supports("color", colour) ? colour : otherwise);
  return tree.filter(Boolean).flatMap(({ type, labels, bgColor, fgColor, hotkey, unused, children = [] }) => {
    const look = { label: labels?.[0] ?? type, colour: valid(bgColor, "#ddd"), ink: valid(fgColor, "black") };
    return [...(unused ? [] : [{ name: type, hotkey, ...look }]), ...typesOf(children)];
  });
}

/** Whether a dialog is open, Brat's or ours. Brat's invisible "please wait" does not count. */
export function dialogIsOpen() {
  const isShown = (dialog) => dialog.style.display !== "none" && !dialog.querySelector("#waiter");
  return Boolean(document.querySelector("dialog[open]")) || [...document.querySelectorAll(".ui-dialog")].some(isShown);
}

/** Brat cuts words at U+202F, and a Mongolian suffix that is drawn apart from its stem takes the wrong letter forms. */
export function joinSuffixes(source) {
  const characters = Array.from(String(source.text));
  const joined = [];
  for (const [start, end] of source.token_offsets) {
    if (joined.at(-1)?.[1] === start - 1 && characters[start - 1] === "\u202f") joined.at(-1)[1] = end;
    else joined.push([start, end]);
  }
  source.token_offsets = joined;
}

export class Drawing {
  /** Brat's arguments from the address. The object is shared with Brat. */
  args = {};
  #svg = document.getElementById("svg");
  #overlay = document.body.appendChild(el("div", { id: "assist-overlay" }));
  /** What is on the page: the words as `{start, end, node, hasRoom}`, and each entity with its elements. */
  #chunks = [];
  #drawn = [];
  /** What Brat's drawing gets wrong, and what it got wrong when it was last asked to draw again. */
  #wrong = "";
  #tried = "";
  /** Whether an arc leads nowhere, or a stand-in covers the line above because its own has no room for labels. */
  #untidy = false;
  #invalid = false;
  #cost = 0;
  #began = 0;
  #lastUse = 0;
  #mouseIsDown = false;
  #timer = 0;
  #anchor = null;

  /** @param {() => boolean} isSaved whether the server has all the steps, so that it would draw them */
  constructor(isSaved) {
    this.isSaved = isSaved;
    for (const name of ["keydown", "mousedown", "mouseup", "mousemove", "wheel"]) {
      const used = (event) => ([this.#lastUse, this.#mouseIsDown] = [performance.now(), event.buttons > 0]);
      addEventListener(name, used, { capture: true, passive: true });
    }
  }

  get isDrawn() {
    return this.#chunks.length > 0;
  }

  /** Brat is about to clear the page and draw. */
  begin() {
    this.#began = performance.now();
    this.#chunks = this.#drawn = [];
  }

  /** Brat has drawn `data`, which it made from `source`. */
  read(source, data) {
    const all = (selector) => [...this.#svg.querySelectorAll(selector)];
    this.#chunks = all(".text [data-chunk-id]").map(({ dataset, firstChild }) => {
      const { from, to, row } = data.chunks[dataset.chunkId];
      return { start: from, end: to, node: firstChild, hasRoom: row.hasAnnotations };
    });
    const shades = all("svg > .highlight > rect");
    this.#drawn = entitiesOf(source).map((entity) => {
      const span = data.spans[entity.id];
      const isUnder = (rect, { x, y }) => rect.getAttribute("x") === String(x) && rect.getAttribute("y") === String(y);
      const shown = span.fragments.filter(({ highlightPos }) => highlightPos);
      const parts = shown.flatMap(({ group, highlightPos }) => [
        group,
        shades.find((rect) => isUnder(rect, highlightPos)),
      ]);
      return { entity, parts: parts.filter(Boolean), span };
    });
    if (this.#began) this.#cost = performance.now() - this.#began;
    const now = this.#anchor && this.#boxes(this.#anchor.bounds)[0];
    if (now) scrollBy(0, now.top - this.#anchor.top);
    [this.#began, this.#anchor] = [0, null];
  }

  /**
   * @param {import("./review.js").Review | null} review
   * @param {(name: string) => Type} typeNamed
   */
  show(review, typeNamed) {
    this.review = review;
    if (!review?.view || !this.isDrawn) return this.#overlay.replaceChildren();
    const undrawn = new Map(review.entities.map((entity) => [entity.id ?? entity, entity]));
    const loose = [];
    for (const { entity, parts, span } of this.#drawn) {
      const state = stateOf(entity, undrawn.get(entity.id), span);
      if (state !== "outdated") undrawn.delete(entity.id);
      if (state === "gone" && span.incoming.length + span.outgoing.length) loose.push(entity.id);
      // Brat's tooltip reads this list.
      if (entity.status === "pending" && state !== "outdated" && Object.keys(span.attributes).length === 1) {
        span.attributeText = state === "accepted" ? [] : ["Suggested"];
      }
      for (const part of parts) if (part.dataset.assist !== state) part.dataset.assist = state;
    }
    const { focus, source, counterpart, hints, verse, view } = review;
    const paired = view.sourceText !== null;
    const marks = [
      ...(paired ? [] : hints.map((hint) => [hint, "hint"])),
      ...view.unread.map((segment) => [segment, "unread"]),
      [focus.hint && verse, "verse"],
      [counterpart ?? (paired ? undefined : source), "source"],
      [focus.bounds, focus.entity ? "focus" : "focus.assist-cursor"],
    ];
    const missing = [...undrawn.values()];
    const standIns = missing.flatMap((entity) =>
      this.#mark(entity, "new").map((mark) => dress(mark, entity, typeNamed(entity.type))),
    );
    fill(this.#overlay, [...standIns, ...marks.flatMap(([bounds, look]) => (bounds ? this.#mark(bounds, look) : []))]);
    const isCramped = (entity) => this.#chunks.some((chunk) => !chunk.hasRoom && overlap(chunk, entity));
    this.#untidy = loose.length > 0 || missing.some(isCramped);
    this.#wrong = [...loose, ...missing.map(({ start, end, type, status }) => [start, end, type, status])].join();
    if (this.#wrong) this.#redrawSoon();
    else this.#tried = "";
  }

  /** Have Brat draw again whatever the entities are, as for a new text. */
  invalidate() {
    this.#invalid = true;
    this.#redrawSoon();
  }

  /** Scroll, if need be, so that the focus and its source, or else the fallback's bounds, are well in view. */
  reveal(floor, fallback) {
    const { focus, source, verse, view } = this.review;
    const wanted = [view.sourceText === null && source, focus.bounds ?? (focus.hint ? verse : fallback)];
    const boxes = wanted.filter(Boolean).flatMap((bounds) => this.#boxes(bounds));
    const [top, bottom] = [Math.min(...boxes.map((box) => box.top)), Math.max(...boxes.map((box) => box.bottom))];
    if (boxes.length && (top < 80 || bottom > floor - 60)) scrollBy(0, Math.max(top - floor / 4, bottom - floor + 60));
  }

  /**
   * The word that was clicked.
   * @param {MouseEvent} event
   */
  wordAt({ target, clientX }) {
    const chunk = this.#chunks.find(({ node }) => node === target.firstChild);
    const words = chunk ? this.review.text.words.filter((word) => overlap(word, chunk)) : [];
    return words.find((word) => this.#boxes(word)[0]?.right >= clientX) ?? words.at(-1);
  }

  #mark(bounds, look) {
    return this.#boxes(bounds).map(({ left, right, top, bottom }) => {
      const place = `left: ${left + scrollX}px; top: ${top + scrollY}px; width: ${right - left}px; height: ${bottom - top}px`;
      return el(`div.assist-${look}`, { style: place });
    });
  }

  /** Where a stretch of the text is in the window: one box for each row that it is on. */
  #boxes(bounds) {
    const rows = [];
    for (const { start, node } of this.#chunks.filter((chunk) => overlap(chunk, bounds))) {
      const characters = Array.from(node.data);
      const units = (offset) => characters.slice(0, Math.max(offset - start, 0)).join("").length;
      const range = new Range();
      range.setStart(node, units(bounds.start));
      range.setEnd(node, units(Math.min(bounds.end, start + length(node.data.trimEnd()))));
      const { left, right, top, bottom } = range.getBoundingClientRect();
      const row = rows.find((each) => Math.abs(each.top - top) < 8);
      if (row) Object.assign(row, { left: Math.min(row.left, left), right: Math.max(row.right, right) });
      else rows.push({ left, right, top, bottom });
    }
    return rows;
  }

  #redrawSoon() {
    this.#timer ||= setTimeout(async () => {
      if (this.#isOutdated() && this.#mayRedraw()) await this.#redraw();
      this.#timer = 0;
      if (this.#isOutdated()) this.#redrawSoon();
    }, POLL);
  }

  #isOutdated() {
    return this.review && (this.#invalid || (this.#wrong && this.#wrong !== this.#tried));
  }

  #mayRedraw() {
    const isWanted = this.#cost < QUICK || this.#invalid || this.#overlay.matches(":hover");
    const idle = performance.now() - this.#lastUse;
    const paused = isWanted ? idle > POLL : this.#untidy && idle > PAUSE;
    const inUse = this.#mouseIsDown || dialogIsOpen() || bratIsBusy();
    return paused && !inUse && this.isSaved();
  }

  async #redraw() {
    const [{ review }, wrong] = [this, this.#wrong];
    const source = await askBrat("getDocument", review.path).catch(() => sleep(PAUSE / 4));
    if (!source || review !== this.review || !this.#mayRedraw()) return;
    [this.#tried, this.#invalid] = [wrong, false];
    this.#holdStill();
    // With this, Brat neither scrolls back to the address's focus nor goes on blinking its own last edit.
    this.args.edited = [];
    dispatcher.post("renderData", [source]);
  }

  /** Note where the line that is being read is, to put it back there: rows grow and shrink with their labels. */
  #holdStill() {
    const topOf = (bounds) => this.#boxes(bounds)[0]?.top;
    const inView = (bounds) => bounds && topOf(bounds) > 0 && topOf(bounds) < innerHeight;
    const middle = ({ node }) => node.parentNode.getBoundingClientRect().top > innerHeight / 3;
    const bounds = [this.review.focus.bounds].find(inView) ?? this.#chunks.find(middle);
    this.#anchor = bounds && { bounds, top: topOf(bounds) };
  }
}

/** How an entity that Brat has drawn must be restyled to look as it is now. */
function stateOf(drawn, now, span) {
  if (!now) return "gone";
  if (inOrder(drawn, now) || drawn.type !== now.type) return "outdated";
  if (drawn.status === now.status) return now.status;
  const onlyMarked = drawn.status === "pending" && Object.keys(span.attributes).length === 1;
  return onlyMarked && now.status === "settled" ? "accepted" : "outdated";
}
