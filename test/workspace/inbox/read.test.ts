import { execFileSync } from "node:child_process";
import { existsSync, readFileSync, renameSync, rmSync, symlinkSync, utimesSync, writeFileSync } from "node:fs";
import fc from "fast-check";
import { afterEach, describe, expect, test, vi } from "vitest";
import { readInbox, rereadTask, taskFolders } from "../../../src/workspace/inbox.ts";
import { front, SEEDED } from "../../tasks/fixtures.ts";
import { Files } from "./files.ts";

const TODO = front("state: todo");
const DONE = front("state: done");
const card = (id: string, status = "To Do"): string => front(`id: ${id}\nstatus: ${status}`);

test("notes, templates, links, pipes and archives are not work", async () => {
  const names = [
    "README.md",
    "web/readme.md",
    "TASKS.md",
    "templates/a.md",
    "_draft.md",
    ".#lock.md",
    "a.txt",
    "archive/old.md",
    "web/login.md",
    "LOUD.MD",
  ];
  const files = new Files({
    ...Object.fromEntries(names.map((name) => [`tasks/${name}`, TODO])),
    "tasks/web/notes.md": "# Notes\n",
  });
  symlinkSync("web/login.md", files.at("tasks/alias.md"));
  symlinkSync(".", files.at("tasks/loop"));
  execFileSync("mkfifo", [files.at("tasks/pipe.md")]);
  expect(await readInbox(files)).toMatchObject({
    tasks: [{ id: "LOUD" }, { id: "web/login" }],
    archived: [{ id: "archive/old" }],
    problems: [],
    warnings: [{ path: "tasks/web/notes.md" }],
  });
});

test("what cannot be read is named, and stops nothing else", async () => {
  const files = new Files({
    "tasks/good.md": TODO,
    "tasks/huge.md": "x".repeat(2 ** 21),
    [`tasks/${"a/".repeat(40)}a.md`]: TODO,
  });
  execFileSync("mkfifo", [files.at("tasks/QUEUE.md")]);
  const { tasks, problems } = await readInbox(files);
  expect(tasks.map(({ id }) => id)).toEqual(["good"]);
  expect(problems.map(({ message }) => message).join()).toMatch(/nested over 32.*over 1 MB.*not an ordinary file/);
});

test.runIf(process.platform === "linux")("a file whose name is not UTF-8 is not passed over in silence", async () => {
  const files = new Files({ "tasks/good.md": TODO });
  writeFileSync(Buffer.from(files.at("tasks/café.md"), "latin1"), TODO);
  expect((await readInbox(files)).problems).toMatchObject([{ message: expect.stringMatching(/valid UTF-8/) }]);
});

test("an empty workspace is left empty", async () => {
  const files = new Files();
  expect(await readInbox(files)).toEqual({ tasks: [], archived: [], queue: [], problems: [], warnings: [] });
  expect(existsSync(files.at(".cascade"))).toBe(false);
});

test("tasks/QUEUE.md is the queue, else gptme's", async () => {
  const files = new Files({
    "tasks/a.md": TODO,
    "tasks/b.md": TODO,
    "state/queue-manual.md": "## Planned Next\n1. **B**\n   - Source: tasks/b.md\n",
  });
  expect((await readInbox(files)).queue).toEqual(["b"]);
  files.write("tasks/QUEUE.md", Buffer.from("\uFEFF- a\r\n", "utf16le"));
  expect((await readInbox(files)).queue).toEqual(["a"]);
});

test("a task is reread as it is now, or not at all", async () => {
  const files = new Files({ "tasks/a.md": TODO });
  const task = await files.task("a");
  files.write("tasks/a.md", `${DONE}More.\n`);
  expect(await rereadTask(files, task)).toMatchObject({ task: { state: "done" }, body: "# Title\nMore." });
  files.write("tasks/a.md", "---\n");
  expect(await rereadTask(files, task)).toBeUndefined();
  rmSync(files.at("tasks/a.md"));
  expect(await rereadTask(files, task)).toBeUndefined();
});

