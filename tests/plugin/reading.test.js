import assert from "node:assert/strict";
import { test } from "node:test";

import { Lookalikes } from "../../brat_plugin/static/document/lookalikes.js";
import { rowsOf } from "../../brat_plugin/static/document/rows.js";
import { Text, isRightToLeft } from "../../brat_plugin/static/document/text.js";

const at = ({ content }, words) => ({ start: content.indexOf(words), end: content.indexOf(words) + words.length });
const verse = (text, words, source) => ({ ...at(text, words), source: source && Object.values(at(text, source)) });
const wordsOf = (text, row) => Object.fromEntries(Object.entries(row).map(([side, each]) => [side, text.slice(each)]));

test("the rows of parallel text leave out nothing, not even a source without a translation", () => {
  const text = new Text("Chapter the 1st\n\n7\nOne.\n\nUn.\n\n2\nLeft untranslated.\n\n3\nThree.\n\nTrois.\n\nEnd\n");
  const rows = rowsOf(text, [verse(text, "Un.", "One."), verse(text, "Trois.", "Three.")], true);
  assert.deepEqual(
    rows.map((row) => wordsOf(text, row)),
    [
      { source: "Chapter the 1st" },
      { number: "7", target: "Un.", source: "One." },
      { source: "2" },
      { source: "Left untranslated." },
      { number: "3", target: "Trois.", source: "Three." },
      { source: "End" },
    ],
  );
});

test("two segments of one verse show their source once", () => {
  const text = new Text("One. Two.\nUn.\nDeux.\n");
  const rows = rowsOf(text, [verse(text, "Un.", "One. Two."), verse(text, "Deux.", "One. Two.")], true);
  assert.deepEqual(
    rows.map((row) => wordsOf(text, row)),
    [{ target: "Un.", source: "One. Two." }, { target: "Deux." }],
  );
});

for (const [content, names, rejected, expected] of [
  ["1 Then Anna left. Rain fell: “Go.”", [], [], ["Anna"]],
  ["Anna met beYuda. Anna left.", ["Anna"], [], ["beYuda", "Anna"]],
  ["They saw Rain and Sun in the sun.", [], ["Rain"], []],
  ["李大山来了。听说李大山走了。", ["李大山"], [], ["李大山"]],
  ["ann met annabel.", ["ann"], [], []],
]) {
  test(`what looks like a missed name in: ${content}`, () => {
    const text = new Text(content);
    const [marked, refused] = [names, rejected].map((list) => list.map((words) => at(text, words)));
    const found = new Lookalikes(text, text.words).find(marked, refused);
    assert.deepEqual(
      found.map((bounds) => text.slice(bounds)),
      expected,
    );
  });
}

test("the direction is that of the text, not of its first word", () => {
  assert.deepEqual(["BBC قالت اليوم", "سعيد came to town today", "123"].map(isRightToLeft), [true, false, false]);
});
