// Cascade's own clones of the projects that are named by URL, and all talk with remotes.
import { existsSync } from "node:fs";
import { redact } from "../diagnostics/secrets.ts";
import { messageOf } from "./errors.ts";
import { askGit, git } from "./git.ts";
import type { Project } from "./project.ts";

/** Runs a git command that reaches a remote. Gives what went wrong, or nothing. */
export async function reachRemote(
  repo: string,
  args: readonly string[],
  signal: AbortSignal,
): Promise<string | undefined> {
  const { simpleGit } = await import("simple-git");
  try {
    await simpleGit({
      baseDir: repo,
      abort: signal,
      config: ["core.hooksPath=/dev/null", "gc.auto=0", "maintenance.auto=false"],
      unsafe: { allowUnsafeHooksPath: true },
    }).raw([...args]);
    return undefined;
  } catch (error) {
    return signal.aborted ? "it did not answer in time" : redact(messageOf(error)).trim();
  }
}

/** Clones or updates a project that is named by URL. Gives what went wrong, or nothing. */
export async function fetchProject({ repo, url, base }: Project, signal: AbortSignal): Promise<string | undefined> {
  if (!url) return undefined;
  if (!existsSync(`${repo}/HEAD`)) await git("/", ["init", "--quiet", "--bare", repo]);
  await git(repo, ["config", "remote.origin.url", url]);
  await git(repo, ["config", "remote.origin.fetch", "+refs/heads/*:refs/remotes/origin/*"]);

  const trouble = await reachRemote(repo, ["fetch", "--prune", "origin"], signal);
  if (trouble || base || (await askGit(repo, ["symbolic-ref", "--quiet", "refs/remotes/origin/HEAD"]))) return trouble;
  return reachRemote(repo, ["remote", "set-head", "origin", "--auto"], signal);
}
