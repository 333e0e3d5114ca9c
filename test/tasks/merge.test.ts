import { expect, test } from "vitest";
import { nativeDialect } from "../../src/tasks/dialects/native.ts";
import { mergeTask } from "../../src/tasks/merge.ts";

const task = (front: string, body = "Text."): string => `---\n${front}\n---\n${body}\n`;
const TODO = task("state: todo");
const REVIEW = task("state: ready_for_review");
const [DELETED, CONFLICT] = ["deleted", "conflict"];

test.for([
  [
    "their text takes our state",
    TODO,
    REVIEW,
    task("state: todo\npriority: low"),
    task("state: ready_for_review\npriority: low"),
  ],
  ["their state wins", TODO, REVIEW, task("state: cancelled"), task("state: cancelled")],
  [
    "our text takes their state",
    TODO,
    task("state: done", "Mine."),
    task("state: someday"),
    task("state: someday", "Mine."),
  ],
  [
    "their text takes our wait",
    TODO,
    task("state: waiting\nwaiting_for: a key"),
    task("state: todo\npriority: low"),
    task("state: waiting\npriority: low\nwaiting_for: a key"),
  ],
  [
    "a wait that we cleared stays cleared",
    task("state: waiting\nwaiting_for: a key"),
    TODO,
    task("state: waiting\nwaiting_for: a key", "Theirs."),
    task("state: todo", "Theirs."),
  ],
  ["one task that both added keeps the state that moved", undefined, REVIEW, TODO, REVIEW],
  ["their deletion wins over our state", TODO, REVIEW, undefined, DELETED],
  ["their deletion does not take our text with it", TODO, task("state: todo", "Mine."), undefined, CONFLICT],
  ["two texts are left to the person", TODO, task("state: todo", "Mine."), task("state: todo", "Theirs."), CONFLICT],
  ["two tasks added under one name are left to the person", undefined, TODO, task("state: todo", "Theirs."), CONFLICT],
  ["their unreadable edit is kept", TODO, REVIEW, task("state: [\n"), task("state: [\n")],
] as const)("%s", ([, ...texts]) => {
  const [base, ours, theirs] = texts.map((text) => (text === undefined ? undefined : Buffer.from(text)));
  const merged = mergeTask(nativeDialect("UTC"), "tasks/a.md", { base, ours, theirs });
  expect(merged ? (merged.bytes?.toString() ?? DELETED) : CONFLICT).toBe(texts[3]);
});
