// Telling the sidecar what the page showed when an edit was made with Brat's own tools.
// An edit that cannot be sent, or that a colleague's decision stands against, waits in the outbox.
// See server/annotation/brat_edits.py.

import { newStepId } from "./saving/outbox.js";
import { displacedBy } from "./document/rules.js";
import { entitiesOf } from "./saving/stock.js";
import { checksum, overlap } from "./document/text.js";

/**
 * @import { Effect, Entity } from "./document/review.js"
 * @typedef {{source: BratDocument | null, entities?: Entity[], nested?: boolean}} Shown
 *   the document as Brat drew it, and the entities if the plugin shows newer ones
 * @typedef {(id: string, path: string, unsent?: {params: Record<string, string>, effect: Effect}) => void} Queue
 */

const EDIT = /^(create|delete|split|reverse)(Span|Arc|Comment)$/;
/** In milliseconds: how long Brat's page is held up by a link that has gone silent. */
const PATIENCE = 10000;

/**
 * @param {() => Shown} shown
 * @param {() => void} redraw called when an edit is refused, since the page may be out of date
 * @param {Queue} [queue] called when an edit is saved, is disputed, or cannot be sent
 */
export function describeEdits(shown, redraw, queue) {
  jQuery.ajaxPrefilter((request, given, reply) => {
    const fields = new URLSearchParams(request.data);
    const { source, ...newer } = shown();
    const action = fields.get("action") ?? "";
    if (!EDIT.test(action) || !source) return;
    const [step, path] = [newStepId(), (source.collection + source.document).replace(/^\/+/, "")];
    fields.set("seen", JSON.stringify({ ...describe(fields, source, newer), step }));
    request.data = String(fields);
    reply.done((answer) => (answer.exception ? redraw() : queue?.(step, path)));
    if (!queue) return;
    const effect = effectOf(fields, newer.entities ?? entitiesOf(source), newer.nested);
    const tellBrat = request.success;
    const sendLater = () => {
      queue(step, path, { params: Object.fromEntries(fields), effect });
      // With these, Brat stops waiting, ends the move of a span, and reports nothing.
      tellBrat({ exception: action === "createSpan" ? "spanOffsetOverlapError" : true, messages: [] });
    };
    request.timeout = PATIENCE;
    request.error = sendLater;
    request.success = (answer) => (answer.disputed ? sendLater() : tellBrat(answer));
  });
}

/**
 * What an edit does to the entities, to show until it is saved.
 * @param {URLSearchParams} fields
 * @param {Entity[]} entities
 * @param {boolean | undefined} nested
 * @returns {Effect}
 */
function effectOf(fields, entities, nested) {
  const from = entities.find(({ id }) => id && id === fields.get("id"));
  const before = from ? [from] : [];
  if (fields.get("action") === "deleteSpan") return { before, after: [] };
  if (fields.get("action") !== "createSpan") return { before: [], after: [] };
  const offsets = JSON.parse(fields.get("offsets") ?? "[]").flat();
  const to = { start: Math.min(...offsets), end: Math.max(...offsets) };
  const others = entities.filter((each) => each !== from);
  return {
    before: [...before, ...displacedBy(others, { from, to, nested })],
    after: [{ id: null, side: "target", ...from, ...to, type: fields.get("type") ?? "", status: "settled" }],
  };
}

/**
 * Brat's Comparison mode has no bar, so this is all that the plugin does there.
 * @type {typeof import("./main.js").start}
 */
export function start() {
  /** @type {BratDocument | null} */
  let source = null;
  const redraw = () => dispatcher.post(0, "forceUpdate");
  return (event, [value]) => {
    if (event === "bratStarted") describeEdits(() => ({ source }), redraw);
    if (event === "newSourceData") source = /** @type {BratDocument} */ (value);
  };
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
