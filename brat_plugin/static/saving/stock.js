// The server in a Brat that somebody else runs: there is only Brat's own `ajax.cgi`, so no reasons, undo or done.

import { _ } from "../dom.js";
import { askBrat } from "./http.js";
import { Failure } from "./outbox.js";
import { displacedBy, findShown, findTwin } from "../document/rules.js";
import { Text, inOrder } from "../document/text.js";

/**
 * @import { Seen, Step } from "./outbox.js"
 * @import { Entity } from "../document/review.js"
 */

const MARKERS = ["Suggested", "Unsure"];

/**
 * The entities of a document as Brat sends it.
 * @param {BratDocument} document
 * @returns {(Entity & {id: string})[]}
 */
export function entitiesOf({ entities, attributes }) {
  const [suggested, unsure] = MARKERS.map(
    (marker) => new Set(attributes.filter((row) => row[1] === marker).map((row) => row[2])),
  );
  return entities.map(([id, type, fragments]) => ({
    id,
    type,
    start: Math.min(...fragments.flat()),
    end: Math.max(...fragments.flat()),
    status: unsure.has(id) ? "unsure" : suggested.has(id) ? "pending" : "settled",
    side: "target",
  }));
}

export class Stock {
  /** @type {StockDocument | null} */
  #document = null;

  /** @type {import("./outbox.js").Server["exchange"]} */
  async exchange(path, steps) {
    // Viewing makes stock Brat save, which can lose a colleague's edit, so a document is fetched only if it changed.
    const timestamp = async () => (await askBrat("getDocumentTimestamp", path)).mtime;
    if (this.#document?.path !== path || this.#document.mtime !== (await timestamp())) {
      const data = await askBrat("getDocument", path);
      this.#document = new StockDocument(path, await timestamp(), data);
    }
    /** @type {Record<string, string>} */
    const refused = {};
    for (const step of steps) {
      try {
        await this.#document.apply(step);
      } catch (error) {
        if (!(error instanceof Failure) || error.kind !== "refused") throw error;
        refused[step.id] = error.message;
      }
    }
    const { entities, text } = this.#document;
    const status = { done: false, reviewable: true, checksum: text.checksum };
    const verses = text.lines.map((line) => ({ ...line, source: null }));
    const nothing = { hints: [], unread: [], sourceText: null, undoable: [], redoable: [], others: [] };
    return { view: { status, verses, entities, ...nothing }, refused };
  }
}

/** A document as Brat last sent it. */
class StockDocument {
  /**
   * @param {string} path
   * @param {number} mtime
   * @param {BratDocument} data
   */
  constructor(path, mtime, data) {
    this.path = path;
    this.mtime = mtime;
    this.data = data;
    this.text = new Text(data.text);
  }

  get entities() {
    return entitiesOf(this.data);
  }

  /**
   * Applying a step again, after its answer was lost, changes nothing.
   * @param {Step} step
   */
  async apply(step) {
    const { kind, spans = [], to } = step;
    for (const { words, ...bounds } of to ? [...spans, to] : spans) {
      if (this.text.slice(bounds) === words) continue;
      throw new Failure("refused", _("The text has changed, and “%(words)s” is no longer where it was.", { words }));
    }
    if (to) return this.#place(to, step);
    for (const seen of spans) {
      const entity = findShown(this.entities, seen);
      if (!entity && kind === "accept" && spans.length === 1) {
        throw new Failure("refused", _("Somebody else has removed “%(words)s” meanwhile.", { words: seen.words }));
      }
      if (!entity || entity.status === "settled") continue;
      await (kind === "reject" ? this.#edit("deleteSpan", { id: entity.id }) : this.#save(entity, entity));
    }
  }

  /**
   * Add or change a span, in place of what gives way to it.
   * @param {Seen} to
   * @param {Step} step
   */
  async #place(to, { spans: [from] = [], overlapped = [], nested }) {
    const { entities } = this;
    const old = (from && findShown(entities, from)) ?? findTwin(entities, to);
    const others = entities.filter((each) => each !== old);
    const displaced = displacedBy(others, { from, to, nested });
    const shown = overlapped.map((seen) => findShown(entities, seen));
    const { relations, events, equivs } = this.data;
    const linked = new Set([relations, events, equivs].flat(4));
    for (const entity of displaced) {
      const words = this.text.slice(entity);
      if (entity.status !== "pending" && !shown.includes(entity)) {
        throw new Failure("refused", _("Somebody else has marked “%(words)s” meanwhile.", { words }));
      }
      // Brat would delete a span's relations along with it.
      if (linked.has(entity.id)) {
        throw new Failure("refused", _("“%(words)s” takes part in a relation. Delete that first.", { words }));
      }
    }
    await this.#save(old, to);
    for (const { id } of displaced) await this.#edit("deleteSpan", { id });
  }

  /**
   * `createSpan` replaces a span's attributes, note and normalisations, so they are sent again, without our markers.
   * @param {(Entity & {id: string}) | undefined} old
   * @param {Entity | Seen} span
   */
  #save(old, { start, end, type }) {
    const offsets = JSON.stringify([[start, end]]);
    if (!old) return this.#edit("createSpan", { type, offsets });
    const { entities, attributes, comments, normalizations } = this.data;
    const kept = attributes.filter(([, name, target]) => target === old.id && !MARKERS.includes(name));
    const fragments = entities.find(([id]) => id === old.id)?.[2];
    return this.#edit("createSpan", {
      id: old.id,
      type,
      offsets: inOrder(old, { start, end }) ? offsets : JSON.stringify(fragments),
      attributes: JSON.stringify(Object.fromEntries(kept.map(([, name, , value]) => [name, value]))),
      comment: comments.find(([target, kind]) => target === old.id && kind === "AnnotatorNotes")?.[2] ?? "",
      normalizations: JSON.stringify(
        normalizations
          .filter((row) => row[2] === old.id)
          .map(([, , , database, key, words]) => [database, key, words.trim()]),
      ),
    });
  }

  /**
   * @param {string} action
   * @param {Record<string, string>} values
   */
  async #edit(action, values) {
    this.data = (await askBrat(action, this.path, values)).annotations;
  }
}
