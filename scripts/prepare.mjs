// Builds the command, after installing what the build needs if that is missing or out of date.
import { existsSync, readFileSync } from "node:fs";
import { fail, run } from "./run.mjs";

const readJson = (file) => JSON.parse(readFileSync(file, "utf8"));

function nodeIsRecentEnough(minimum) {
  return process.versions.node.localeCompare(minimum, "en", { numeric: true }) >= 0;
}

function packagesAreInstalled() {
  return Object.entries(readJson("package-lock.json").packages).every(([folder, { version, optional }]) => {
    if (folder === "" || optional) return true;
    return existsSync(`${folder}/package.json`) && readJson(`${folder}/package.json`).version === version;
  });
}

const minimum = readJson("package.json").engines.node.replace(">=", "");
if (!nodeIsRecentEnough(minimum)) fail(`Cascade needs Node ${minimum} or later, and this is ${process.versions.node}.`);

if (!packagesAreInstalled()) {
  console.error("Installing packages…");
  // In an install from git, npm hands this script the user's own flags, such as --global, so each is set back.
  const here = [
    "--global=false",
    "--location=project",
    `--prefix=${process.cwd()}`,
    "--include=dev",
    "--dry-run=false",
  ];
  run("npm", ["ci", ...here, "--ignore-scripts", "--no-audit", "--no-fund"], { stdio: ["ignore", 2, 2] });
}
await import("./build.mjs");
