// GitHub's OpenAPI description is in a package that unpacks to over 400 MB, so that is no dependency. The one file that
// is needed is fetched from the registry before the suite, and kept.
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync } from "node:fs";
import { join, resolve } from "node:path";

const PACKAGE = "@octokit/openapi@24.0.0";
const FILE = "package/generated/api.github.com.json";
const CACHE = resolve("node_modules/.cache");

export const DESCRIPTION = join(CACHE, `${PACKAGE.replace(/\W+/g, "-").slice(1)}.json`);

export default function fetchDescription(): void {
  if (existsSync(DESCRIPTION)) return;
  mkdirSync(CACHE, { recursive: true });
  const cwd = mkdtempSync(join(CACHE, "openapi-"));
  try {
    const archive = execFileSync("npm", ["pack", "--silent", PACKAGE], { cwd, encoding: "utf8" }).trim();
    execFileSync("tar", ["-xzf", archive, FILE], { cwd });
    renameSync(join(cwd, FILE), DESCRIPTION);
  } finally {
    rmSync(cwd, { recursive: true, force: true });
  }
}
