// The edit rules, which the browser repeats so that a key takes effect at once, and so that stock Brat obeys them too.
// The server's are in server/annotation/, and tests/cases/edits.json tests both.

import { inOrder, overlap } from "./text.js";

/** @import { Entity } from "./review.js" */
/** @import { Bounds } from "./text.js" */

/** Whether one lies inside the other, and is shorter. @type {(one: Bounds, other: Bounds) => boolean} */
const nests = (one, other) => inOrder(one, other) !== 0 && (one.start - other.start) * (one.end - other.end) <= 0;

/**
 * The entities that give way to a span that a person adds or changes. Suggestions always do. So do names, unless the
 * span keeps its bounds, or one lies inside the other and did so before or is meant to.
 * @template {Entity} T
 * @param {T[]} others every entity but the one that is changed
 * @param {{from?: Bounds, to: Bounds, nested?: boolean}} edit a new span has no `from`
 */
export function displacedBy(others, { from, to, nested }) {
  const isMoved = !from || inOrder(from, to) !== 0;
  /** @param {Entity} name */
  const staysNested = (name) => nests(name, to) && (nested || (from && nests(name, from)));
  return others.filter((each) => overlap(each, to) && (each.status === "pending" || (isMoved && !staysNested(each))));
}

/**
 * The entity that a page showed, or else the one that stands for the same span now.
 * Brat hands a low ID out again, so the entity with that ID may be about other words by now.
 * @template {Entity} T
 * @param {T[]} entities
 * @param {Bounds & {id?: string | null, type: string}} seen
 */
export function findShown(entities, seen) {
  return (
    entities.find((entity) => entity.id === seen.id && overlap(entity, seen)) ??
    entities.find((entity) => !inOrder(entity, seen) && entity.type === seen.type)
  );
}

/**
 * The entity on exactly these words. A new span there changes it, and is no second entity.
 * @template {Entity} T
 * @param {T[]} entities
 * @param {Bounds} bounds
 */
export const findTwin = (entities, bounds) => entities.find((entity) => !inOrder(entity, bounds));
