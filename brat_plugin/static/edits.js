// Telling the sidecar what the page showed when an edit was made with Brat's own tools.
// See server/annotation/brat_edits.py.

import { entitiesOf } from "./stock.js";
import { checksum, overlap } from "./text.js";

/**
 * @import { Entity } from "./review.js"
 * @typedef {{source: BratDocument | null, entities?: Entity[], nested?: boolean}} Shown
 *   the document as Brat drew it, and the entities if the plugin shows newer ones
 */

const EDIT = /^(create|delete|split|reverse)(Span|Arc|Comment)$/;

/**
 * @param {() => Shown} shown
 * @param {() => void} redraw called when an edit is refused, since the page may be out of date
 */
export function describeEdits(shown, redraw) {
  jQuery.ajaxPrefilter((request, given, reply) => {
    const fields = new URLSearchParams(request.data);
    const { source, ...newer } = shown();
    if (!EDIT.test(fields.get("action") ?? "") || !source) return;
    request.data += `&${new URLSearchParams({ seen: JSON.stringify(describe(fields, source, newer)) })}`;
    reply.done((answer) => answer.exception && redraw());
  });
}

/**
 * Brat's Comparison mode has no bar, so this is all that the plugin does there.
 * @type {typeof import("./main.js").start}
 */
export function start() {
  /** @type {BratDocument | null} */
  let source = null;
  const redraw = () => dispatcher.post(0, "forceUpdate");
  describeEdits(() => ({ source }), redraw);
  return (event, [value]) => event === "newSourceData" && (source = /** @type {BratDocument} */ (value));
}

/**
 * @param {URLSearchParams} fields
 * @param {BratDocument} source
 * @param {Omit<Shown, "source">} newer
 */
function describe(fields, source, { entities = entitiesOf(source), nested = false }) {
  const text = String(source.text);
  const characters = Array.from(text);
  // A span that the text has moved away from may have no words.
  /** @param {Entity} entity */
  const wordsOf = ({ id, start, end }) => characters.slice(start, end).join("") || id;
  /** @param {Entity} entity */
  const seen = (entity) => ({ ...entity, words: wordsOf(entity) });
  const id = fields.get("id");
  const drawn = entitiesOf(source).find((entity) => entity.id === id);
  const status = entities.find((entity) => entity.id === id)?.status;
  /** @type {[number, number][]} */
  const fragments = fields.get("action") === "createSpan" ? JSON.parse(fields.get("offsets") ?? "[]") : [];
  /** @param {Entity} entity */
  const isUnder = (entity) => fragments.some(([start, end]) => overlap(entity, { start, end }));
  return {
    checksum: checksum(text),
    span: drawn && { ...seen(drawn), status, details: detailsOf(source, drawn.id) },
    overlapped: entities.filter(isUnder).map(seen),
    nested,
  };
}

/**
 * @param {BratDocument} source
 * @param {string} id
 */
function detailsOf({ attributes, comments }, id) {
  const own = attributes.filter(([, name, target]) => target === id && name !== "Suggested");
  const note = comments.find(([target, kind]) => target === id && kind === "AnnotatorNotes")?.[2] ?? "";
  return [...own.map(([, name, , value]) => (value === true ? name : `${name} ${value}`)), note];
}
