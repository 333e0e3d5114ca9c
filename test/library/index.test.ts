import { expect, test } from "vitest";
import { fileTask, launch, workspace } from "../support/index.ts";

const PROGRAM = `
import * as cascade from ${JSON.stringify(`${process.cwd()}/dist/index.js`)};
const workspace = await cascade.openWorkspace();
const stop = new AbortController();
const onEvent = ({ type }) => type === "checkout.ready" && stop.abort("enough");
console.log(JSON.stringify({
  exports: Object.keys(cascade),
  list: await workspace.list(),
  next: await workspace.next(),
  aborted: await workspace.run({ signal: stop.signal, onEvent }).catch((reason) => reason),
  resumed: await workspace.run(),
  stale: await workspace.approve("note", { commit: "0".repeat(40) }),
  rejected: await workspace.reject("note", "Not yet."),
}));`;

test("a program gets what the commands print, and can abort a run that the next one resumes", async () => {
  const project = workspace({ tasks: { note: fileTask("note.txt") } });
  const list = await project.json(["list"]);
  const { stdout, stderr } = await launch(process.execPath, ["--input-type=module", "-e", PROGRAM], {
    cwd: project.path,
    env: project.env,
  }).exit;

  expect(stderr).toBe("");
  expect(JSON.parse(stdout)).toMatchObject({
    exports: ["openWorkspace"],
    list,
    next: { task: list.tasks[0] },
    aborted: "enough",
    resumed: [{ task: "note", outcome: "verified" }],
    stale: { ok: false, message: expect.stringContaining("newer result") },
    rejected: { ok: true },
  });
  expect(project.stateOf("note")).toBe("todo");
});
