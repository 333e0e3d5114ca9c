import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { readLessons } from "../../src/workspace/lessons.ts";
import { folderWith } from "./notes-folder.ts";

const withKeys = (keys: string): string => `---\n${keys}\n---\n# Ports\nFree it first.\n`;

test.each([
  ["match:\n  keywords: [port, 8080]\n  patterns: ['E\\d+']", { keywords: ["port", "8080"], patterns: ["E\\d+"] }],
  ["keywords: port, address in use", { keywords: ["port", "address in use"] }],
  ["keywords: [a]\nmatch: {Keywords: [b]}", { keywords: ["a", "b"] }],
  [
    'match:\n  keywords:\n  - "git push"  # why\n  tools: [shell]\nstatus: Deprecated',
    { keywords: ["git push"], status: "deprecated" },
  ],
  [
    "forbid: src/{a,b}/**\ncheck: grep -q '#1' a, b # c",
    { forbid: ["src/{a,b}/**"], check: ["grep -q '#1' a, b # c"] },
  ],
  ["forbid:\n  - *.lock\ncheck: ! grep -q x y", { forbid: ["*.lock"], check: ["! grep -q x y"] }],
  ["origin: model\nproject: shop\nforbid: a\ncheck: b", { origin: "model", project: "shop", forbid: [], check: [] }],
  ["match:\ncategory: tools", { keywords: [], patterns: [], status: "active" }],
])("reads %j", async (keys, expected) => {
  expect(await readLessons(folderWith({ "lessons/net/ports.md": withKeys(keys) }))).toMatchObject({
    lessons: [{ id: "net/ports", title: "Ports", body: "# Ports\nFree it first.", ...expected }],
    problems: [],
  });
});

test.each([
  ["status: active\npatterns: ['(open']", 3, 'patterns: "(open" is not a regular expression.'],
  ["forbids: vendor/**", 2, "forbids: is not a key. Did you mean forbid?"],
  ["match: port", 2, "Put `keywords` or `patterns` under it"],
  ["keywords:\n  - {a: b}", 2, "Give text, or a list of it."],
  ["status: a\nstatus: b", 3, "status"],
])("%j is a problem, and other lessons are still read", async (keys, line, message) => {
  const root = folderWith({ "lessons/bad.md": withKeys(keys), "lessons/good.md": "Plain advice." });
  expect(await readLessons(root)).toMatchObject({
    lessons: [{ id: "good", title: "good", body: "Plain advice." }],
    problems: [{ path: "lessons/bad.md", line, message: expect.stringContaining(message) }],
  });
});

test("READMEs, templates, hidden files and links out of the workspace are not lessons", async () => {
  const names = ["README.md", "a/readme.md", "templates/a.md", "lesson-template.md", ".a.md", "_a.md", "a.txt"];
  const files = Object.fromEntries([...names, "template-escaping.md"].map((name) => [`lessons/${name}`, "text"]));
  const root = folderWith({ ...files, "shared/linked.md": "text" });
  symlinkSync(folderWith({ "private.md": "text" }), join(root, "lessons/outside"));
  symlinkSync("../shared", join(root, "lessons/inside"));
  symlinkSync(".", join(root, "lessons/loop"));
  expect((await readLessons(root)).lessons.map(({ id }) => id)).toEqual(["inside/linked", "template-escaping"]);
});

test("a workspace needs no lessons", async () => {
  expect(await readLessons(folderWith({}))).toEqual({ lessons: [], problems: [], unreadLaws: [] });
});
