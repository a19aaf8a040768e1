// Saving steps one after another, in the order they were taken. A step leaves the outbox only when the server has it or
// the annotator gives it up. Until then it is also in the browser's storage, so it outlives the page and the login.

/**
 * @import { Effect, Entity, View } from "../document/review.js"
 * @typedef {import("../document/text.js").Bounds & {
 *   id?: string | null, type: string, words: string, status?: Entity["status"], document?: string, rejected?: boolean,
 * }} Seen see `Seen` in server/annotation/seen.py
 * @typedef {{
 *   kind: "accept" | "reject" | "correct" | "add" | "doubt" | "spread" | "edit" | "undo" | "redo" | "done" | "next"
 *     | "reopen" | "choose",
 *   version?: number | null, everywhere?: boolean,
 *   spans?: Seen[], to?: Seen, overlapped?: Seen[], nested?: boolean, checksum?: number, note?: string,
 *   leftovers?: "accept" | "reject" | null, hints?: number[][], undoes?: string,
 *   params?: Record<string, string>, keep?: "mine" | "theirs",
 * }} NewStep
 * @typedef {NewStep & {id: string}} Step see `Step` in server/annotation/keys.py
 * @typedef {{path: string, step: Step, effect: Effect, time: number, refusal?: string, disputed?: boolean}} QueuedStep
 *   a `disputed` step was refused because a colleague has decided otherwise
 * @typedef {{message: string, path: string, entity: string | null}} Move what an undo or a redo did, and where
 * @typedef {{
 *   view?: View, refused: Record<string, string>, disputed?: string[], moves?: Record<string, Move>,
 *   next?: string | null,
 * }} Answer
 * @typedef {{exchange(path: string, steps: Step[]): Promise<Answer>}} Server throws `Failure`
 */

const FORMAT = 1;
/** In milliseconds. It is also how soon a failed save is tried again. */
const HEARTBEAT = 2000;
const STEPS_AT_ONCE = 20;

export const newStepId = () => crypto.getRandomValues(new BigUint64Array(1))[0].toString(16).padStart(16, "0");

export class Failure extends Error {
  /**
   * @param {"unreachable" | "signedOut" | "refused" | "missing"} kind the last two need a person before a repeat
   * @param {string} message
   */
  constructor(kind, message = "") {
    super(message);
    this.kind = kind;
  }
}

export class Outbox {
  /** @type {QueuedStep[]} */
  #queue = [];
  /** @type {Failure | null} why the last exchange failed */
  failure = null;
  /** @type {string | null} the document whose view is kept fresh */
  watched = null;

  #prefix;
  #timer = 0;
  #running = false;
  #again = false;
  #clock = 0;

  /**
   * @param {Server} server
   * @param {string} account whose steps these are; others may use the same browser
   * @param {(path?: string, answer?: Answer, steps?: Step[]) => void} changed
   */
  constructor(server, account, changed) {
    this.server = server;
    this.changed = changed;
    this.#prefix = `${JSON.stringify(["brat-assist", FORMAT, location.pathname, account])} `;
    this.#withStorage((storage) => {
      const stored = Object.entries(storage).filter(([key]) => key.startsWith(this.#prefix));
      this.#queue = stored.map(([, json]) => JSON.parse(json)).sort((one, other) => one.time - other.time);
    });
    this.#clock = this.#queue.at(-1)?.time ?? 0;
  }

  get waiting() {
    return this.#queue.filter((queued) => !queued.refusal);
  }

  get refused() {
    return this.#queue.filter((queued) => queued.refusal);
  }

  /**
   * Queue a step, and return the ID that it is given.
   * @param {string} path
   * @param {NewStep} step
   * @param {Effect} effect
   */
  send(path, step, effect, id = newStepId()) {
    this.#clock = Math.max(this.#clock + 1, Date.now());
    const queued = { path, step: { ...step, id }, effect, time: this.#clock };
    this.#queue.push(queued);
    this.#store(queued);
    this.changed();
    this.sync();
    return id;
  }

  retry() {
    for (const queued of this.refused) this.#store(Object.assign(queued, { refusal: undefined }));
    this.changed();
    this.sync();
  }

  /** The first refused step, if the annotator has to choose between it and a colleague's decision. */
  get disputed() {
    return this.refused.find((queued) => queued.disputed);
  }

  /** @param {"mine" | "theirs"} keep */
  settleDispute(keep) {
    const queued = this.disputed;
    if (queued) this.#store(Object.assign(queued, { step: { ...queued.step, keep }, refusal: undefined }));
    this.changed();
    this.sync();
  }

  /**
   * Give up one refused step, or all of them.
   * @param {string | null} id
   */
  discard(id = null) {
    for (const queued of this.refused) if (id === null || queued.step.id === id) this.#remove(queued);
  }

  /** Exchange with the server now, or as soon as the exchange in progress ends. */
  async sync() {
    this.#again = true;
    if (this.#running) return;
    this.#running = true;
    clearTimeout(this.#timer);
    try {
      while (this.#again || (this.waiting.length && !this.failure)) {
        this.#again = false;
        await this.#exchange();
      }
    } finally {
      this.#running = false;
      this.#timer = setTimeout(() => this.sync(), HEARTBEAT);
    }
  }

  async #exchange() {
    const { waiting } = this;
    const path = waiting[0]?.path ?? (document.hidden ? null : this.watched);
    if (!path) return;
    const others = waiting.findIndex((queued, index) => queued.path !== path || index === STEPS_AT_ONCE);
    const batch = others < 0 ? waiting : waiting.slice(0, others);
    // Done goes with the document's refused steps, so that the server refuses it while one of them still fails.
    if (batch.some(({ step }) => step.kind === "done")) {
      batch.unshift(...this.refused.filter((queued) => queued.path === path).slice(0, STEPS_AT_ONCE));
    }
    const steps = batch.map((queued) => queued.step);
    /** @type {Answer} */
    let answer;
    try {
      answer = await this.server.exchange(path, steps);
      this.failure = null;
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      const setAside = ["refused", "missing"].includes(error.kind) && steps.length > 0;
      this.failure = setAside ? null : error;
      if (!setAside) return this.changed();
      answer = { refused: Object.fromEntries(steps.map(({ id }) => [id, error.message])) };
    }
    for (const queued of batch) {
      queued.refusal = answer.refused[queued.step.id];
      queued.disputed = answer.disputed?.includes(queued.step.id);
      if (queued.refusal) this.#store(queued);
      else this.#remove(queued);
    }
    this.#again ||= path !== this.watched && batch.length > 0;
    this.changed(path, answer, steps);
  }

  /** @param {QueuedStep} queued */
  #store(queued) {
    this.#withStorage((storage) => storage.setItem(this.#prefix + queued.step.id, JSON.stringify(queued)));
  }

  /** @param {QueuedStep} queued */
  #remove(queued) {
    this.#queue.splice(this.#queue.indexOf(queued), 1);
    this.#withStorage((storage) => storage.removeItem(this.#prefix + queued.step.id));
  }

  /** @param {(storage: Storage) => void} use */
  #withStorage(use) {
    try {
      use(localStorage);
    } catch {
      // It is full or forbidden. The steps are still in memory, and the page asks before it is closed.
    }
  }
}
