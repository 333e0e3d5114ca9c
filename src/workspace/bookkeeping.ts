import { existsSync } from "node:fs";
import { join } from "node:path";
import { Deferral } from "./errors.ts";
import { askGit } from "./git.ts";
import { writeWithGit } from "./index-lock.ts";
import type { Workspace } from "./workspace.ts";

/**
 * Commits the named paths of the workspace and no others, leaving whatever the person has staged as it is. With
 * nothing new in them it does nothing, so it is safe to repeat. Call it under the workspace's lock.
 */
export async function commitPaths({ root }: Workspace, named: readonly string[], message: string): Promise<void> {
  const paths = named.filter((path) => existsSync(join(root, path)));
  if (paths.length === 0) return;

  const input = paths.join("\0");
  const fromInput = ["--pathspec-from-file=-", "--pathspec-file-nul"];
  let result = await writeWithGit(root, root, ["add", "--force", ...fromInput], { input });
  if (result.status === 0) {
    const commit = ["commit", "--quiet", "--only", "--cleanup=whitespace", `--message=${message}`, ...fromInput];
    result = await writeWithGit(root, root, commit, { input });
    if (result.status === 0) return;
    const hadNothingNew = (await askGit(root, ["diff", "--cached", "--quiet", "--", ...paths])) !== undefined;
    if (hadNothingNew) return;
  }
  throw new Deferral(
    "workspace",
    `git could not commit ${paths[0]}: ${result.stderr}\nMend that, and run again; nothing is lost.`,
  );
}
