// The server under `brat-assist serve`; see server/web/routes/plugin.py.

import { ask } from "./http.js";

/**
 * @typedef {{
 *   document: string, start: number, end: number, before: string, words: string, after: string, suggested: string,
 * }} Place
 */

export class Sidecar {
  /** The digest and value of each part of the last view. The server sends only the parts that differ. */
  #parts = {};

  /** @param {string} account */
  constructor(account) {
    this.account = account;
  }

  /** @type {import("./outbox.js").Server["exchange"]} */
  async exchange(path, steps) {
    const column = (index) => Object.fromEntries(Object.entries(this.#parts).map(([key, part]) => [key, part[index]]));
    const { refused, parts, next } = await ask("plugin/review", {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body: JSON.stringify({ document: path, account: this.account, steps, known: column(0) }),
    });
    Object.assign(this.#parts, parts);
    return { view: column(1), refused, next };
  }

  /** @returns {Promise<{places: Place[], more: boolean, here: string}>} `here` is the document's name among the places */
  places(path, words) {
    return ask(`plugin/places?${new URLSearchParams({ document: path, words })}`);
  }

  /** @returns {Promise<{text: string}>} */
  guidelines(path) {
    return ask(`plugin/guidelines?${new URLSearchParams({ document: path })}`);
  }
}
