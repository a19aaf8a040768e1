// The edit rules, as the page applies them at once and as they are applied to a stock Brat.

import assert from "node:assert/strict";
import { test } from "node:test";

import { Decisions } from "../../brat_plugin/static/document/decisions.js";
import { Review } from "../../brat_plugin/static/document/review.js";
import { findShown } from "../../brat_plugin/static/document/rules.js";
import { Stack } from "../../brat_plugin/static/document/stack.js";
import { Stock } from "../../brat_plugin/static/saving/stock.js";
import { readCases } from "./cases.js";

const { text, displacing, finding } = readCases("edits");
const MARKERS = { pending: "Suggested", unsure: "Unsure" };

/** Make a case's edit with the plugin's keys, and return the step and its effect on the page. */
function decide({ entities, changes, to, nested }) {
  const review = new Review("c/a", text);
  review.update({ ...review.view, entities }, []);
  review.focusOn({ entity: entities.find(({ id }) => id === changes), bounds: to });
  review.nesting = nested;
  let sent;
  const outbox = { send: (path, step, effect) => (sent = { step: { ...step, id: "step" }, effect }) };
  new Decisions(review, new Stack(outbox), () => {}).accept("Person");
  return sent;
}

/** Send a step to a mock of Brat's `ajax.cgi`, and return the edits that it was asked for and any refusal. */
async function sendToStockBrat(context, entities, step) {
  const annotations = {
    text,
    entities: entities.map(({ id, type, start, end }) => [id, type, [[start, end]]]),
    attributes: entities.flatMap(({ id, status }) => (status in MARKERS ? [["A1", MARKERS[status], id, true]] : [])),
    ...{ comments: [], normalizations: [], relations: [], events: [], equivs: [] },
  };
  const edits = [];
  globalThis.dispatcher = { post: () => true };
  context.mock.method(globalThis, "fetch", async (address, { body }) => {
    if (body.get("action").endsWith("Span")) edits.push([body.get("action"), body.get("id")]);
    return Response.json({ ...annotations, annotations, mtime: 1 });
  });
  const { refused } = await new Stock().exchange("c/a", [step]);
  return { edits, refusal: refused[step.id] };
}

for (const each of displacing) {
  test(each.name, async (context) => {
    const { step, effect } = decide(each);
    const removed = effect.before.map(({ id }) => id).filter((id) => id !== each.changes);
    assert.deepEqual(removed, each.displaced);
    const edits = [["createSpan", each.changes], ...each.displaced.map((id) => ["deleteSpan", id])];
    assert.deepEqual(await sendToStockBrat(context, each.entities, step), { edits, refusal: undefined });
  });
}

test("in a stock Brat, a name that the page did not show is neither replaced nor overlapped", async (context) => {
  const { step } = decide({ entities: [], to: { start: 12, end: 21 } });
  const colleagues = [{ id: "T1", start: 8, end: 16, type: "Location", status: "settled" }];
  const refusal = "Somebody else has marked “New York” meanwhile.";
  assert.deepEqual(await sendToStockBrat(context, colleagues, step), { edits: [], refusal });
});

for (const { name, entities, seen, found } of finding) {
  test(`a shown entity is found ${name}`, () => assert.equal(findShown(entities, seen)?.id ?? null, found));
}
