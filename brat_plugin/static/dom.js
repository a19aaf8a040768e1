// Making elements and translating texts. Nothing is ever parsed as markup, so users' text stays text.

/** @typedef {Node | string | false | 0 | null | undefined} Child those that are falsy are left out */

/** @type {Map<string, string>} */
let strings = new Map();

/** @param {Record<string, string>} translated */
export function useStrings(translated) {
  strings = new Map(Object.entries(translated));
}

export const isTranslated = () => strings.size > 0;

/**
 * A text in the annotator's language. Call it with a plain string, outside any template, for Babel to find it.
 * @param {string} message
 * @param {Record<string, string | number>} [values] what stands for each `%(name)s`
 */
export function _(message, values = {}) {
  return (strings.get(message) ?? message).replace(/%\((\w+)\)s/g, (whole, name) => String(values[name]));
}

/**
 * The items that are not falsy.
 * @template T
 * @param {(T | false | 0 | "" | null | undefined)[]} items
 */
export const present = (items) => /** @type {T[]} */ (items.filter(Boolean));

/**
 * @param {string} tag such as `div` or `div.assist-row`
 * @param {Omit<Partial<HTMLInputElement>, "style"> & {style?: string}} properties
 * @param {...Child} children
 * @returns {HTMLElement}
 */
export function el(tag, properties = {}, ...children) {
  const [name, ...classes] = tag.split(".");
  const element = Object.assign(document.createElement(name), properties);
  element.classList.add(...classes);
  element.append(...present(children));
  return element;
}

/**
 * An element of Brat's page that the plugin cannot do without.
 * @param {string} id
 */
export function bratElement(id) {
  const element = document.getElementById(id);
  if (!element) throw new Error(`Brat's page has no #${id}`);
  return element;
}

/**
 * Replace an element's children, unless they are the same: a replacement is painted, and read out by screen readers.
 * @param {HTMLElement} element
 * @param {Child[]} children
 */
export function fill(element, children) {
  const fresh = /** @type {HTMLElement} */ (element.cloneNode());
  fresh.append(...present(children));
  if (!fresh.isEqualNode(element)) element.replaceChildren(...fresh.childNodes);
}

/**
 * Give an element a type's colours.
 * @param {HTMLElement} element
 * @param {import("./views/brat.js").Type} type
 */
export function paint(element, { colour, ink }) {
  element.style.setProperty("--colour", colour);
  element.style.setProperty("--ink", ink);
  return element;
}

/**
 * Give an element the colours and the label with which Brat would draw an entity.
 * @param {HTMLElement} element
 * @param {import("./document/review.js").Entity} entity
 * @param {import("./views/brat.js").Type} type
 */
export function styleEntity(element, { status }, type) {
  element.classList.add(`assist-${status}`);
  element.dataset.label = type.label + { pending: " ?", unsure: " (!)", settled: "" }[status];
  return paint(element, type);
}

/**
 * A type's name on the colour that Brat gives it.
 * @param {import("./views/brat.js").Type} type
 */
export function chip(type) {
  return paint(el("span.assist-chip", {}, type.label), type);
}
