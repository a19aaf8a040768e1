// Traditional Mongolian as it is read: top to bottom, in columns from left to right, beside Brat's view.

import { _, styleEntity, el } from "./dom.js";
import { length, overlap } from "./text.js";

/**
 * @import { Entity } from "./review.js"
 * @import { Bounds, Text } from "./text.js"
 */

export class Pane {
  /** @type {Text | null} */
  #text = null;
  #wanted = true;
  /** @type {string[]} what each paragraph was last built from */
  #built = [];

  /** @param {import("./main.js").Plugin} plugin */
  constructor(plugin) {
    this.plugin = plugin;
    this.element = el("div", { id: "assist-pane", lang: "mn-Mong", role: "region", ariaLabel: _("Vertical text") });
    this.element.onmouseup = () => this.#focusSelection();
    this.element.addEventListener(
      "wheel",
      (event) => {
        if (event.ctrlKey) return;
        event.preventDefault();
        this.element.scrollLeft += event.deltaX + event.deltaY;
      },
      { passive: false },
    );
    document.body.append(this.element);
  }

  /**
   * Make room for the pane if the text needs it. Brat must draw after this.
   * @param {Text | null | undefined} text
   */
  prepare(text) {
    this.#text = text?.traditional ? text : null;
    this.#built = [];
    this.element.replaceChildren(...(this.#text?.lines ?? []).map(() => el("p")));
    document.documentElement.classList.toggle("assist-traditional", this.#text !== null);
    document.documentElement.classList.toggle("assist-vertical", this.#text !== null && this.#wanted);
  }

  toggle() {
    this.#wanted = !this.#wanted;
    this.prepare(this.#text);
    dispatcher.post("renderData");
  }

  show() {
    const { review } = this.plugin;
    const text = this.#text;
    if (!text || !review?.isLoaded) return;
    text.lines.forEach((line, index) => {
      const entities = review.entities.filter((entity) => overlap(entity, line));
      const focus = [review.focus.bounds].find((bounds) => bounds && overlap(bounds, line));
      const plan = JSON.stringify([entities, focus]);
      if (plan !== this.#built[index])
        this.element.children[index].replaceChildren(...this.#pieces(text, line, entities, focus));
      this.#built[index] = plan;
    });
  }

  reveal() {
    this.element.querySelector(".assist-focus")?.scrollIntoView({ inline: "nearest", block: "nearest" });
  }

  /**
   * A line, cut wherever an entity or the focus starts or ends.
   * @param {Text} text
   * @param {Bounds} line
   * @param {Entity[]} entities
   * @param {Bounds | undefined} focus
   */
  #pieces(text, line, entities, focus) {
    const edges = [line, ...entities, focus ?? line].flatMap(({ start, end }) => [start, end]);
    const cuts = [...new Set(edges)]
      .filter((cut) => line.start <= cut && cut <= line.end)
      .sort((one, other) => one - other);
    const focused = el("span.assist-focus");
    const pieces = cuts.slice(1).map((end, index) => {
      const bounds = { start: cuts[index], end };
      const piece = el("span", {}, text.slice(bounds));
      piece.dataset.start = String(bounds.start);

      const entity = entities.findLast((each) => overlap(each, bounds));
      if (entity) {
        styleEntity(piece, entity, this.plugin.typeNamed(entity.type)).classList.add("assist-entity");
        if (entity.start !== bounds.start) delete piece.dataset.label;
      }
      if (!focus || !overlap(focus, bounds)) return piece;
      focused.append(piece);
      return focused;
    });
    return new Set(pieces);
  }

  /** A click puts the focus on a word or its entity. A selection becomes words that wait for a type. */
  #focusSelection() {
    const selection = getSelection();
    if (!selection) return;
    /** @type {(node: Node | null, units: number) => number} */
    const offset = (node, units) =>
      Number(node?.parentElement?.dataset.start) + length(node?.nodeValue?.slice(0, units) ?? "");
    const ends = [
      offset(selection.anchorNode, selection.anchorOffset),
      offset(selection.focusNode, selection.focusOffset),
    ];
    const [start, end] = ends.sort((one, other) => one - other);
    const { review } = this.plugin;
    if (!review?.isLoaded || ends.some(Number.isNaN)) return;
    selection.removeAllRanges();
    if (start < end) {
      const words = review.text.snapped({ start, end });
      if (words) this.plugin.point(() => review.selection(words));
    } else {
      const word = review.text.words.find((each) => each.start <= start && start <= each.end);
      if (word) this.plugin.point(() => review.at(word));
    }
  }
}
