import { expect, test } from "vitest";
import { workspace } from "../support/index.ts";

const project = workspace({
  tasks: {
    login: { state: "active", tags: ["Bug"], body: "# Mend the login form" },
    deploy: { state: "waiting", waiting_for: "a password", priority: "urgent", project: "shop", body: "# Ship it" },
    signup: { priority: "low", tags: ["bug", "web"], body: "# A signup form" },
    old: { state: "done", body: "# The old form" },
  },
  files: { "tasks/bad.md": "---\nstate: dnoe\n---\n" },
});

test("open tasks are listed in cascade order, with their holds, and problems go to standard error", async () => {
  expect(await project.cascade(["list"])).toMatchObject({
    status: 0,
    stdout: [
      "primary   login   Mend the login form",
      "tertiary  signup  A signup form",
      "held      deploy  Ship it  (waiting for a password)",
      "1 finished task is left out: add --all.\n",
    ].join("\n"),
    stderr: 'tasks/bad.md:2  state: "dnoe" is not known. Did you mean done?\n',
  });
  expect((await project.cascade(["list", "--all"])).stdout).toMatch(/^done +old +The old form$/m);
  expect(project.git("status", "--porcelain")).toBe("");
});

test.each([
  ["--ready", ["login", "signup"]],
  ["--state blocked,Completed", ["deploy", "old"]],
  ["--tier primary --tier secondary", ["login", "deploy"]],
  ["--tag bug --priority P3", ["signup"]],
  ["--project shop", ["deploy"]],
  ["FORM the", ["login", "old"]],
])("%s keeps %j", async (filters, ids) => {
  const { tasks } = await project.json<{ tasks: { id: string }[] }>(["list", ...filters.split(" ")]);
  expect(tasks.map(({ id }) => id)).toEqual(ids);
});

test("a misspelt filter is bad usage, not an empty list", async () => {
  expect(await project.cascade(["list", "--state", "wating"])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('There is no state "wating". Did you mean waiting?'),
  });
});
