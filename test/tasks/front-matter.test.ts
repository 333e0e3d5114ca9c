import fc from "fast-check";
import matter from "gray-matter";
import { describe, expect, test } from "vitest";
import { stringify } from "yaml";
import { readDocument, readSettingsText, setKey } from "../../src/tasks/front-matter.ts";
import { ENCODINGS, front, SEEDED } from "./fixtures.ts";

function keysOf(content: string | Buffer, literal: string[] = []): unknown {
  const document = readDocument(Buffer.from(content), { literal });
  return "problem" in document
    ? document
    : Object.fromEntries([...document.keys].map(([key, { value }]) => [key, value]));
}

function settings(text: string): unknown {
  const read = readSettingsText(Buffer.from(text));
  return "problem" in read ? read.problem : read.value;
}

describe("a value is taken as it was written", () => {
  test.each<[string, unknown]>([
    ["1.10", "1.10"],
    ["12:30", "12:30"],
    ["no", "no"],
    ["Fix: the login", "Fix: the login"],
    ["@name", "@name"],
    ["*/5 * * * *", "*/5 * * * *"],
    ["*.md", "*.md"],
    ["`make`", "`make`"],
    ["#123 review", "#123 review"],
    ["high # why not", "high"],
    ["# later", null],
    ["~", null],
    ["npm\u00A0test", "npm test"],
    ["\n\ta: 1\n  b: 2\n\tc: 3", { a: "1", b: "2", c: "3" }],
    ["“two words”", "two words"],
    ['"a" and "b"', '"a" and "b"'],
    ['"grep \\d"', "grep \\d"],
    ["[WIP] the rest", "[WIP] the rest"],
    ["[ -f out.txt ]", "[ -f out.txt ]"],
    ["{a,b}/**", "{a,b}/**"],
    ["[src/{a,b}/**, {c,d}/*.js, *.md]", ["src/{a,b}/**", "{c,d}/*.js", "*.md"]],
    ["[a, b, ]", ["a", "b"]],
    ["[\n  a, # first\n  b\n]", ["a", "b"]],
    ["\n- a\n- b", ["a", "b"]],
    ["\n\t- a\n  - b\n   - c", ["a", "b", "c"]],
    ['\n  - "a"\n   - "b"', ["a", "b"]],
    ["\n  * a\n  * b", ["a", "b"]],
    ["\n  - echo done: yes", ["echo done: yes"]],
    ["\n  - type: time\n    ref: 12:30", [{ type: "time", ref: "12:30" }]],
    ["|\n  one\n  # two\n\n    three", "one\n# two\n\n  three\n"],
    [">-\n  one\n  two\n\n  three", "one two\nthree"],
    ["one\n  two", "one two"],
  ])("%j", (written, value) => {
    expect(keysOf(front(`key: ${written}\nlast: x`))).toEqual({ key: value, last: "x" });
  });

  test("under a literal key, # starts no comment unless the value is quoted", () => {
    const text = front('check: grep -c #12 log\nlist:\n  - a #b\n  - "c" # why');
    expect(keysOf(text, ["check", "list"])).toEqual({ check: "grep -c #12 log", list: ["a #b", "c"] });
  });
});

describe("the front matter is found", () => {
  test.each([
    "\n\n---\nkey: x\n---\n",
    "# Title\n\n---\nkey: x\n---\n",
    "<!-- a\nnote -->\n---\nkey: x\n---\n",
    "---  \nkey: x\n--- \n",
    "-----\nkey: x\n-----",
    "—\nkey: x\n—\n",
    "---yaml\nkey: x\n...\n",
    '---json\n{"key": "x"}\n---\n',
    "  ---\n  key: x\n  ---\n",
    "---\nKey :\u00A0x\n---\n",
    "---\nkey:x\n---\n",
    "---\nkey：x\n---\n",
    "---\rkey: x\r---\r",
  ])("%j", (text) => expect(keysOf(text)).toEqual({ key: "x" }));

  test.each([
    "# Title\n\n---\n\nProse.\n",
    "# Title\n\n---\nNote: this\nis prose\n---\n",
    "Prose.\n\n---\nkey: x\n---\n",
  ])("but rules are not front matter: %j", (text) =>
    expect(readDocument(Buffer.from(text))).toMatchObject({ keys: new Map(), body: text }),
  );

  test("the title is the key, else the first heading outside code", () => {
    expect(readDocument(Buffer.from(front("title: PR #12")))).toMatchObject({ title: "PR #12" });
    expect(readDocument(Buffer.from("```sh\n# comment\n```\n## Port to C# ##\n"))).toMatchObject({
      title: "Port to C#",
    });
    expect(readDocument(Buffer.from("Underlined\n===\n"))).toMatchObject({ title: "Underlined" });
  });
});

