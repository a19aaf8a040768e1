// The bar at the foot of the page: what is left, what is in focus, what is unsaved, and a button for each key.

import { _, chip, el, fill, paint } from "../dom.js";
import { keyLabel } from "../keys.js";
import { hashOf } from "../navigation.js";
import { toBounds } from "../document/review.js";
import { overlap } from "../document/text.js";

/**
 * @import { Command, Group } from "../commands.js"
 * @import { Plugin } from "../main.js"
 * @import { Review } from "../document/review.js"
 * @import { Bounds, Text } from "../document/text.js"
 */

/** In milliseconds: a second click or tap in one place that comes sooner than this was not meant as another. */
const DOUBLE_TAP = 250;

/** @param {string | undefined} text */
export const quiet = (text) => text && el("span.assist-quiet", { title: text }, text);

export const resizeAdvice = () => _("Enter keeps these bounds; Esc takes them back.");

export class Bar {
  #trouble = el("span");
  #alert = el("div.assist-row", { id: "assist-trouble", role: "alert", hidden: true });
  #verse = el("div.assist-row", { id: "assist-source", hidden: true });
  #left = el("span", { id: "assist-left" });
  #current = el("span", { id: "assist-current", role: "status" });
  #notice = el("span", { id: "assist-notice", role: "status" });
  #undo = el("span.assist-quiet", { id: "assist-undo" });
  #saving = el("span", { id: "assist-saving" });
  #corner = el("span.assist-group");
  #more = el("button", { id: "assist-more", ariaExpanded: "false", onclick: () => this.#expand() }, _("More"));
  #buttons = el("div.assist-row", { id: "assist-buttons" });
  /** @type {Map<Command, HTMLElement>} */
  #byCommand = new Map();
  #tappedAt = -Infinity;

