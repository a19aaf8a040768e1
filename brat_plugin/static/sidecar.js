// The server under `brat-assist serve`; see server/web/routes/plugin.py.

import { ask } from "./http.js";

export class Sidecar {
  /** @type {Record<string, [digest: string, value: any]>} the last view's parts; the server sends those that differ */
  #parts = {};

  /** @param {string} account */
  constructor(account) {
    this.account = account;
  }

  /** @type {import("./outbox.js").Server["exchange"]} */
  async exchange(path, steps) {
    /** @param {0 | 1} index */
    const column = (index) => Object.fromEntries(Object.entries(this.#parts).map(([key, part]) => [key, part[index]]));
    const { parts, ...answer } = await ask("plugin/review", {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body: JSON.stringify({ document: path, account: this.account, steps, known: column(0) }),
    });
    Object.assign(this.#parts, parts);
    return { ...answer, view: column(1) };
  }

  /**
   * @param {string} path
   * @returns {Promise<{text: string}>}
   */
  guidelines(path) {
    return ask(`plugin/guidelines?${new URLSearchParams({ document: path })}`);
  }
}
