// Gets what the fleet's tests and benchmark need, into an ignored folder: Temporal's packages, and its dev server.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { fail, run, succeeds } from "./run.mjs";

const folder = resolve("node_modules/.cache/temporal");
const { peerDependencies } = JSON.parse(readFileSync("package.json", "utf8"));
const dependencies = Object.fromEntries(
  Object.entries(peerDependencies).filter(([name]) => name.startsWith("@temporalio/")),
);
const wanted = JSON.stringify({ private: true, dependencies });
const done = join(folder, "installed.json");

mkdirSync(folder, { recursive: true });
if (!existsSync(done) || readFileSync(done, "utf8") !== wanted) {
  console.error("Installing Temporal's packages…");
  writeFileSync(join(folder, "package.json"), wanted);
  run("npm", ["install", `--prefix=${folder}`, "--ignore-scripts", "--no-audit", "--no-fund"], { cwd: folder });
  writeFileSync(done, wanted);
}

if (!succeeds("temporal", ["--version"]) && !existsSync(join(folder, "cli", "bin", "temporal"))) {
  if (!succeeds("micromamba", ["--version"]))
    fail("This needs Temporal's command, `temporal`. Put it on PATH, or install micromamba, which can get it.");
  console.error("Installing Temporal's dev server…");
  run("micromamba", [
    "create",
    "--yes",
    "--quiet",
    "--prefix",
    join(folder, "cli"),
    "-c",
    "conda-forge",
    "temporalio-cli",
  ]);
}