  /** @param {Plugin} plugin */
  constructor(plugin) {
    this.plugin = plugin;
    const parts = [this.#left, this.#current, this.#notice, this.#undo, this.#saving, this.#corner];
    const status = el("div.assist-row", {}, ...parts);
    this.element = el("div.assist", { id: "assist-bar" }, this.#alert, this.#verse, status, this.#buttons);
    // A button that took the keyboard's focus would also take the next Enter.
    this.element.onmousedown = (event) => event.preventDefault();
    document.body.append(this.element);
    this.element.addEventListener("click", (event) => this.#dropDoubleTap(event), { capture: true });
    new ResizeObserver(() => this.#measure()).observe(this.element);
  }

  /**
   * The second half of a double tap would decide on a suggestion that nobody has seen, or hit a button that has moved.
   * @param {MouseEvent} event
   */
  #dropDoubleTap(event) {
    const isSecond = event.detail > 1 && event.timeStamp - this.#tappedAt < DOUBLE_TAP;
    if (isSecond) event.stopPropagation();
    else this.#tappedAt = event.timeStamp;
  }

  #measure() {
    document.documentElement.style.setProperty("--assist-bar", `${this.element.offsetHeight}px`);
  }

  /** The buttons that are seldom needed come up on request. On a phone, that is most of them. */
  #expand(expanded = this.#more.ariaExpanded === "false") {
    this.#more.ariaExpanded = String(expanded);
    this.element.classList.toggle("assist-expanded", expanded);
  }

  /** @param {Group[]} groups */
  setCommands(groups) {
    this.#byCommand.clear();
    /** @param {Command} command */
    const button = (command) => {
      const { id, keys, label, help, type } = command;
      const onclick = () => {
        if (command.repeats) this.#tappedAt = -Infinity;
        else this.#expand(false);
        this.plugin.run(command);
      };
      const made = el(
        "button",
        { title: help, ariaLabel: help, onclick },
        el("kbd", {}, keyLabel(keys[0])),
        el("span", {}, label),
      );
      made.dataset.command = id;
      made.classList.toggle("assist-seldom", Boolean(command.seldom));
      if (type) paint(made, type);
      this.#byCommand.set(command, made);
      return made;
    };
    /** @type {[string, HTMLElement][]} */
    const made = groups.map(({ name, commands }) => [
      name,
      el(`span.assist-group.assist-for-${name}`, {}, ...commands.map(button)),
    ]);
    const { document: corner, trouble: remedies, ...others } = Object.fromEntries(made);
    this.#corner.replaceChildren(corner, this.#more);
    this.#alert.replaceChildren(this.#trouble, remedies);
    this.#buttons.replaceChildren(...Object.values(others));
  }

  /**
   * Tell the annotator something, until their next key.
   * @param {string} message
   */
  say(message) {
    this.#notice.textContent = message;
  }

  show() {
    const { review, outbox, served } = this.plugin;
    const ready = review?.isLoaded ? review : null;
    this.element.hidden = !served && !review && !outbox.waiting.length;
    this.element.classList.toggle("assist-done", Boolean(ready?.view.status.done));
    this.#buttons.hidden = this.#more.hidden = !ready;
    for (const [command, button] of this.#byCommand) {
      button.toggleAttribute("disabled", !this.plugin.allows(command));
      if (command.isOn) button.setAttribute("aria-pressed", String(command.isOn()));
    }
    fill(this.#left, ready ? countsLeft(ready) : []);
    // Brat shows it and the sidecar does not know it: an ordinary folder of the data directory.
    const isOutside = !ready && outbox.failure?.kind === "missing";
    const outside = isOutside && quiet(_("This folder is in no collection, so it has only Brat's own tools."));
    fill(this.#current, ready ? describeFocus(ready, this.plugin) : [outside]);
    fill(this.#verse, ready ? sourceVerse(ready) : []);
    this.#verse.hidden = !ready?.view.sourceText || this.plugin.navigation.reading;
    const top = ready && served && this.plugin.stack.top.undo;
    const step = top && (top.description ?? _("your last step"));
    const undoes = step ? _("Z undoes %(step)s", { step }) : "";
    Object.assign(this.#undo, { textContent: undoes, title: undoes });
    this.#saving.textContent = outbox.waiting.length ? _("Saving…") : ready && !outbox.refused.length ? _("Saved") : "";
    const problem = isOutside ? [] : describeFailure(this.plugin);
    fill(this.#trouble, problem);
    this.#alert.hidden = !problem.length;
    this.#measure();
  }
}

/** @param {Review} review */
function countsLeft({ view, pending, entities }) {
  const unsure = entities.filter(({ status }) => status === "unsure").length;
  return [
    el("strong", {}, view.status.done ? _("✓ Done") : _("%(count)s left", { count: pending.length })),
    view.others.length && el("mark", {}, _("Also here: %(names)s", { names: view.others.join(", ") })),
    unsure && quiet(_("%(count)s unsure", { count: unsure })),
    view.unread.length && quiet(_("Only the underlined sentences are new and need review.")),
  ];
}

/**
 * @param {Review} review
 * @param {Plugin} plugin
 */
function describeFocus(review, { typeNamed, served, extensions }) {
  const own = extensions.map(({ line }) => line?.(review)).find(Boolean);
  if (own) return own;
  const { entity, bounds, hint } = review.focus;
  /** @type {(text: Text, where: Bounds) => HTMLElement} */
  const name = (text, where) => el("bdi.assist-name", {}, text.slice(where));
  const warning = overlapAdvice(review);
  if (warning) return [bounds && name(review.text, bounds), entity && chip(typeNamed(entity.type)), warning];
  if (entity && bounds) {
    const confidence = entity.status === "pending" ? entity.confidence : undefined;
    const percent = confidence !== undefined && el("span.assist-confidence", {}, `${Math.round(100 * confidence)}%`);
    if (percent) percent.classList.toggle("assist-low", confidence < 0.7);
    const unsure = [_("Waiting for the lead"), entity.note].filter(Boolean).join(": ");
    const about = { pending: entity.reason, unsure, settled: _("already marked") }[entity.status];
    const resized = review.resized && resizeAdvice();
    return [name(review.text, bounds), chip(typeNamed(entity.type)), percent, quiet(resized || about)];
  }
  if (bounds && hint) {
    const words = review.sourceText.slice(hint);
    return [
      name(review.text, bounds),
      chip(typeNamed(hint.type)),
      quiet(_("Enter marks this for “%(words)s”.", { words })),
    ];
  }
  if (bounds) return [name(review.text, bounds), quiet(_("Choose a type for these words."))];
  if (hint) {
    const advice = matchMedia("(pointer: coarse)").matches
      ? _("has no counterpart. If the translation names it, tap it there. If not, tap Reject.")
      : _("has no counterpart. If the translation names it, find it with →. If not, press X.");
    return [name(review.sourceText, hint), chip(typeNamed(hint.type)), quiet(advice)];
  }
  if (review.view.status.done) return [quiet(_("This document is done."))];
  if (review.pending.length) return [quiet(_("↓ goes to the next suggestion."))];
  return [
    quiet(served ? _("Look for names that were missed, then press Done.") : _("Look for names that were missed.")),
  ];
}

/**
 * What becomes of the names under the focus.
 * @param {Review} review
 */
function overlapAdvice(review) {
  const words = review.quote(review.displaced.filter(({ status }) => status !== "pending"));
  if (!words) return review.nesting && quiet(_("Keeping both: mark a name inside or around another. Esc cancels."));
  if (review.nesting) return quiet(_("This replaces “%(words)s”, as neither lies inside the other.", { words }));
  return quiet(_("This replaces “%(words)s”. K keeps both, one inside the other.", { words }));
}

/**
 * The source of the verse in focus, where it lies in another file.
 * @param {Review} review
 */
function sourceVerse({ view, verse, source, sourceText }) {
  if (view.sourceText === null || !verse?.source) return [];
  const { start, end } = toBounds(verse.source);
  const lit = source ?? { start: end, end };
  const [before, after] = [
    { start, end: lit.start },
    { start: lit.end, end },
  ].map((bounds) => sourceText.slice(bounds));
  return [el("span", {}, before, source && el("mark", {}, sourceText.slice(lit)), after)];
}

/** @param {Plugin} plugin */
function describeFailure(plugin) {
  const { failure, waiting, refused, disputed } = plugin.outbox;
  const kept =
    waiting.length && _("Steps not saved yet: %(count)s. They are kept, and you can go on.", { count: waiting.length });
  if (failure?.kind === "signedOut") {
    return [plugin.served ? _("You are signed out.") : _("Log in from Brat's menu."), " ", kept];
  }
  if (failure) return [failure.message || _("The server cannot be reached."), " ", kept];
  const others = refused.filter((queued) => queued !== disputed);
  return [
    disputed && el("div", {}, disputed.refusal, " ", _("Whose decision should stand?")),
    disputed && describeVersions(disputed, plugin),
    others.length && _("Steps that could not be saved: %(count)s.", { count: others.length }),
    others.length && el("ul", {}, ...others.map(describeRefusal)),
  ].filter(Boolean);
}

/**
 * What each answer to a dispute leaves, if it is about one place of the document that is shown.
 * @param {import("../saving/outbox.js").QueuedStep} disputed
 * @param {Plugin} plugin
 */
function describeVersions({ path, effect: { before, after } }, { review, typeNamed }) {
  const [place, ...others] = [...after, ...before];
  if (path !== review?.path || !place || others.some((other) => !overlap(other, place))) return undefined;
  /** @type {(label: string, entities: import("../document/review.js").Entity[]) => HTMLElement} */
  const version = (label, entities) => {
    const names = entities.flatMap((each) => [el("bdi", {}, review.text.slice(each)), chip(typeNamed(each.type))]);
    return el("span", {}, `${label} →`, ...(names.length ? names : [el("span", {}, _("Not a name"))]));
  };
  const theirs = review.view.entities.filter((each) => each.status !== "pending" && overlap(each, place));
  return el("div.assist-outcomes", {}, version(_("Keep mine"), after), version(_("Keep theirs"), theirs));
}

/** @param {import("../saving/outbox.js").QueuedStep} queued */
function describeRefusal({ path, step: { to, spans = [] }, refusal }) {
  const words = (to ?? (spans.length === 1 ? spans[0] : undefined))?.words;
  const link = Object.assign(el("a", {}, path), { href: hashOf(path) });
  return el("li", {}, link, " · ", words && el("bdi", {}, words), words && " · ", refusal);
}
