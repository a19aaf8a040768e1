// Brat's own drawing, kept in step with the review.
// Drawing a chapter takes Brat far longer than a key may, so a decision is shown at once: by restyling what is
// drawn, or with a stand-in on top. Brat draws again when the annotator points at a stand-in, and after a pause if
// the page would otherwise stay hard to read.

import { bratElement, styleEntity, el, fill, present } from "../dom.js";
import { askBrat, bratIsBusy, sleep } from "../saving/http.js";
import { entitiesOf } from "../saving/stock.js";
import { UNSPACED_LETTER, inOrder, length, overlap } from "../document/text.js";

/**
 * @import { Entity, Review } from "../document/review.js"
 * @import { Bounds } from "../document/text.js"
 * @typedef {{name: string, label: string, colour: string, ink: string, hotkey?: string}} Type
 */

/** In milliseconds: a drawing that nobody notices, and the pause after a key that a slower one waits for. */
const [QUICK, PAUSE] = [60, 8000];
const POLL = 120;

/**
 * The types that an annotator can choose, from Brat's tree of them.
 * @param {(BratType | null)[]} tree
 * @returns {Type[]}
 */
export function typesOf(tree) {
  /** @type {(colour: string | undefined, otherwise: string) => string} */
  const valid = (colour, otherwise) => (colour && CSS.supports("color", colour) ? colour : otherwise);
  return present(tree).flatMap(({ type, labels, bgColor, fgColor, hotkey, unused, children = [] }) => {
    const look = { label: labels?.[0] ?? type, colour: valid(bgColor, "#ddd"), ink: valid(fgColor, "black") };
    return [...(unused ? [] : [{ name: type, hotkey, ...look }]), ...typesOf(children)];
  });
}

/** Whether a dialog is open, Brat's or ours. Brat's invisible "please wait" does not count. */
export function dialogIsOpen() {
  /** @param {HTMLElement} dialog */
  const isShown = (dialog) => dialog.style.display !== "none" && !dialog.querySelector("#waiter");
  const bratDialogs = /** @type {HTMLElement[]} */ ([...document.querySelectorAll(".ui-dialog")]);
  return Boolean(document.querySelector("dialog[open]")) || bratDialogs.some(isShown);
}

/**
 * Tell Brat which way the text runs, and where its lines may break.
 * Brat cuts words at U+202F, and a Mongolian suffix that is drawn apart from its stem takes the wrong letter forms.
 * It cuts them nowhere but at spaces, so that Chinese would run off the page.
 * @param {BratDocument} source
 * @param {import("../document/text.js").Text} text
 */
export function prepareSource(source, { characters, traditional, rightToLeft }) {
  /** @type {[number, number][]} */
  const tokens = [];
  for (const [start, end] of source.token_offsets) {
    const last = tokens.at(-1);
    if (traditional && last?.[1] === start - 1 && characters[start - 1] === "\u202f") last[1] = end;
    else tokens.push([start, end]);
    for (let offset = start + 1; offset < end; offset++) {
      if (!UNSPACED_LETTER.test(characters[offset])) continue;
      tokens[tokens.length - 1][1] = offset;
      tokens.push([offset, end]);
    }
  }
  Object.assign(source, { token_offsets: tokens, rightToLeft });
}

export class Drawing {
  /** @type {BratArguments} the object is shared with Brat */
  args = {};
  /** @type {Review | null} */
  review = null;
  #svg = bratElement("svg");
  #overlay = document.body.appendChild(el("div", { id: "assist-overlay" }));
  /** @type {(Bounds & {node: CharacterData, hasRoom: boolean})[]} the words on the page */
  #chunks = [];
  /** @type {{entity: Entity & {id: string}, parts: SVGElement[], span: BratSpan}[]} the entities on the page */
  #drawn = [];
  /** What Brat's drawing gets wrong, and what it got wrong when it was last asked to draw again. */
  #wrong = "";
  #tried = "";
  /** Whether an arc leads nowhere, or a stand-in lacks its label because its line has no room for one. */
  #untidy = false;
  #invalid = false;
  #cost = 0;
  #began = 0;
  #lastUse = 0;
  #mouseIsDown = false;
  #timer = 0;
  /** @type {{bounds: Bounds, top: number} | null} */
  #anchor = null;

