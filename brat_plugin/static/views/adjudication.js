// Choosing between annotators' versions where they differ; see server/sets/differences.py.

import { quiet } from "./bar.js";
import { _, chip, el } from "../dom.js";
import { keyLabel } from "../keys.js";

/**
 * @import { Command, Context } from "../commands.js"
 * @import { Entity, Review } from "../document/review.js"
 * @typedef {{spans: (import("../document/text.js").Bounds & {type: string})[], annotators: string[]}} Version
 *   an empty name among its annotators is the result so far
 * @typedef {{entities: string[], versions: Version[], doubts: [string, string][], kind: number}} Difference
 *   `entities` are its first version, which is pending; the same difference elsewhere has the same `kind`
 */

/** The keys of the versions that have spans, in order. */
const KEYS = ["Enter", "C", "J", "E"];

/** @type {(plugin: import("../main.js").Plugin) => import("../extensions.js").Extension} */
export function adjudication(plugin) {
  const href = new URL("adjudication.css", import.meta.url).href;
  document.head.append(Object.assign(document.createElement("link"), { rel: "stylesheet", href }));

  /** @param {string} key */
  function press(key) {
    const command = plugin.groups.flatMap((group) => group.commands).find(({ id }) => id === `choose-${key}`);
    if (command) plugin.run(command);
  }

  /** @param {Review} review */
  function line(review) {
    const difference = focusedDifference(review);
    if (!difference) return undefined;
    const versions = difference.versions.map(({ spans, annotators }, index) => {
      const key = spans.length ? KEYS[index] : "X";
      const who = annotators.map((name) => name || _("the result so far")).join(", ");
      const names = spans.flatMap((span) => [
        el("bdi.assist-name", {}, review.text.slice(span)),
        chip(plugin.typeNamed(span.type)),
      ]);
      const marked = spans.length ? names : [_("no name")];
      const onclick = (/** @type {MouseEvent} */ event) => press(event.shiftKey ? `Shift+${key}` : key);
      const label = [key && el("kbd", {}, keyLabel(key)), el("bdi", {}, `${who}:`), ...marked];
      return el("button.assist-version", { onclick }, ...label);
    });
    const doubts = difference.doubts.map(([who, note]) => quiet(_("%(who)s was unsure. %(note)s", { who, note })));
    return [...versions, ...doubts, quiet(_("With Shift: wherever the same difference is."))];
  }

  /** @param {Context} context */
  function commands(context) {
    if (!context.review.view.differences) return [];
    return [{ name: "versions", title: _("Choose where annotators differ"), commands: chooseCommands(context) }];
  }
  return { line, commands };
}

/** @param {Review} review */
function focusedDifference({ focus: { entity }, resized, view }) {
  const id = entity?.status === "pending" && !resized && entity.id;
  return id ? view.differences?.find(({ entities }) => entities.includes(id)) : undefined;
}

/** @type {(context: Context) => Command[]} */
function chooseCommands(context) {
  const { review } = context;
  return [...KEYS, "X"].flatMap((key, index) => {
    const version = key === "X" ? null : index;
    const when = () => {
      const difference = focusedDifference(review);
      return difference && (version === null || difference.versions[version]?.spans.length);
    };
    const help = version === null ? _("No name here") : _("Take version %(number)s", { number: version + 1 });
    return [false, true].map((everywhere) => ({
      id: `choose-${everywhere ? "Shift+" : ""}${key}`,
      keys: [everywhere ? `Shift+${key}` : key],
      label: "",
      help: everywhere ? _("%(choice)s, wherever the same difference is", { choice: help }) : help,
      when,
      run: () => choose(context, version, everywhere),
    }));
  });
}

/** @type {(context: Context, version: number | null, everywhere: boolean) => void} */
function choose({ review, decisions: { outbox, stack } }, version, everywhere) {
  const { focus, path, view } = review;
  const chosen = focusedDifference(review);
  if (!chosen || !focus.entity) return;
  const same = everywhere ? (view.differences ?? []).filter(({ kind }) => kind === chosen.kind) : [chosen];
  const before = review.pending.filter(({ id }) => id && same.some(({ entities }) => entities.includes(id)));
  const spans = version === null ? [] : chosen.versions[version].spans;
  // What the other places become arrives with the server's answer.
  /** @type {Entity[]} */
  const after = spans.map((span, index) => {
    const id = index === 0 || version === 0 ? chosen.entities[index] : null;
    return { ...span, id, status: "settled", side: "target" };
  });
  const { id, start, end, type } = focus.entity;
  const seen = { id, start, end, type, words: review.text.slice({ start, end }) };
  const effect = { before, after };
  const step = outbox.send(path, { kind: "choose", spans: [seen], version, everywhere }, effect);
  stack.taken.set(step, { path, effect, focus });
  review.focusOn(review.neighbour(1));
}
