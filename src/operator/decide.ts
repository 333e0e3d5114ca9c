import { join } from "node:path";
import { redact } from "../diagnostics/secrets.ts";
import type { Task, TaskEdit } from "../tasks/task.ts";
import { commitPaths } from "../workspace/bookkeeping.ts";
import { writeAtomically } from "../workspace/files.ts";
import { editTask } from "../workspace/inbox.ts";
import { type Facts, formatEntry } from "../workspace/journal/entry.ts";
import { entryPath, newId } from "../workspace/journal/names.ts";
import { lockWorkspace } from "../workspace/lock.ts";
import { requireUsable } from "../workspace/readiness.ts";
import { knownSecrets } from "../workspace/secrets.ts";
import type { Workspace } from "../workspace/workspace.ts";

/** Whether the decision was carried out, and what to tell the person. */
export interface Decided {
  ok: boolean;
  task: string;
  message: string;
}

interface Decision {
  kind: Exclude<Facts["kind"], "session">;
  commit: string | null;
  text: string;
}

/** Commits a change of state that a person asked for, with an entry where later sessions must know why. */
export async function decide(
  workspace: Workspace,
  task: Task,
  edit: TaskEdit,
  verb: string,
  decision?: Decision,
): Promise<void> {
  const { root, clock, settings } = workspace;
  using _lock = await lockWorkspace(root, settings.limits.loose_ends);
  await requireUsable(workspace);

  const paths = [task.path];
  if (decision) {
    const { kind, commit, text } = decision;
    const path = entryPath(newId(workspace), `${task.id}-${kind}`);
    const facts: Facts = { format: 1, kind, task: task.id, ended: new Date(clock.now()).toISOString(), commit };
    writeAtomically(
      join(root, path),
      redact(formatEntry(facts, `# ${task.title}\n\n${text}`), knownSecrets(workspace)),
    );
    paths.push(path);
  }
  await editTask(workspace, task, edit);
  await commitPaths(workspace, paths, `${verb} ${task.id}`);
}

export function quotedWords(words: string): string {
  return words.trim().replace(/^/gm, "> ");
}
