// The reading view: the document as flowing text, in any script and direction, in place of Brat's drawing.

import { _, el, paint, present, styleEntity } from "../dom.js";
import { Pointer } from "./pointer.js";
import { toBounds } from "../document/review.js";
import { rowsOf } from "../document/rows.js";
import { isRightToLeft, overlap } from "../document/text.js";

/**
 * @import { Entity, Review } from "../document/review.js"
 * @import { Bounds, Text } from "../document/text.js"
 * @typedef {Bounds & {text: Text, element: HTMLElement, row: HTMLElement, plan?: string}} Cell
 *   one side of a row; `plan` is what it was last built from
 * @typedef {Bounds & {look: string, entity?: Entity}} Mark
 */

/** The marks that are no reason for a verse to stand out. */
const PASSING = ["focus", "cursor", "source"];

export class Reading {
  /** @type {Map<Text, Cell[]>} in text order */
  #cells = new Map();
  /** @type {{review?: Review, verses?: string}} what the rows were made from */
  #laidOut = {};

  /** @param {import("../main.js").Plugin} plugin */
  constructor(plugin) {
    this.plugin = plugin;
    this.element = el("div", { id: "assist-reading", role: "main", ariaLabel: _("Reading view"), tabIndex: -1 });
    this.pointer = new Pointer(this, plugin);
    /** @param {WheelEvent} event */
    const scrollSideways = (event) => {
      if (event.ctrlKey || !plugin.review?.text.traditional) return;
      event.preventDefault();
      this.element.scrollLeft += event.deltaX + event.deltaY;
    };
    this.element.addEventListener("wheel", scrollSideways, { passive: false });
    new ResizeObserver(() => this.pointer.placeHandles()).observe(this.element);
    document.body.append(this.element);
  }

