// These install the last commit, which takes the package registry and a minute, so they run apart: `npm run test:install`.
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { beforeAll, expect, test } from "vitest";
import { launch, Repository, scratchFolder } from "../support/index.ts";

/** What npm needs to reach its registry from this machine. */
const FOR_NPM = /^(npm_config_(?!local_prefix)|(https?|no)_proxy$|NODE_EXTRA_CA_CERTS$)/i;

const clone = new Repository();

async function npm(cwd: string, ...args: string[]): Promise<string> {
  const network = Object.fromEntries(Object.entries(process.env).filter(([name]) => FOR_NPM.test(name)));
  const { status, stdout, output } = await launch("npm", args, { cwd, env: { ...network, ...clone.env } }).exit;
  expect(status, output).toBe(0);
  return stdout;
}

async function expectExampleToWork(command: string): Promise<void> {
  const folder = new Repository();
  const script = `${command} init --example >&2 && ${command} run --json`;
  const { status, stdout, output } = await launch("sh", ["-c", script], { cwd: folder.path, env: folder.env }).exit;
  expect(status, output).toBe(0);
  expect(JSON.parse(stdout)).toMatchObject({ task: "add-yen", outcome: "verified", evidence: "proved" });
}

async function installGlobally(source: string): Promise<string> {
  const prefix = scratchFolder();
  await npm(scratchFolder(), "install", "--global", "--prefix", prefix, source);
  return join(prefix, "bin", "cascade");
}

beforeAll(() => clone.git("clone", "--quiet", process.cwd(), "."));

test("npm start works in a fresh clone, and again, and leaves the clone clean", async () => {
  const shown = await npm(clone.path, "start");
  expect(shown).toContain("cascade/add-yen");
  expect(shown).toContain("ANTHROPIC_API_KEY");
  await npm(clone.path, "start");

  const example = new Repository(join(clone.path, "example"));
  expect(example.resultBranches()).toEqual(["cascade/add-yen", "cascade/run-directly"]);
  expect(clone.git("status", "--porcelain")).toBe("");
});

test("the command works when installed from the tarball", async () => {
  const folder = scratchFolder();
  const tarball = await npm(clone.path, "pack", "--silent", "--pack-destination", folder);
  await expectExampleToWork(await installGlobally(join(folder, tarball.trim())));
});

test("the command works when installed from a git URL", async () => {
  await expectExampleToWork(await installGlobally(`git+${pathToFileURL(clone.path)}`));
});
