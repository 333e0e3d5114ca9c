import { cpSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { API_KEY, BUG_TASK, launch, scratchFolder, workspace } from "../../support/index.ts";

const env = { ANTHROPIC_API_KEY: API_KEY, ANTHROPIC_BASE_URL: "http://127.0.0.1:1" };

test("an installation without playwright-core holds the task, and gives the command that installs it", async () => {
  const installed = scratchFolder();
  for (const part of ["dist", "package.json"]) cpSync(part, join(installed, part), { recursive: true });
  const project = workspace({ settings: { browser: true }, tasks: { leap: BUG_TASK } });

  const options = { cwd: project.path, env: { ...project.env, ...env } };
  const { status, output } = await launch(process.execPath, [join(installed, "dist/cascade.js"), "run"], options).exit;

  expect(status).toBe(75);
  expect(output).toContain('run "npm install -g playwright-core"');
});

test("so does one without Chromium", async () => {
  const project = workspace({ settings: { browser: "/no/such/chromium" }, tasks: { leap: BUG_TASK } });

  expect(await project.run({ env })).toMatchObject({ status: 75, message: expect.stringContaining("needs Chromium") });
});