  /** @param {Review | null} review */
  show(review) {
    if (!review?.isLoaded) {
      this.#laidOut = {};
      this.#cells.clear();
      return this.element.replaceChildren();
    }
    const verses = JSON.stringify([review.view.verses, review.sourceText.checksum]);
    if (this.#laidOut.review !== review || this.#laidOut.verses !== verses) this.#layOut(review);
    this.#laidOut = { review, verses };
    /** @type {Map<Cell, Mark[]>} */
    const marksIn = new Map();
    for (const [text, marks] of marksOf(review)) {
      for (const mark of marks) {
        for (const cell of this.#cellsUnder(text, mark)) marksIn.set(cell, [...(marksIn.get(cell) ?? []), mark]);
      }
    }
    for (const cell of [...this.#cells.values()].flat()) {
      const marks = marksIn.get(cell) ?? [];
      const plan = JSON.stringify(marks.map(({ start, end, look, entity }) => [start, end, look, entity?.type]));
      if (plan === cell.plan) continue;
      cell.plan = plan;
      cell.element.replaceChildren(...this.#pieces(cell, marks));
      // A verse that has come forward stays so, or the text would shift under the reader at each decision.
      if (marks.some(({ look }) => !PASSING.includes(look))) cell.row.classList.remove("assist-nameless");
      if (marks.length) cell.row.classList.add("assist-visited");
    }
    const current = review.verse && this.#cellsUnder(review.text, review.verse)[0]?.row;
    this.element.querySelector(".assist-current")?.classList.remove("assist-current");
    current?.classList.add("assist-current");
    this.pointer.placeHandles();
  }

  /**
   * Scroll, if need be, so that the focus and its verse, or else the fallback's bounds, are in view.
   * The verse then comes first, so that the text moves once for each screenful.
   * @param {Bounds | false} fallback
   */
  reveal(fallback) {
    const { review } = this.#laidOut;
    const wanted = review && (review.focus.bounds ?? review.verse ?? fallback);
    const row = wanted && this.#cellsUnder(review.text, wanted)[0]?.row;
    if (!row) return;
    const frame = this.element.getBoundingClientRect();
    const [near, far] = /** @type {["left", "right"]} */ (
      review.text.traditional ? ["left", "right"] : ["top", "bottom"]
    );
    const focused = row.querySelector(".assist-focus") ?? row.querySelector(".assist-source");
    const whole = row.getBoundingClientRect();
    const shown = focused && whole[far] - whole[near] > frame[far] - frame[near] ? focused : row;
    const box = shown.getBoundingClientRect();
    if (box[near] < frame[near] || box[far] > frame[far])
      shown.scrollIntoView({ block: shown === row ? "start" : "center" });
  }

  /**
   * The cell at a point of the window.
   * @param {Element} target what the browser found there
   */
  cellAt(target) {
    const row = target.closest(".assist-verse");
    const cells = [...this.#cells.values()].flat().filter((cell) => cell.row === row);
    return cells.find(({ element }) => element.contains(target));
  }

  /**
   * The cell that holds the start of these words of the document.
   * @param {Text} text
   * @param {Bounds} bounds
   * @returns {Cell | undefined}
   */
  cellOf(text, bounds) {
    return this.#cellsUnder(text, bounds)[0];
  }

  /**
   * @param {Text} text
   * @param {Bounds} bounds
   */
  #cellsUnder(text, bounds) {
    const cells = this.#cells.get(text) ?? [];
    let [first, beyond] = [0, cells.length];
    while (first < beyond) {
      const middle = (first + beyond) >> 1;
      if (cells[middle].end <= bounds.start) first = middle + 1;
      else beyond = middle;
    }
    while (beyond < cells.length && cells[beyond].start < bounds.end) beyond++;
    return cells.slice(first, beyond);
  }

  /** @param {Review} review */
  #layOut(review) {
    const { text, sourceText, path } = review;
    this.#cells = new Map([text, sourceText].map((each) => [each, []]));
    const rows = rowsOf(text, review.view.verses, sourceText === text);
    const elements = rows.map(({ number, target, source }) => {
      const row = el("div.assist-verse");
      row.classList.toggle("assist-nameless", Boolean(source && target));
      /** @type {(name: string, text: Text, bounds: Bounds) => HTMLElement} */
      const cell = (name, text, { start, end }) => {
        const element = el(`p.assist-${name}`, { dir: isRightToLeft(text.slice({ start, end })) ? "rtl" : "ltr" });
        element.classList.toggle("assist-foreign", text !== review.text);
        this.#cells.get(text)?.push({ start, end, text, element, row });
        return element;
      };
      const cells = [
        number && cell("number", text, number),
        target && cell("target", text, target),
        source && cell("original", sourceText, source),
      ];
      row.append(...present(cells));
      return row;
    });
    for (const cells of this.#cells.values()) cells.sort((one, other) => one.start - other.start);
    const isParallel = rows.some(({ source }) => source);
    this.element.classList.toggle("assist-parallel", isParallel);
    this.element.lang = text.traditional ? "mn-Mong" : "";
    this.element.replaceChildren(el("h1", {}, path), ...elements, ...this.pointer.handles);
    if (this.#laidOut.review !== review) this.element.scrollTo(0, 0);
    // So that Space, Home and End scroll it.
    if (document.activeElement === document.body) this.element.focus({ preventScroll: true });
  }

  /**
   * A cell's text, cut wherever a mark starts or ends.
   * @param {Cell} cell
   * @param {Mark[]} marks
   */
  #pieces(cell, marks) {
    const { typeNamed } = this.plugin;
    const cuts = [...new Set([cell, ...marks].flatMap(({ start, end }) => [start, end]))]
      .filter((cut) => cell.start <= cut && cut <= cell.end)
      .sort((one, other) => one - other);
    const focused = el("span.assist-focus");
    const pieces = cuts.slice(1).map((end, index) => {
      const bounds = { start: cuts[index], end };
      const piece = el("span", {}, cell.text.slice(bounds));
      Object.assign(piece.dataset, bounds);
      const over = marks.filter((mark) => overlap(mark, bounds));
      const entities = present(over.map(({ entity }) => entity));
      const innermost = entities.sort((one, other) => other.end - other.start - (one.end - one.start)).at(-1);
      if (innermost)
        paint(piece, typeNamed(innermost.type)).classList.add("assist-entity", `assist-${innermost.status}`);
      piece.classList.toggle("assist-nested", entities.length > 1);
      const ending = entities.filter((entity) => Math.min(entity.end, cell.end) === end).reverse();
      const labels = ending.map((entity) => styleEntity(el("span"), entity, typeNamed(entity.type)).dataset.label);
      if (labels.length) piece.dataset.label = labels.join(" · ");
      const looks = over.filter(({ entity }) => !entity).map(({ look }) => look);
      piece.classList.add(
        ...looks.filter((look) => !["focus", "cursor"].includes(look)).map((look) => `assist-${look}`),
      );
      if (looks.includes("cursor")) focused.classList.add("assist-cursor");
      else if (!looks.includes("focus")) return piece;
      focused.append(piece);
      return focused;
    });
    return new Set(pieces);
  }
}

/**
 * What is marked in the document's text, and in that of its source.
 * @param {Review} review
 * @returns {[Text, Mark[]][]}
 */
function marksOf(review) {
  const { text, sourceText, entities, focus, view } = review;
  /** @type {(look: string, places: (Bounds | undefined)[]) => Mark[]} */
  const marked = (look, places) => present(places).map(({ start, end }) => ({ start, end, look }));
  const projected = text === sourceText ? [] : entities.map(({ source }) => source && toBounds(source));
  return [
    [
      text,
      [
        ...entities.map((entity) => ({ start: entity.start, end: entity.end, look: entity.status, entity })),
        ...marked("lookalike", review.lookalikes),
        ...marked("stop", review.stops),
        ...marked("unread", view.unread),
        ...marked("source", [review.counterpart]),
        ...marked(focus.entity ? "focus" : "cursor", [focus.bounds]),
      ],
    ],
    [
      sourceText,
      [...marked("hint", review.hints), ...marked("projected", projected), ...marked("source", [review.source])],
    ],
  ];
}
