import { cpSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import {
  API_KEY,
  BUG_TASK,
  bash,
  FIX,
  finish,
  launch,
  reply,
  scratchFolder,
  scriptedModel,
  workspace,
} from "../../support/index.ts";

const env = { ANTHROPIC_API_KEY: API_KEY, ANTHROPIC_BASE_URL: "http://127.0.0.1:1" };

test("an installation works without playwright-core or the MCP client, and names the first when it is wanted", async () => {
  const installed = scratchFolder();
  const isClient = (path: string) => path.endsWith(".js") && readFileSync(path, "utf8").includes("mcp-session-id");
  expect(readdirSync("dist").some((name) => isClient(join("dist", name)))).toBe(true);
  for (const part of ["dist", "prompts", "package.json"])
    cpSync(part, join(installed, part), { recursive: true, filter: (path) => !isClient(path) });
  const project = workspace({ settings: { browser: true }, tasks: { leap: BUG_TASK } });
  const { url } = await scriptedModel(reply([bash(FIX), finish()]));
  const options = { cwd: project.path, env: { ...project.env, ...env, ANTHROPIC_BASE_URL: url } };
  const run = () => launch(process.execPath, [join(installed, "dist/cascade.js"), "run"], options).exit;

  expect(await run()).toMatchObject({ status: 75, output: expect.stringContaining("npm install -g playwright-core") });
  project.write({ "cascade.local.yaml": "browser: false" });
  expect(await run()).toMatchObject({ status: 0, output: expect.stringContaining("verified, proved") });
});

test("a missing Chromium holds the task, and is named", async () => {
  const project = workspace({ settings: { browser: "/no/such/chromium" }, tasks: { leap: BUG_TASK } });

  expect(await project.run({ env })).toMatchObject({ status: 75, message: expect.stringContaining("needs Chromium") });
});
