import assert from "node:assert/strict";
import { test } from "node:test";

import { keyName } from "../../brat_plugin/static/keys.js";

const CASES = [
  ["AZERTY's letters keep their labels", { key: "a", code: "KeyQ" }, "A"],
  ["AZERTY's digits need no Shift", { key: "&", code: "Digit1" }, "1"],
  ["a Cyrillic letter goes by its place", { key: "ч", code: "KeyX" }, "X"],
  ["Command counts as Control", { key: "z", code: "KeyZ", metaKey: true }, "Ctrl+Z"],
  ["a key with Alt is left to the browser", { key: "ArrowLeft", code: "ArrowLeft", altKey: true }, ""],
];

for (const [name, event, expected] of CASES) test(name, () => assert.equal(keyName(event), expected));
