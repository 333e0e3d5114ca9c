// These run the real programs, and only when told where they are:
//
//   BACKLOG_BIN=$(which backlog) GPTODO_BIN=$(which gptodo) npx vitest run peers
import { execFileSync } from "node:child_process";
import { describe, expect, test } from "vitest";
import { createTask, editTask, readInbox } from "../../../src/workspace/inbox.ts";
import { scratchFolder } from "../../support/scratch.ts";
import { Files } from "./files.ts";

const { BACKLOG_BIN = "", GPTODO_BIN = "", PATH } = process.env;

function project(program: string): { files: Files; peer: (...args: string[]) => string } {
  const files = new Files();
  const options = { cwd: files.root, env: { PATH, HOME: scratchFolder() }, encoding: "utf8", stdio: "pipe" } as const;
  execFileSync("git", ["init", "--quiet"], options);
  return { files, peer: (...args) => execFileSync(program, args, options) };
}

describe.runIf(BACKLOG_BIN)("Backlog.md", () => {
  test("lists and edits what Cascade wrote, and Cascade's holds survive", async () => {
    const { files, peer } = project(BACKLOG_BIN);
    peer("init", "Shop", "--defaults", "--integration-mode", "none");
    peer(
      "task",
      "create",
      `Totals: count "quantities" #1, ${"at length ".repeat(9)}please`,
      "-d",
      "Soon.\n\n```cascade\nverify: npm test\n```",
      "--ac",
      "It counts",
    );
    peer(
      "task",
      "create",
      "Deploy",
      "--dep",
      "1",
      "-l",
      "ops",
      "-a",
      "@cascade",
      "--priority",
      "high",
      "--due-date",
      "2027-04-03",
    );
    expect(await files.task("TASK-1")).toMatchObject({
      title: expect.stringMatching(/^Totals: count "quantities" #1, at .* please$/),
      verify: ["npm test"],
    });
    expect(await files.task("TASK-2")).toMatchObject({
      requires: ["TASK-1"],
      assignedTo: ["@cascade"],
      priority: "high",
      due: Date.parse("2027-04-03Z"),
    });

    await editTask(files, await files.task("TASK-1"), { state: "ready_for_review" });
    await editTask(files, await files.task("TASK-2"), { state: "waiting", waitFor: "question: which #?" });
    expect(peer("task", "list", "--plain", "-s", "In Progress")).toMatch(/^(?=[\s\S]*TASK-1)(?=[\s\S]*TASK-2)/);
    expect(peer("task", "1", "--plain")).toMatch(/Labels: cascade:review/);

    peer("task", "edit", "1", "--check-ac", "1", "--notes", "Looks right", "--add-label", "money");
    peer("task", "edit", "2", "-t", "Deploy it", "-d", "A new description", "--plan", "A plan", "--ac", "It is up");
    expect(await files.task("TASK-1")).toMatchObject({ state: "ready_for_review", verify: ["npm test"] });
    expect(await files.task("TASK-2")).toMatchObject({
      title: "Deploy it",
      state: "waiting",
      waitingFor: [{ text: "question: which #?" }],
    });

    await editTask(files, await files.task("TASK-1"), { state: "done" });
    await editTask(files, await files.task("TASK-2"), { state: "todo", clear: ["question: which #?"] });
    expect(peer("task", "list", "--plain", "-s", "Done")).toMatch(/TASK-1/);
    expect(peer("task", "2", "--plain")).toMatch(/Status: .*To Do[\s\S]*Labels: ops\n/);
    expect(await readInbox(files)).toMatchObject({
      problems: [],
      warnings: [],
      tasks: [{ state: "done" }, { waitingFor: [] }],
    });
  });
});

describe.runIf(GPTODO_BIN)("gptodo", () => {
  test("reads what Cascade wrote, and Cascade what it wrote", async () => {
    const { files, peer } = project(GPTODO_BIN);
    await createTask(files, { title: "First", keys: { created: "2027-01-05", verify: "test a:b = '#1'" } });
    peer("add", "Second", "--priority", "high", "--tags", "a,b");
    peer("edit", "second", "--add", "requires", "first");
    expect(await files.task("second")).toMatchObject({ priority: "high", tags: ["a", "b"], requires: ["first"] });

    const waitFor = `a reply: ${"a long one, ".repeat(9)}about #12`;
    await editTask(files, await files.task("first"), { state: "waiting", waitFor });
    expect(peer("show", "first")).toMatch(/waiting/);
    peer("edit", "first", "--set", "priority", "low");
    expect(await files.task("first")).toMatchObject({
      state: "waiting",
      priority: "low",
      waitingFor: [{ text: waitFor }],
      verify: ["test a:b = '#1'"],
    });
    expect(await readInbox(files)).toMatchObject({ problems: [], warnings: [] });
  });
});
