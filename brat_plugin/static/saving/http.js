// Requests, all to addresses relative to Brat's page, since the site may sit under a path prefix.

import { Failure } from "./outbox.js";

/** In milliseconds. A link that has gone silent must not hold the outbox up for good. */
const TIMEOUT = 30000;

/**
 * The JSON that an address answers with. Throws `Failure`.
 * @param {string} address
 * @param {RequestInit} [options]
 */
export async function ask(address, options = {}) {
  let response, answer;
  try {
    const headers = { Accept: "application/json", ...options.headers };
    response = await fetch(address, { ...options, headers, signal: AbortSignal.timeout(TIMEOUT) });
    answer = await response.json();
  } catch {
    throw new Failure(response?.status === 401 ? "signedOut" : "unreachable");
  }
  if (response.ok) return answer;
  /** @type {Record<number, Failure["kind"]>} */
  const kinds = { 400: "refused", 401: "signedOut", 404: "missing", 413: "refused", 500: "refused" };
  throw new Failure(kinds[response.status] ?? "unreachable", answer.error);
}

/** @type {(milliseconds: number) => Promise<void>} */
export const sleep = (milliseconds) => new Promise((wake) => setTimeout(wake, milliseconds));

/** Whether Brat is drawing, asking its server, or in one of its dialogs. */
export const bratIsBusy = () => dispatcher.post("isReloadOkay", [], "all") === false;

// Stock Brat rewrites the login's file on every request, so two requests at once can log the annotator out.
/** @type {Promise<unknown>} */
let turn = Promise.resolve();

async function waitUntilBratIsIdle() {
  while (bratIsBusy()) await sleep(100);
}

/**
 * One of Brat's own actions on a document. Brat's dispatcher would not tell us of a failure. Throws `Failure`.
 * @param {string} action
 * @param {string} path
 * @param {Record<string, string>} [values]
 */
export async function askBrat(action, path, values = {}) {
  const cut = path.lastIndexOf("/") + 1;
  const named = { collection: `/${path.slice(0, cut)}`, document: path.slice(cut) };
  const body = new URLSearchParams({ action, protocol: "1", ...named, ...values });
  const asked = turn.then(waitUntilBratIsIdle).then(() => ask("ajax.cgi", { method: "POST", body }));
  turn = asked.catch(() => {});
  const answer = await asked;
  if (!answer.exception) return Object.assign(answer, named);
  const message = answer.messages?.at(-1)?.[0].replace(/<[^<>]*>/g, " ") ?? String(answer.exception);
  throw new Failure(answer.exception === "notAuthorised" ? "signedOut" : "refused", message);
}
