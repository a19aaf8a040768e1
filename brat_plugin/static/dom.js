// Making elements and translating texts. Nothing is ever parsed as markup, so users' text stays text.

/** @type {Map<string, string>} */
let strings = new Map();

/** @param {Record<string, string>} translated */
export function useStrings(translated) {
  strings = new Map(Object.entries(translated));
}

/**
 * A text in the annotator's language. Call it with a plain string, outside any template, for Babel to find it.
 * @param {string} message
 * @param {Record<string, string | number>} [values] what stands for each `%(name)s`
 */
export function _(message, values = {}) {
  return (strings.get(message) ?? message).replace(/%\((\w+)\)s/g, (whole, name) => String(values[name]));
}

/**
 * @param {string} tag such as `div` or `div.assist-row`
 * @param {object} properties
 * @param {...(Node | string | false | null | undefined)} children
 * @returns {HTMLElement}
 */
export function el(tag, properties = {}, ...children) {
  const [name, ...classes] = tag.split(".");
  const element = Object.assign(document.createElement(name), properties);
  element.classList.add(...classes);
  element.append(...children.filter(Boolean));
  return element;
}

/**
 * Replace an element's children, unless they are the same: a replacement is painted, and read out by screen readers.
 * @param {HTMLElement} element
 * @param {(Node | string | false | 0 | null | undefined)[]} children
 */
export function fill(element, children) {
  const fresh = element.cloneNode();
  fresh.append(...children.filter(Boolean));
  if (!fresh.isEqualNode(element)) element.replaceChildren(...fresh.childNodes);
}

/**
 * Give an element a type's colours.
 * @param {HTMLElement} element
 * @param {import("./brat.js").Type} type
 */
export function paint(element, { colour, ink }) {
  element.style.setProperty("--colour", colour);
  element.style.setProperty("--ink", ink);
  return element;
}

/**
 * Give an element the colours and the label with which Brat would draw an entity.
 * @param {HTMLElement} element
 * @param {import("./review.js").Entity} entity
 * @param {import("./brat.js").Type} type
 */
export function dress(element, { status }, type) {
  element.classList.add(`assist-${status}`);
  element.dataset.label = type.label + { pending: " ?", unsure: " (!)", settled: "" }[status];
  return paint(element, type);
}

/**
 * A type's name on the colour that Brat gives it.
 * @param {import("./brat.js").Type} type
 */
export function chip(type) {
  return paint(el("span.assist-chip", {}, type.label), type);
}
