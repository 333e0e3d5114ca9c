// Git commands that write to a person's index, where their own git, or a killed one of ours, may be in the way.
import { rmSync, statSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { SECOND } from "../tasks/duration.ts";
import { Deferral } from "./errors.ts";
import { type GitOptions, type GitResult, tryGit } from "./git.ts";
import { stateDir } from "./state.ts";

const PATIENCE = 10 * SECOND;

/** Runs git in `folder`, waiting while another git holds a lock. Call it under the workspace's lock. */
export async function writeWithGit(
  root: string,
  folder: string,
  args: readonly string[],
  options?: GitOptions,
): Promise<GitResult> {
  // The marker outlives this call only when Cascade is killed, and then dates the locks that its git may have left.
  const marker = join(stateDir(root), "writing");
  const killedAt = statSync(marker, { throwIfNoEntry: false })?.mtimeMs;
  if (killedAt === undefined) writeFileSync(marker, "");

  try {
    for (const start = performance.now(); ; await sleep(50)) {
      const result = await tryGit(folder, args, options);
      const held = /Unable to create '(.+\.lock)': File exists/.exec(result.stderr)?.[1];
      if (result.status === 0 || !held) return result;

      const lock = resolve(folder, held);
      if (killedAt !== undefined && wasLeft(lock, killedAt)) rmSync(lock, { force: true });
      else if (performance.now() - start > PATIENCE) {
        throw new Deferral("workspace", `Another git process holds ${lock}. If none is running, delete that file.`);
      }
    }
  } finally {
    rmSync(marker, { force: true });
  }
}

/** Made in the moment when our git started, and older than a git that outlived the kill would need. */
function wasLeft(lock: string, killedAt: number): boolean {
  const made = statSync(lock, { throwIfNoEntry: false })?.mtimeMs;
  return made !== undefined && made >= killedAt && made - killedAt < 2 * SECOND && Date.now() - made > PATIENCE / 2;
}
