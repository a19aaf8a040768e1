import assert from "node:assert/strict";
import { webcrypto } from "node:crypto";
import { test } from "node:test";

import { Failure, Outbox } from "../../brat_plugin/static/saving/outbox.js";

const NO_EFFECT = { before: [], after: [] };
const idle = () => new Promise((resume) => setImmediate(resume));

/** A browser with empty storage, whose heartbeat never fires. */
function emptyBrowser(context) {
  const localStorage = Object.create({
    setItem: (key, value) => (localStorage[key] = value),
    removeItem: (key) => delete localStorage[key],
  });
  const globals = { localStorage, crypto: webcrypto, location: { pathname: "/" }, document: { hidden: false } };
  for (const [name, value] of Object.entries(globals)) {
    Object.defineProperty(globalThis, name, { value, configurable: true });
  }
  context.mock.method(globalThis, "setTimeout", () => 0);
}

test("unsaved steps outlive the page, and go out in order under their own account only", async (context) => {
  emptyBrowser(context);
  const offline = new Outbox({ exchange: () => Promise.reject(new Failure("unreachable")) }, "ann", () => {});
  const ids = ["accept", "reject"].map((kind) => offline.send("c/a", { kind }, NO_EFFECT));
  await idle();

  const received = [];
  const server = { exchange: async (path, steps) => received.push(...steps.map(({ id }) => id)) && { refused: {} } };
  await new Outbox(server, "bob", () => {}).sync();
  assert.deepEqual(received, []);
  await new Outbox(server, "ann", () => {}).sync();
  assert.deepEqual([received, Object.keys(localStorage)], [ids, []]);
});

test("a refused step is kept, and is sent again ahead of Done", async (context) => {
  emptyBrowser(context);
  const batches = [];
  const exchange = async (path, steps) => {
    batches.push(steps.map(({ kind }) => kind));
    return { refused: { [steps[0].id]: "No." } };
  };
  const outbox = new Outbox({ exchange }, "ann", () => {});
  for (const kind of ["accept", "done"]) {
    outbox.send("c/a", { kind }, NO_EFFECT);
    await idle();
  }
  assert.deepEqual(batches, [["accept"], ["accept", "done"]]);
  assert.equal(outbox.refused[0].refusal, "No.");
});
