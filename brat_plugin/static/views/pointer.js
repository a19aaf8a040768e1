// The mouse and the finger in the reading view: a tap on a word, a drag over several, and a handle at each end.
// The browser's own selection is not used: on a phone it takes a long press, and it knows nothing of our words.

import { el } from "../dom.js";
import { overlap } from "../document/text.js";

/**
 * @import { Cell, Reading } from "./reading.js"
 * @import { Bounds } from "../document/text.js"
 * @typedef {{x: number, y: number}} Point
 */

const EDGES = /** @type {const} */ (["start", "end"]);
/** In pixels: a mouse that moves less than this has only clicked. */
const SLIP = 4;

export class Pointer {
  handles = EDGES.map((edge) => el(`div.assist-handle.assist-${edge}`, { hidden: true }));
  #dragged = false;

  /**
   * @param {Reading} reading
   * @param {import("../main.js").Plugin} plugin
   */
  constructor(reading, plugin) {
    this.reading = reading;
    this.plugin = plugin;
    reading.element.onpointerdown = (event) => this.#onPress(event);
    // Chromium takes a quick drag for a fling, whatever `touch-action` says, and the next tap would only stop that.
    for (const handle of this.handles) handle.addEventListener("touchmove", (event) => event.preventDefault());
  }

  placeHandles() {
    const { element } = this.reading;
    const frame = element.getBoundingClientRect();
    EDGES.forEach((edge, index) => {
      const handle = this.handles[index];
      const point = this.#edgeOfFocus(edge);
      handle.hidden = !point;
      if (!point) return;
      handle.style.left = `${point.x - frame.left + element.scrollLeft}px`;
      handle.style.top = `${point.y - frame.top + element.scrollTop}px`;
    });
  }

  /**
   * The middle of the focus's first or last edge, in the window.
   * @param {"start" | "end"} edge
   * @returns {Point | undefined}
   */
  #edgeOfFocus(edge) {
    const pieces = [...this.reading.element.querySelectorAll(".assist-focus > *")];
    const piece = pieces.at(edge === "start" ? 0 : -1);
    const range = new Range();
    if (piece) range.selectNodeContents(piece);
    const box = [...range.getClientRects()].at(edge === "start" ? 0 : -1);
    if (!piece || !box) return undefined;
    if (this.plugin.review?.text.traditional)
      return { x: box.x + box.width / 2, y: edge === "start" ? box.top : box.bottom };
    const isLeft = (edge === "start") === (piece.closest("p")?.dir === "ltr");
    return { x: isLeft ? box.left : box.right, y: box.y + box.height / 2 };
  }

  /** @param {PointerEvent} press */
  #onPress(press) {
    const { review } = this.plugin;
    if (!review?.isLoaded || press.button || !press.isPrimary || !(press.target instanceof HTMLElement)) return;
    const edge = EDGES[this.handles.indexOf(press.target)];
    const { bounds } = review.focus;
    const cell = edge && bounds ? this.reading.cellOf(review.text, bounds) : this.reading.cellAt(press.target);
    if (!cell) return;
    const grip = (edge && this.#edgeOfFocus(edge)) || press;
    /** @param {PointerEvent} event */
    const unitUnder = ({ x, y, altKey }) => {
      const units = altKey || review.byLetter ? cell.text.letters : cell.text.words;
      return nearest(cell, units, { x: x + grip.x - press.x, y: y + grip.y - press.y });
    };
    const anchor = unitUnder(press);
    const { element } = this.reading;
    this.#dragged = false;
    element.setPointerCapture(press.pointerId);
    element.onpointermove = (event) => {
      const mayDrag = cell.text === review.text && (edge || event.pointerType === "mouse");
      this.#dragged ||= Boolean(mayDrag) && Math.hypot(event.x - press.x, event.y - press.y) > SLIP;
      const unit = this.#dragged && unitUnder(event);
      if (!unit || !anchor) return;
      if (edge) return this.#moveEdge(edge, unit);
      const [start, end] = [Math.min(anchor.start, unit.start), Math.max(anchor.end, unit.end)];
      this.plugin.point(() => review.selection({ start, end }));
    };
    // A finger that scrolls the text ends in `pointercancel`, and so taps nothing.
    element.onpointerup = () => {
      if (this.#dragged) return;
      const under = document.elementsFromPoint(press.x, press.y).find((each) => each.matches("#assist-reading p"));
      const tapped = under ? this.reading.cellAt(under) : cell;
      if (tapped) this.#tap(tapped, press);
    };
    element.onlostpointercapture = () => (element.onpointermove = element.onpointerup = null);
  }

  /**
   * @param {Cell} cell
   * @param {PointerEvent} press
   */
  #tap(cell, press) {
    const { review } = this.plugin;
    const labelled = press.target instanceof HTMLElement && press.target.matches("[data-label]") ? press.target : null;
    const words = labelled ? cell.text.words.filter((word) => overlap(word, boundsOf(labelled))) : cell.text.words;
    const word = nearest(cell, words, press);
    if (!review || !word) return;
    const hint = review.hints.find((each) => overlap(each, word));
    if (cell.text === review.text) this.plugin.point(() => review.clicked(word));
    else if (hint) this.plugin.point(() => ({ hint }));
  }

  /**
   * @param {"start" | "end"} edge
   * @param {Bounds} unit
   */
  #moveEdge(edge, unit) {
    const { review } = this.plugin;
    if (!review?.focus.bounds) return;
    const { focus } = review;
    const bounds = { start: review.focus.bounds.start, end: review.focus.bounds.end, [edge]: unit[edge] };
    if (bounds.start < bounds.end) this.plugin.point(() => ({ ...focus, bounds }));
  }
}

/** @param {HTMLElement} piece */
const boundsOf = ({ dataset }) => ({ start: Number(dataset.start), end: Number(dataset.end) });

/**
 * The word or letter of a cell that is nearest to a point, so that a finger need not hit a short word exactly.
 * @param {Cell} cell
 * @param {Bounds[]} units
 * @param {Point} point
 * @returns {Bounds | undefined}
 */
function nearest({ element, text }, units, { x, y }) {
  /** @param {DOMRect} box */
  const distance = (box) =>
    Math.hypot(Math.max(box.left - x, 0, x - box.right), Math.max(box.top - y, 0, y - box.bottom));
  const pieces = /** @type {HTMLElement[]} */ ([...element.querySelectorAll("[data-start]")]);
  const whole = { start: boundsOf(pieces[0]).start, end: boundsOf(pieces[pieces.length - 1]).end };
  const inCell = units.filter((unit) => overlap(unit, whole));
  const range = new Range();
  let [found, least] = [inCell[0], Infinity];
  for (const piece of pieces) {
    if (distance(piece.getBoundingClientRect()) >= least) continue;
    const [bounds, node] = [boundsOf(piece), /** @type {Node} */ (piece.firstChild)];
    let [offset, position] = [bounds.start, 0];
    /** Offsets count code points, and the DOM counts UTF-16 units. @param {number} end */
    const advance = (end) => (position += text.slice({ start: offset, end: (offset = end) }).length);
    for (const unit of inCell.filter((each) => overlap(each, bounds))) {
      range.setStart(node, advance(Math.max(unit.start, bounds.start)));
      range.setEnd(node, advance(Math.min(unit.end, bounds.end)));
      const away = Math.min(...Array.from(range.getClientRects(), distance));
      if (away < least) [found, least] = [unit, away];
    }
  }
  return found;
}
