import { readFileSync } from "node:fs";

/** A file of tests/cases/, which tests/server/annotation/test_shared_cases.py runs against the server. */
export const readCases = (name) => JSON.parse(readFileSync(new URL(`../cases/${name}.json`, import.meta.url), "utf8"));