describe("what stays ambiguous is a problem, with its line", () => {
  const bomb = Array.from({ length: 9 }, (_, n) => `a${n}: &a${n} [${Array(9).fill(n ? `*a${n - 1}` : "x")}]`).join(
    "\n",
  );
  test.each<[string, string, number, RegExp]>([
    ["unclosed", "---\nstate: done\n# Title\n", 1, /never closed/],
    [
      "closed only by a rule in the body",
      "---\nstate: done\n\nSome prose\n\n---\n",
      4,
      /"Some prose" is not "key: value"/,
    ],
    ["unopened", "state: done\n---\n# Title\n", 1, /never opened/],
    ["a script", "---js\n{ state: process.exit(1) }\n---\n", 1, /never run/],
    ["TOML", '+++\nstate = "done"\n+++\n', 1, /TOML/],
    ["a key twice", front("waiting_for: a\nWaiting-For: b"), 3, /given twice/],
    ["a key indented by mistake", front("title: A\n  state: done"), 3, /indented/],
    ["an unclosed list", front("a: 1\nrequires: [a, b"), 3, /never closed/],
    ["a conflict in the body", `${front("a: 1")}<<<<<<< HEAD\n`, 5, /conflict/],
    ["a binary file", "PK\x03\x04\0\0", 1, /not text/],
    ["an alias bomb", front(bomb), 6, /aliases/],
    ["deep brackets", front(`a: ${"[".repeat(100_000)}`), 2, /nested over 32/],
    ["deep dashes", front(`a:\n${"- ".repeat(100_000)}`), 3, /nested over 32/],
    ["a huge file", "x".repeat(2 ** 20 + 1), 1, /over 1 MB/],
  ])("%s", (_, text, line, message) => {
    expect(keysOf(text)).toEqual({ problem: { line, message: expect.stringMatching(message) } });
  });

  test("a conflict that is quoted in a code fence is only an example", () => {
    expect(keysOf(`${front("a: 1")}\`\`\`\n<<<<<<< HEAD\n\`\`\`\n`)).toEqual({ a: "1" });
  });
});

describe("well-formed YAML reads as a YAML library wrote it", () => {
  const unit = fc.constantFrom(..."ab 1:#-,[]{}'\"\\\n\t*&!|>@é計".split(""), "a long run of words ");
  const text = fc.string({ unit, maxLength: 14 });
  const key = fc.stringMatching(/^[a-m][a-z_]{1,6}$/);
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 3 },
      text,
      fc.array(tie("value"), { maxLength: 3 }),
      fc.dictionary(key, tie("value"), { maxKeys: 3, noNullPrototype: true }),
    ),
  }));
  // gray-matter trims the block that it writes, which would alter a last value that ends in blank lines.
  const data = fc.dictionary(key, value, { maxKeys: 4 }).map((keys) => ({ ...keys, z: "last" }));

  test.each<[string, (data: object) => string]>([
    ["yaml", (data) => `---\n${stringify(data, { aliasDuplicateObjects: false, blockQuote: false })}---\n`],
    ["gray-matter", (data) => matter.stringify({ content: "" }, data)],
    ["JSON", (data) => `---\n${JSON.stringify(data, null, 2)}\n---\n`],
  ])("%s", (_, write) => {
    fc.assert(
      fc.property(data, (keys) => void expect(keysOf(write(keys)), write(keys)).toEqual(keys)),
      SEEDED,
    );
  });
});

describe("settings", () => {
  test("commands and cron patterns need no quotes, and keys keep their spelling", () => {
    const text = "---\nschedule: */5 * * * * # often\nverify: make a: b #1\nsandbox:\n\tenv: {My_Var: 1}\nsetup:\n";
    expect(settings(text)).toEqual({
      schedule: "*/5 * * * *",
      verify: "make a: b #1",
      sandbox: { env: { My_Var: "1" } },
      setup: null,
    });
  });

  test("anchors and merges work", () => {
    expect(settings("a: &base\n  x: 1\n  y: 2\nb:\n  <<: *base\n  y: 3\n")).toEqual({
      a: { x: "1", y: "2" },
      b: { x: "1", y: "3" },
    });
  });

  test("a setting's line is found in YAML and in JSON", () => {
    for (const text of ["a: 1\nb:\n  c:\n    - x\n    - y\n", '{"a": 1,\n"b": {\n"c": [\n"x",\n"y"]}}']) {
      const read = readSettingsText(Buffer.from(text));
      expect("lineOf" in read && [read.lineOf(["b", "c", 1]), read.lineOf(["b", "absent"])]).toEqual([5, 2]);
    }
  });

  test("broken JSON is named at the break", () => {
    expect(settings('{\n  "a": "1"\n  "b": "2"\n}\n')).toMatchObject({ line: 3 });
    expect(settings('{\n  "a": 1\n  "b": 2\n}\n')).toMatchObject({ line: 3 });
  });
});

describe("setting a key", () => {
  test.each([
    ["a: 1\nStatus: 'proposed'  # why\nb: [x,   y]", "a: 1\nStatus: 'active'  # why\nb: [x,   y]"],
    ["status:", "status: active"],
    ["status: # pick one", 'status: "active" # pick one'],
    ["status:\n  - a\n  - b\nc: 1", "status: active\nc: 1"],
    ["a: 1\n# end", "a: 1\n# end\nstatus: active"],
    ['{"a": 1}', '{"a": 1, "status": "active"}'],
  ])("%j", (before, after) => {
    expect(setKey(Buffer.from(front(before)), "status", "active").toString()).toBe(front(after));
  });

  test.each(Object.entries(ENCODINGS))("keeps %s and its line ends", (_, encode) => {
    const text = "---\r\ntitle: “Café”\r\n---\r\nBody\n";
    const edited = setKey(encode(text), "status", "active");
    expect(edited).toEqual(encode(text.replace("”\r\n", "”\r\nstatus: active\r\n")));
    expect(keysOf(setKey(edited, "status", "計画"))).toEqual({ title: "Café", status: "計画" });
  });
});
