import { expect, test } from "vitest";
import { parseWait } from "../../src/tasks/wait.ts";

test.each<[string, object]>([
  ["task:first", { kind: "task", ref: "first" }],
  ["File: docs/a b.md", { kind: "file", ref: "docs/a b.md" }],
  ["env:$TOKEN", { kind: "env", ref: "TOKEN" }],
  ["until 25 Dec 2027", { kind: "date", at: Date.parse("2027-12-25Z") }],
  ["2027-12-25T09:00Z", { kind: "date", at: Date.parse("2027-12-25T09:00Z") }],
  [
    "https://github.com/o/r/issues/7#issuecomment-1",
    { kind: "github", ref: "o/r#7", until: "closed", host: "github.com" },
  ],
  ["issue: https://git.example/o/r/issues/7", { kind: "github", ref: "o/r#7", host: "git.example", until: "closed" }],
  ["https://git.example/o/r/issues/7", { kind: "person" }],
  ["pr_merged: o/r#7", { kind: "github", ref: "o/r#7", until: "merged" }],
  ["triage: three attempts failed", { kind: "triage" }],
])("%s", (text, wait) => expect(parseWait(text, "UTC")).toEqual({ ...wait, text }));

test.each([
  "question: which one?",
  "a reply by 2027-12-25",
  "a review of o/r#7",
  "env: a staging one",
  "03/04/2027",
  "task:",
])("%s waits for a person", (text) => expect(parseWait(text, "UTC")).toEqual({ kind: "person", text }));