describe("Backlog.md", () => {
  test("its tasks are found where its configuration says", async () => {
    const files = new Files({
      "backlog.config.yml": 'backlog_directory: "plan/board/"\nstatuses: [Open, Live]\n',
      "plan/board/tasks/task-1 - A.md": card("TASK-1", "Live"),
      "plan/board/tasks/readme.md": "# About\n",
      "plan/board/completed/task-2 - B.md": card("TASK-2"),
      "plan/board/drafts/draft-1 - C.md": card("DRAFT-1"),
    });
    expect(await files.states()).toEqual({ "TASK-1": "done", "TASK-2": "done" });
    expect(await taskFolders(files)).toEqual(
      expect.arrayContaining(["tasks", "plan/board/tasks", "backlog.config.yml"]),
    );
  });

  test.each(["backlog_directory: ../elsewhere", "statuses: [To Do"])("with %j, none is read", async (config) => {
    const files = new Files({
      "backlog.config.yml": config,
      "backlog/tasks/task-1.md": card("TASK-1"),
      "tasks/a.md": TODO,
    });
    expect(await readInbox(files)).toMatchObject({
      tasks: [{ id: "a" }],
      problems: [{ path: "backlog.config.yml", line: 1 }],
    });
  });

  test("neither of two tasks with one id runs, but an archived id may be used again", async () => {
    const files = new Files({
      "backlog/tasks/a.md": card("TASK-2"),
      "backlog/tasks/b.md": card("task-002"),
      "backlog/tasks/c.md": card("TASK-3"),
      "backlog/archive/tasks/d.md": card("TASK-3"),
    });
    expect(await readInbox(files)).toMatchObject({
      tasks: [{ id: "TASK-3" }],
      problems: ["a", "b"].map((name) => ({
        path: `backlog/tasks/${name}.md`,
        message: expect.stringMatching(/Duplicate id/),
      })),
    });
  });
});

describe("the index", () => {
  afterEach(() => vi.useRealTimers());

  // A file is indexed only once it is a moment old.
  const letFilesSettle = (): void => void vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + 60_000 });

  test("follows the time zone and Backlog.md's statuses", async () => {
    const files = new Files({
      "tasks/a.md": front("wait: 2027-01-01"),
      "backlog/tasks/a.md": card("TASK-1", "Live"),
      "backlog/config.yml": "statuses: [Open, Live]",
    });
    letFilesSettle();
    expect((await readInbox(files)).tasks).toMatchObject([{ wait: Date.parse("2027-01-01Z") }, { state: "done" }]);
    files.timezone = "Asia/Tokyo";
    files.write("backlog/config.yml", "statuses: [Live, Gone]");
    expect((await readInbox(files)).tasks).toMatchObject([
      { wait: Date.parse("2026-12-31T15:00Z") },
      { state: "todo" },
    ]);
  });

  test("is not needed: a workspace where none can be written is still read", async () => {
    const files = new Files({ "tasks/a.md": DONE, ".cascade": "a file, not a folder" });
    letFilesSettle();
    expect(await files.states()).toEqual({ a: "done" });
  });

  test("after any changes, the indexed answer equals the cold one", async () => {
    const path = fc.constantFrom("a", "b", "web/c").map((name) => `tasks/${name}.md`);
    const content = fc.constantFrom(
      TODO,
      DONE,
      front("state: dnoe"),
      front("requires: a\nwaiting_for: 2027-01-01\ncreated: ?"),
    );
    const step = fc.record({
      kind: fc.constantFrom("write", "write", "remove", "move", "damage"),
      path,
      other: path,
      content,
    });
    const same = fc.asyncProperty(fc.array(step, { minLength: 4, maxLength: 10 }), async (steps) => {
      const files = new Files({ "tasks/web/c.md": TODO });
      const index = ".cascade/index/tasks";
      for (const { kind, path, other, content } of steps) {
        if (kind === "write") files.write(path, content);
        if (kind === "write") utimesSync(files.at(path), 1e9, 1e9);
        if (kind === "remove") rmSync(files.at(path), { force: true });
        if (kind === "move" && existsSync(files.at(path))) renameSync(files.at(path), files.at(other));
        if (kind === "damage" && existsSync(files.at(index)))
          files.write(index, Buffer.from(readFileSync(files.at(index), "latin1").replaceAll("done", "todo"), "latin1"));
        const indexed = await readInbox(files);
        rmSync(files.at(".cascade"), { recursive: true, force: true });
        expect(indexed).toEqual(await readInbox(files));
        await vi.waitUntil(async () => (await readInbox(files)) && isIndexed(files), { interval: 10, timeout: 10_000 });
      }
    });
    await fc.assert(same, { ...SEEDED, numRuns: 8 });
  });
});

function isIndexed(files: Files): boolean {
  const present = ["a", "b", "web/c"].map((name) => `tasks/${name}.md`).filter((path) => existsSync(files.at(path)));
  return present.every(
    (path) => existsSync(files.at(".cascade/index/tasks")) && files.read(".cascade/index/tasks").includes(path),
  );
}
