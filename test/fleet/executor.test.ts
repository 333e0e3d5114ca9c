// What can be shown without Temporal's packages. The rest is in temporal/, which `npm run test:fleet` runs.
import { cpSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { fileTask, launch, scratchFolder, workspace } from "../support/index.ts";

test("missing packages are named, with the command that puts them where they will be found", async () => {
  const prefix = scratchFolder();
  const installed = join(prefix, "lib/node_modules/cascade-operator");
  for (const part of ["dist", "prompts", "package.json"]) cpSync(part, join(installed, part), { recursive: true });
  const project = workspace({ settings: { fleet: { address: "127.0.0.1:1" } }, tasks: { note: fileTask("note.txt") } });
  const cascade = (command: string) =>
    launch(process.execPath, [join(installed, "dist/cascade.js"), command], { cwd: project.path, env: project.env })
      .exit;

  const [run, worker] = await Promise.all([cascade("run"), cascade("worker")]);

  const install = `npm install --global --prefix ${prefix} @temporalio/client@`;
  expect(run).toMatchObject({ status: 75, stdout: expect.stringContaining(install) });
  expect(worker).toMatchObject({ status: 75, stderr: expect.stringMatching(/client@\S+ @temporalio\/worker@/) });
  expect(project.stateOf("note")).toBe("todo");
});