  /** @param {() => boolean} isSaved whether the server has all the steps, so that it would draw them */
  constructor(isSaved) {
    this.isSaved = isSaved;
    for (const name of ["keydown", "mousedown", "mouseup", "mousemove", "wheel"]) {
      /** @param {Event} event */
      const used = (event) => {
        this.#lastUse = performance.now();
        this.#mouseIsDown = event instanceof MouseEvent && event.buttons > 0;
      };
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

  /**
   * Brat has drawn `data`, which it made from `source`.
   * @param {BratDocument} source
   * @param {BratLayout} data
   */
  read(source, data) {
    /** @param {string} selector */
    const all = (selector) => /** @type {SVGElement[]} */ ([...this.#svg.querySelectorAll(selector)]);
    this.#chunks = all(".text [data-chunk-id]").map(({ dataset, firstChild }) => {
      const { from, to, row } = data.chunks[Number(dataset.chunkId)];
      return { start: from, end: to, node: /** @type {CharacterData} */ (firstChild), hasRoom: row.hasAnnotations };
    });
    const shades = all("svg > .highlight > rect");
    this.#drawn = entitiesOf(source).map((entity) => {
      const span = data.spans[entity.id];
      /** @type {(rect: SVGElement, corner: {x: number, y: number}) => boolean} */
      const isUnder = (rect, { x, y }) => rect.getAttribute("x") === String(x) && rect.getAttribute("y") === String(y);
      const parts = span.fragments.flatMap(({ group, highlightPos }) =>
        highlightPos ? [group, shades.find((rect) => isUnder(rect, highlightPos))] : [],
      );
      return { entity, parts: present(parts), span };
    });
    if (this.#began) this.#cost = performance.now() - this.#began;
    const now = this.#anchor && this.#boxes(this.#anchor.bounds)[0];
    if (now && this.#anchor) scrollBy(0, now.top - this.#anchor.top);
    [this.#began, this.#anchor] = [0, null];
  }

  /**
   * @param {Review | null} review
   * @param {(name: string) => Type} typeNamed
   */
  show(review, typeNamed) {
    this.review = review;
    if (!review?.isLoaded || !this.isDrawn) return this.#overlay.replaceChildren();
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
    const highlights = [
      ...(paired ? [] : hints).flatMap((hint) => this.#highlight(hint, "hint")),
      ...review.stops.flatMap((stop) => this.#highlight(stop, "stop")),
      ...view.unread.flatMap((segment) => this.#highlight(segment, "unread")),
      ...this.#highlight(focus.hint && verse, "verse"),
      ...this.#highlight(counterpart ?? (paired ? undefined : source), "source"),
      ...this.#highlight(focus.bounds, focus.entity ? "focus" : "focus.assist-cursor"),
    ];
    const missing = [...undrawn.values()];
    /** @param {Bounds} entity */
    const isCramped = (entity) => this.#chunks.some((chunk) => !chunk.hasRoom && overlap(chunk, entity));
    const standIns = missing.flatMap((entity) => {
      const boxes = this.#highlight(entity, isCramped(entity) ? "new.assist-cramped" : "new");
      return boxes.map((box) => styleEntity(box, entity, typeNamed(entity.type)));
    });
    fill(this.#overlay, [...standIns, ...highlights]);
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

  /**
   * Scroll, if need be, so that the focus and its source, or else the fallback's bounds, are well in view.
   * @param {number} floor
   * @param {Bounds | false} fallback
   */
  reveal(floor, fallback) {
    if (!this.review) return;
    const { focus, source, verse, view } = this.review;
    const wanted = [view.sourceText === null && source, focus.bounds ?? (focus.hint ? verse : fallback)];
    const boxes = present(wanted).flatMap((bounds) => this.#boxes(bounds));
    const [top, bottom] = [Math.min(...boxes.map((box) => box.top)), Math.max(...boxes.map((box) => box.bottom))];
    if (boxes.length && (top < 80 || bottom > floor - 60)) scrollBy(0, Math.max(top - floor / 4, bottom - floor + 60));
  }

  /**
   * The word that was clicked.
   * @param {MouseEvent} event
   */
  wordAt({ target, clientX: x }) {
    const chunk = this.#chunks.find(({ node }) => node.parentNode === target);
    const words = chunk && this.review ? this.review.text.words.filter((word) => overlap(word, chunk)) : [];
    /** @param {Bounds} word */
    const away = (word) => Math.min(...this.#boxes(word).map(({ left, right }) => Math.max(left - x, x - right)));
    return words.sort((one, other) => away(one) - away(other))[0];
  }

  /** Widen the browser's selection to whole words, before Brat makes a span of it. */
  snapSelection() {
    const selection = getSelection();
    if (!selection || selection.isCollapsed || !this.review) return;
    const range = selection.getRangeAt(0);
    const [first, last] = [range.startContainer, range.endContainer].map((at) =>
      this.#chunks.find(({ node }) => node === at),
    );
    if (!first || !last) return;
    const start = first.start + length(first.node.data.slice(0, range.startOffset));
    const end = last.start + length(last.node.data.slice(0, range.endOffset));
    const words = this.review.text.snapped({ start, end });
    if (!words) return;
    const chunks = this.#chunks.filter((chunk) => overlap(chunk, words));
    const [head, tail] = [chunks[0], chunks[chunks.length - 1]];
    selection.setBaseAndExtent(head.node, unitsIn(head, words.start), tail.node, unitsIn(tail, words.end));
  }

  /**
   * @param {Bounds | undefined} bounds
   * @param {string} look
   */
  #highlight(bounds, look) {
    return (bounds ? this.#boxes(bounds) : []).map(({ left, right, top, bottom }) => {
      const corner = `left: ${left + scrollX}px; top: ${top + scrollY}px`;
      return el(`div.assist-${look}`, { style: `${corner}; width: ${right - left}px; height: ${bottom - top}px` });
    });
  }

  /**
   * Where a stretch of the text is in the window: one box for each row that it is on.
   * @param {Bounds} bounds
   */
  #boxes(bounds) {
    /** @type {{left: number, right: number, top: number, bottom: number}[]} */
    const rows = [];
    for (const chunk of this.#chunks.filter((each) => overlap(each, bounds))) {
      const { start, node } = chunk;
      const range = new Range();
      range.setStart(node, unitsIn(chunk, bounds.start));
      range.setEnd(node, unitsIn(chunk, Math.min(bounds.end, start + length(node.data.trimEnd()))));
      const { left, right, top, bottom } = range.getBoundingClientRect();
      const row = rows.find((each) => Math.abs(each.top - top) < 8);
      if (row) Object.assign(row, { left: Math.min(row.left, left), right: Math.max(row.right, right) });
      else rows.push({ left, right, top, bottom });
    }
    return rows;
  }

  #redrawSoon() {
    if (this.#timer) return;
    this.#timer = setTimeout(async () => {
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
    if (!review) return;
    const source = await askBrat("getDocument", review.path).catch(() => sleep(PAUSE / 4));
    if (!source || review !== this.review || !this.#mayRedraw()) return;
    [this.#tried, this.#invalid] = [wrong, false];
    this.#anchorScroll();
    // With this, Brat neither scrolls back to the address's focus nor goes on blinking its own last edit.
    this.args.edited = [];
    dispatcher.post("renderData", [source]);
  }

  /** Note where the line that is being read is, to put it back there: rows grow and shrink with their labels. */
  #anchorScroll() {
    /** @param {Bounds} bounds */
    const topOf = (bounds) => this.#boxes(bounds)[0]?.top;
    const focused = this.review?.focus.bounds;
    const bounds =
      focused && topOf(focused) > 0 && topOf(focused) < innerHeight
        ? focused
        : this.#chunks.find(({ node }) => (node.parentElement?.getBoundingClientRect().top ?? 0) > innerHeight / 3);
    this.#anchor = bounds ? { bounds, top: topOf(bounds) } : null;
  }
}

/**
 * An offset of the text as the DOM counts it within a chunk.
 * @param {{start: number, node: CharacterData}} chunk
 * @param {number} offset
 */
const unitsIn = ({ start, node }, offset) =>
  Array.from(node.data)
    .slice(0, Math.max(offset - start, 0))
    .join("").length;

/**
 * How an entity that Brat has drawn must be restyled to look as it is now.
 * @param {Entity} drawn
 * @param {Entity | undefined} now
 * @param {BratSpan} span
 */
function stateOf(drawn, now, span) {
  if (!now) return "gone";
  if (inOrder(drawn, now) || drawn.type !== now.type) return "outdated";
  if (drawn.status === now.status) return now.status;
  const onlyMarked = drawn.status === "pending" && Object.keys(span.attributes).length === 1;
  return onlyMarked && now.status === "settled" ? "accepted" : "outdated";
}
