// Saving steps one after another, in the order they were taken. A step leaves the outbox only when the server has it or
// the annotator gives it up. Until then it is also in the browser's storage, so it outlives the page and the login.

/**
 * @typedef {{id: string, kind: string}} Step see `Step` in server/annotation/steps.py
 * @typedef {{path: string, step: Step, effect: import("./review.js").Effect, time: number, refusal?: string}} Letter
 * @typedef {{view?: import("./review.js").View, refused: Record<string, string>, next?: string | null}} Answer
 * @typedef {{exchange(path: string, steps: Step[]): Promise<Answer>}} Server throws `Failure`
 */

const FORMAT = 1;
/** In milliseconds. It is also how soon a failed save is tried again. */
const HEARTBEAT = 2000;
const STEPS_AT_ONCE = 20;

export class Failure extends Error {
  /** @param {"unreachable" | "signedOut" | "refused" | "missing"} kind the last two need a person before a repeat */
  constructor(kind, message = "") {
    super(message);
    this.kind = kind;
  }
}

export class Outbox {
  /** @type {Letter[]} */
  #letters = [];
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
    Object.assign(this, { server, changed });
    this.#prefix = `${JSON.stringify(["brat-assist", FORMAT, location.pathname, account])} `;
    this.#withStorage((storage) => {
      const keys = Object.keys(storage).filter((key) => key.startsWith(this.#prefix));
      this.#letters = keys.map((key) => JSON.parse(storage.getItem(key))).sort((one, other) => one.time - other.time);
    });
    this.#clock = this.#letters.at(-1)?.time ?? 0;
  }

  get waiting() {
    return this.#letters.filter((letter) => !letter.refusal);
  }

  get refused() {
    return this.#letters.filter((letter) => letter.refusal);
  }

  /** Queue a step, and return the ID that it is given. */
  send(path, step, effect) {
    const id = crypto.getRandomValues(new BigUint64Array(1))[0].toString(16).padStart(16, "0");
    this.#clock = Math.max(this.#clock + 1, Date.now());
    const letter = { path, step: { ...step, id }, effect, time: this.#clock };
    this.#letters.push(letter);
    this.#store(letter);
    this.changed();
    this.sync();
    return id;
  }

  retry() {
    for (const letter of this.refused) this.#store(Object.assign(letter, { refusal: undefined }));
    this.changed();
    this.sync();
  }

  /** Give up one refused step, or all of them. */
  discard(id = null) {
    for (const letter of this.refused) if (id === null || letter.step.id === id) this.#remove(letter);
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
    const others = waiting.findIndex((letter, index) => letter.path !== path || index === STEPS_AT_ONCE);
    const letters = others < 0 ? waiting : waiting.slice(0, others);
    // Done goes with the document's refused steps, so that the server refuses it while one of them still fails.
    if (letters.some(({ step }) => step.kind === "done")) {
      letters.unshift(...this.refused.filter((letter) => letter.path === path).slice(0, STEPS_AT_ONCE));
    }
    const steps = letters.map((letter) => letter.step);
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
    for (const letter of letters) {
      letter.refusal = answer.refused[letter.step.id];
      if (letter.refusal) this.#store(letter);
      else this.#remove(letter);
    }
    this.#again ||= path !== this.watched && letters.length > 0;
    this.changed(path, answer, steps);
  }

  #store(letter) {
    this.#withStorage((storage) => storage.setItem(this.#prefix + letter.step.id, JSON.stringify(letter)));
  }

  #remove(letter) {
    this.#letters.splice(this.#letters.indexOf(letter), 1);
    this.#withStorage((storage) => storage.removeItem(this.#prefix + letter.step.id));
  }

  #withStorage(use) {
    try {
      use(localStorage);
    } catch {
      // It is full or forbidden. The steps are still in memory, and the page asks before it is closed.
    }
  }
}
