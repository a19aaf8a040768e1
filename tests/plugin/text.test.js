import assert from "node:assert/strict";
import { test } from "node:test";

import { Text, checksum } from "../../brat_plugin/static/document/text.js";
import { readCases } from "./cases.js";

for (const { name, text: content, words } of readCases("words")) {
  test(name, () => {
    const text = new Text(content);
    const found = text.words.map((word) => text.slice(word));
    assert.deepEqual(found, words);
  });
}

test("the checksum is CRC-32", () => assert.equal(checksum("123456789"), 0xcbf43926));

test("a selection snaps to the words that it touches", () => {
  const text = new Text("in New York, today");
  assert.equal(text.slice(text.snapped({ start: 5, end: 8 })), "New York");
  assert.equal(text.snapped({ start: 11, end: 13 }), null);
});

test("resizing moves by a word, and neither empties a span nor leaves its line", () => {
  const text = new Text("New York\nLima");
  const [first, [line]] = [text.words[0], text.lines];
  assert.deepEqual(text.resized(first, "end", 1, line), line);
  assert.equal(text.resized(line, "end", 1, line), null);
  assert.equal(text.resized(first, "start", 1, line), null);
});
