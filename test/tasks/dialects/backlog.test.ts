import { expect, test } from "vitest";
import { backlogDialect } from "../../../src/tasks/dialects/backlog.ts";
import { backlogConfig } from "../../../src/tasks/dialects/backlog-config.ts";
import type { TaskEdit } from "../../../src/tasks/task.ts";

const USUAL = ["To Do", "In Progress", "Done"];
const dialect = (statuses = USUAL) => backlogDialect(backlogConfig("backlog", { statuses }));
const file = (keys: string, body = ""): string =>
  `---\nid: TASK-2\ntitle: Count\n${keys}\n---\n\n## Description\n${body}`;
const read = (text: string, statuses = USUAL, folder = "tasks") =>
  dialect(statuses).read(`backlog/${folder}/task-2 - Count.md`, Buffer.from(text));
const edit = (text: string, change: TaskEdit, statuses = USUAL): string =>
  dialect(statuses).edit(Buffer.from(text), change).toString();

test.each<[string, string[], string]>([
  ["to do", USUAL, "todo"],
  ["In Progress", USUAL, "active"],
  ["Done", [...USUAL, "Wontfix"], "done"],
  ["Wontfix", [...USUAL, "Wontfix"], "cancelled"],
  ["Live", ["Ideas", "Building", "QA", "Live"], "done"],
  ["Ideas", ["Ideas", "Building", "QA", "Live"], "todo"],
  ["Building", ["Ideas", "Building", "QA", "Live"], "active"],
  ["QA", ["Ideas", "Building", "QA", "Live"], "waiting"],
])("%s among %j is %s", (status, statuses, state) => {
  expect(read(file(`status: ${status}`), statuses).task?.state).toBe(state);
});

test("all of completed is done, and what is archived unfinished is cancelled", () => {
  expect(read(file("status: To Do"), USUAL, "completed").task?.state).toBe("done");
  expect(read(file("status: To Do"), USUAL, "archive/tasks").task?.state).toBe("cancelled");
});

test("its own keys are read, and ours from a fenced block", () => {
  const keys =
    "status: To Do\ncreated_date: '2027-01-05 09:30'\ndependencies: [1, task-003]\npriority: Must\nonStatusChange: exit 1";
  expect(read(file(keys, "```cascade\nverify: npm test\n```\n"))).toMatchObject({
    task: {
      id: "TASK-2",
      title: "Count",
      created: Date.parse("2027-01-05T09:30Z"),
      requires: ["task-1", "task-003"],
      verify: ["npm test"],
    },
    warnings: [{ line: 7 }],
  });
});

test.each([
  ["# No front matter\n", 1, /needs front matter/],
  ["---\ntitle: A\n---\n", 1, /needs an id/],
  [file("status: Doen"), 4, /Did you mean Done/],
  [file("status: To Do", "```cascade\nverfy: x\n```\n"), 9, /verify/],
  [file("status: To Do", "```cascade\nverify: x\n"), 8, /never closed/],
])("a problem: %j", (text, line, message) => {
  expect(read(text)).toEqual({ problems: [{ line, message: expect.stringMatching(message) }] });
});

test("a hold is a configured status and a label, and goes without a trace", () => {
  const text = file("status: To Do\nlabels: []", "```cascade\nverify: npm test\n```\n");
  const held = edit(text, { state: "waiting", waitFor: "a reply" });
  expect(held).toBe(
    file(
      "status: In Progress\nlabels: [cascade:waiting]",
      "```cascade\nverify: npm test\n```\n\n```cascade\nwaiting_for: a reply\n```\n",
    ),
  );
  expect(read(held).task).toMatchObject({
    state: "waiting",
    waitingFor: [{ text: "a reply" }],
    fingerprint: read(text).task?.fingerprint,
  });
  expect(edit(held, { state: "waiting", waitFor: "a reply" })).toBe(held);
  expect(edit(held, { state: "todo", clear: ["a reply"] })).toBe(text);
});

test("one hold replaces another, beside the person's labels", () => {
  const held = file("status: In Progress\nlabels:\n  - bug\n  - 'cascade:waiting'");
  expect(edit(held, { state: "ready_for_review" })).toBe(
    file("status: In Progress\nlabels:\n  - bug\n  - cascade:review"),
  );
});

test("moving the card releases a hold", () => {
  expect(read(file("status: To Do\nlabels: [cascade:review]")).task?.state).toBe("todo");
});

test("a board of two columns can still hold a task, and finish it in its own words", () => {
  const statuses = ["Open", "Shipped"];
  const held = edit(file("status: Open"), { state: "ready_for_review" }, statuses);
  expect(read(held, statuses).task?.state).toBe("ready_for_review");
  expect(edit(held, { state: "done" }, statuses)).toBe(file("status: Shipped\nlabels: []"));
});
