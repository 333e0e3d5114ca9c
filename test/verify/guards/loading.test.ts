// A file of its own, since it needs a process in which nothing has been parsed yet.
import { createRequire } from "node:module";
import { expect, test } from "vitest";
import { inspected } from "./change.ts";

function isParserLoaded(): boolean {
  return Object.keys(createRequire(import.meta.url).cache).some((path) => path.includes("tree-sitter"));
}

test("the parser is loaded only when there is code to judge", async () => {
  await inspected({}, { "notes.txt": "a" });
  await inspected({}, { "src/a.js": "a();" }, { byCommand: true });
  expect(isParserLoaded()).toBe(false);

  await inspected({}, { "src/a.js": "a();" });
  expect(isParserLoaded()).toBe(true);
});
