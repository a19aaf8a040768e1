// The server under `brat-assist serve`; see server/web/routes/plugin.py.

import { ask } from "./http.js";

/** How many documents' views are kept, to be opened without the server. */
const KEPT = 12;

/** @param {string} path */
const folderOf = (path) => path.slice(0, path.lastIndexOf("/") + 1);

export class Sidecar {
  /** @type {Map<string, Record<string, [digest: string, value: any]>>} by path; only changed parts are sent */
  #parts = new Map();
  /** @type {Map<string, (BratType | null)[]>} the entity types of each folder */
  types = new Map();

  /** @param {string} account */
  constructor(account) {
    this.account = account;
  }

  /** @type {import("./outbox.js").Server["exchange"]} */
  exchange(path, steps) {
    return this.#review(path, { steps });
  }

  /**
   * All that it takes to show a document, as the server last sent it.
   * @param {string} path
   */
  kept(path) {
    const types = this.types.get(folderOf(path));
    return types && this.#parts.has(path) ? { types, view: this.#column(path, 1) } : undefined;
  }

  /**
   * Fetch the documents that come after this one, without claiming them, and give their paths.
   * @param {string} path
   */
  async fetchAhead(path) {
    /** @type {{paths: string[]}} */
    const { paths } = await ask(`plugin/ahead?${new URLSearchParams({ document: path })}`);
    for (const each of paths) await this.#review(each, { steps: [], ahead: true }).catch(() => {});
    return paths.filter((each) => this.kept(each));
  }

  /**
   * @param {string} path
   * @param {{steps: import("./outbox.js").Step[], ahead?: boolean}} request
   */
  async #review(path, request) {
    const had = this.#parts.get(path);
    const [{ parts, ...answer }] = await Promise.all([
      ask("plugin/review", {
        method: "POST",
        headers: { "Content-Type": "application/json" },
        body: JSON.stringify({ document: path, account: this.account, ...request, known: this.#column(path, 0) }),
      }),
      request.steps.length || this.#fetchTypes(path),
    ]);
    this.#parts.delete(path);
    this.#parts.set(path, { ...had, ...parts });
    for (const old of [...this.#parts.keys()].slice(0, -KEPT)) this.#parts.delete(old);
    return { ...answer, view: this.#column(path, 1) };
  }

  /** @param {string} path */
  async #fetchTypes(path) {
    if (this.types.has(folderOf(path))) return;
    this.types.set(folderOf(path), (await ask(`plugin/types?${new URLSearchParams({ document: path })}`)).types);
  }

  /**
   * The digests of a document's parts, or their values.
   * @param {string} path
   * @param {0 | 1} index
   * @returns {any}
   */
  #column(path, index) {
    return Object.fromEntries(Object.entries(this.#parts.get(path) ?? {}).map(([key, part]) => [key, part[index]]));
  }

  /**
   * @param {string} path
   * @returns {Promise<{text: string}>}
   */
  guidelines(path) {
    return ask(`plugin/guidelines?${new URLSearchParams({ document: path })}`);
  }
}
