// How the reading view divides a document: a row for each verse of parallel text, and for each line of any other.

import { inOrder, length } from "./text.js";

/**
 * @import { Verse } from "./review.js"
 * @import { Bounds, Text } from "./text.js"
 * @typedef {{number?: Bounds, target?: Bounds, source?: Bounds}} Row
 */

/** In characters: what stands before a verse and is no longer than this is shown as its number. */
const LONGEST_NUMBER = 12;

/**
 * Every character of the text but white space is in a row.
 * @param {Text} text
 * @param {Verse[]} verses
 * @param {boolean} holdsSources whether the verses' sources lie in this text too
 * @returns {Row[]}
 */
export function rowsOf(text, verses, holdsSources) {
  if (!verses.some(({ source }) => source)) return text.lines.map((target) => ({ target }));
  /** @type {(Bounds & {row: Row})[]} */
  const parts = [];
  /** @type {Map<number, Row>} by where its source starts */
  const bySource = new Map();
  for (const { start, end, source } of verses) {
    const isShown = source && bySource.has(source[0]);
    const row = { target: { start, end }, ...(source && !isShown && { source: { start: source[0], end: source[1] } }) };
    if (source) bySource.set(source[0], row);
    parts.push({ start, end, row });
    if (holdsSources && row.source) parts.push({ ...row.source, row });
  }
  /** @type {Set<Row>} */
  const rows = new Set();
  let done = 0;
  for (const { start, end, row } of parts.sort(inOrder)) {
    const between = linesWithin(text, { start: done, end: start });
    const last = between.at(-1);
    if (last && last.end - last.start <= LONGEST_NUMBER && !row.number) row.number = between.pop();
    for (const line of between) rows.add(holdsSources ? { source: line } : { target: line });
    rows.add(row);
    done = Math.max(done, end);
  }
  const rest = linesWithin(text, { start: done, end: text.characters.length });
  return [...rows, ...rest.map((line) => (holdsSources ? { source: line } : { target: line }))];
}

/**
 * @param {Text} text
 * @param {Bounds} bounds
 */
function linesWithin(text, bounds) {
  const content = text.slice(bounds);
  return Array.from(content.matchAll(/\S(?:.*\S)?/gu), (match) => {
    const start = bounds.start + length(content.slice(0, match.index));
    return { start, end: start + length(match[0]) };
  });
}
