import { cpSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { Workspace } from "../support/index.ts";

/** A release's workspace, with its history and its session logs. */
export function restore(release) {
  const [project, folder] = [new Workspace(), join(import.meta.dirname, release)];
  project.git("init", "--quiet", "--initial-branch=main");
  project.git("fetch", "--quiet", "--update-head-ok", join(folder, "history.bundle"), "refs/*:refs/*");
  project.git("reset", "--quiet");
  cpSync(join(folder, "workspace"), project.path, { recursive: true });
  expect(project.git("status", "--porcelain")).toBe("");
  cpSync(join(folder, "state"), join(project.path, ".cascade"), { recursive: true });
  return project;
}
