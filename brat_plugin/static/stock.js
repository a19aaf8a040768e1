// The server in a Brat that somebody else runs: there is only Brat's own `ajax.cgi`, so no reasons, undo or done.

import { _ } from "./dom.js";
import { askBrat } from "./http.js";
import { Failure } from "./outbox.js";
import { same } from "./review.js";
import { Text, inOrder, overlap } from "./text.js";

const MARKERS = ["Suggested", "Unsure"];

/**
 * The entities of a document as Brat sends it.
 * @returns {import("./review.js").Entity[]}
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
  /** The document as Brat last sent it, with its path and what is read from it. */
  #held = null;

  /** @type {import("./outbox.js").Server["exchange"]} */
  async exchange(path, steps) {
    // Viewing makes stock Brat save, which can lose a colleague's edit, so the document is fetched only when it changes.
    const timestamp = async () => (await askBrat("getDocumentTimestamp", path)).mtime;
    if (this.#held?.path !== path || this.#held.mtime !== (await timestamp())) {
      const data = await askBrat("getDocument", path);
      this.#held = { path, mtime: await timestamp(), data, text: new Text(data.text) };
    }
    const refused = {};
    for (const step of steps) {
      try {
        await this.#take(step);
      } catch (error) {
        if (error.kind !== "refused") throw error;
        refused[step.id] = error.message;
      }
    }
    const { data, text } = this.#held;
    const status = { done: false, reviewable: true, checksum: text.checksum };
    const verses = text.lines.map((line) => ({ ...line, source: null }));
    const nothing = { hints: [], unread: [], sourceText: null, undoable: [] };
    return { view: { status, verses, entities: entitiesOf(data), ...nothing }, refused };
  }

  /** Taking a step again, after its answer was lost, changes nothing. */
  async #take({ kind, spans = [], to, overlapped = [] }) {
    const find = (seen) => entitiesOf(this.#held.data).find((entity) => same(entity, seen) && overlap(entity, seen));
    for (const seen of to ? [...spans, to] : spans) {
      if (this.#held.text.slice(seen) === seen.words) continue;
      throw new Failure("refused", _("The text has changed, and “%(words)s” is no longer where it was.", seen));
    }
    if (to) {
      const old = spans.map(find)[0] ?? find({ ...to, id: null });
      const replaced = new Set(overlapped.map((seen) => find(seen)?.id).filter((id) => id !== old?.id));
      // Brat would delete a span's relations along with it.
      const { relations, events, equivs } = this.#held.data;
      const linked = new Set([relations, events, equivs].flat(Infinity));
      const needed = overlapped.find((seen) => replaced.has(find(seen)?.id) && linked.has(find(seen)?.id));
      if (needed) throw new Failure("refused", _("“%(words)s” takes part in a relation. Delete that first.", needed));
      await this.#save(old, to);
      const crowded = entitiesOf(this.#held.data).filter(
        (entity) => replaced.has(entity.id) || (entity.status === "pending" && overlap(entity, to)),
      );
      for (const { id } of crowded) await this.#edit("deleteSpan", { id });
      return;
    }
    for (const seen of spans) {
      const entity = find(seen);
      if (!entity && kind === "accept" && spans.length === 1) {
        throw new Failure("refused", _("Somebody else has removed “%(words)s” meanwhile.", seen));
      }
      if (!entity || entity.status === "settled") continue;
      await (kind === "reject" ? this.#edit("deleteSpan", { id: entity.id }) : this.#save(entity, entity));
    }
  }

  /** `createSpan` replaces a span's attributes, note and normalisations, so they are sent again, without our markers. */
  #save(old, { start, end, type }) {
    const offsets = JSON.stringify([[start, end]]);
    if (!old) return this.#edit("createSpan", { type, offsets });
    const { entities, attributes, comments, normalizations } = this.#held.data;
    const kept = attributes.filter(([, name, target]) => target === old.id && !MARKERS.includes(name));
    return this.#edit("createSpan", {
      id: old.id,
      type,
      offsets: inOrder(old, { start, end }) ? offsets : JSON.stringify(entities.find(([id]) => id === old.id)[2]),
      attributes: JSON.stringify(Object.fromEntries(kept.map(([, name, , value]) => [name, value]))),
      comment: comments.find(([target, kind]) => target === old.id && kind === "AnnotatorNotes")?.[2] ?? "",
      normalizations: JSON.stringify(
        normalizations
          .filter((row) => row[2] === old.id)
          .map(([, , , database, key, words]) => [database, key, words.trim()]),
      ),
    });
  }

  async #edit(action, values) {
    this.#held.data = (await askBrat(action, this.#held.path, values)).annotations;
  }
}
