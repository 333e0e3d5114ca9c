// A person's decisions on results.
import { join } from "node:path";
import { redact } from "../diagnostics/secrets.ts";
import type { Task, TaskEdit } from "../tasks/task.ts";
import { openScratchSite } from "../verify/site.ts";
import { commitPaths } from "../workspace/bookkeeping.ts";
import { tipOf } from "../workspace/branches.ts";
import { diffOf, resolveCommit } from "../workspace/commits.ts";
import { UsageError } from "../workspace/errors.ts";
import { writeAtomically } from "../workspace/files.ts";
import { editTask, readInbox } from "../workspace/inbox.ts";
import { type Facts, formatEntry, type SessionFacts } from "../workspace/journal/entry.ts";
import { readHistory } from "../workspace/journal/history.ts";
import { entryPath, newId } from "../workspace/journal/names.ts";
import { lockWorkspace } from "../workspace/lock.ts";
import { limitsOf } from "../workspace/project.ts";
import { requireUsable } from "../workspace/readiness.ts";
import { fetchProject } from "../workspace/remote.ts";
import { knownSecrets } from "../workspace/secrets.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { land } from "./landing.ts";
import { taskNamed } from "./named.ts";
import { type Oversight, watchedBy } from "./observer.ts";
import { stateOnceMerged, type Waiting, waitingResult } from "./settle.ts";
import { shellWord } from "./wording.ts";

/** Whether the decision was carried out, and what to tell the person. */
export interface Decided {
  ok: boolean;
  task: string;
  message: string;
}

export interface Review {
  task: string;
  title: string;
  /** Null for a task that a person put in review by hand. */
  result: (SessionFacts & { journal: string; text: string; diff: string | null }) | null;
}

/** What awaits review, oldest first: everything, or one task. */
export async function reviews(workspace: Workspace, name?: string): Promise<Review[]> {
  const [inbox, history] = await Promise.all([readInbox(workspace), readHistory(workspace)]);
  const tasks = name === undefined ? inbox.tasks : [taskNamed(inbox, name)];
  const found: Review[] = [];
  for (const task of tasks.filter(({ state }) => state === "ready_for_review")) {
    const waiting = await waitingResult(workspace, history, task);
    found.push({ task: task.id, title: task.title, result: waiting ? await describe(waiting) : null });
  }
  return found.sort((a, b) => (a.result?.ended ?? "").localeCompare(b.result?.ended ?? ""));
}

async function describe({ entry, project, commit }: Waiting): Promise<Review["result"]> {
  const isHere = await resolveCommit(project.repo, commit);
  const diff = isHere ? await diffOf(project.repo, entry.facts.base, commit, "--patch") : null;
  return { ...entry.facts, journal: entry.path, text: entry.body, diff };
}

/** `commit` is the one that the person looked at: when the result is another by now, nothing is merged. */
export async function approve(
  workspace: Workspace,
  name: string,
  options: Oversight & { commit?: string } = {},
): Promise<Decided> {
  await requireUsable(workspace);
  const { task, waiting } = await inReview(workspace, name);
  const answer = (ok: boolean, message: string): Decided => ({ ok, task: task.id, message });
  if (task.state !== "ready_for_review") return answer(false, notInReview(task));
  if (!waiting) {
    await decide(workspace, task, { state: stateOnceMerged(task) }, "Approve");
    return answer(true, `${task.id} is ${stateOnceMerged(task)}. Cascade had no result of its own to merge.`);
  }

  const { project, entry, branch, commit } = waiting;
  using site = await openScratchSite({
    workspace,
    project,
    base: entry.facts.base,
    patience: limitsOf(workspace, task).check,
    ...watchedBy(options),
  });
  await fetchProject(project, site.signal);
  const tip = await tipOf(project, branch);
  if (options.commit && options.commit !== commit)
    return answer(false, `${task.id} has a newer result than the one you saw. Review it again.`);
  if (!(await resolveCommit(project.repo, commit)))
    return answer(false, `The commit of ${branch} is not in this clone. Fetch that branch first.`);
  if (tip && tip !== commit) {
    return answer(
      false,
      `${branch} has moved since Cascade checked it. Merge it yourself with "git merge ${shellWord(branch)}", and the next run settles the task.`,
    );
  }

  const { landing, cause } = await land(site, { ...entry.facts, commit });
  if (landing === "held") return answer(false, cause);
  if (landing === "repair") {
    await decide(workspace, task, { state: "todo" }, "Send back", {
      kind: "repair",
      commit,
      text: `The owner approved the work, but it needs repair. ${cause}`,
    });
    return answer(false, `${cause}\n\n${task.id} goes back for repair in its next session.`);
  }
  await decide(workspace, task, { state: stateOnceMerged(task) }, "Approve");
  return answer(true, `${cause} ${task.id} ${task.schedule === undefined ? "is done" : "sleeps until it is due"}.`);
}

export async function reject(workspace: Workspace, name: string, reason: string): Promise<Decided> {
  if (!reason.trim()) throw new UsageError("Give a reason: the next session is told it.");
  const { task, waiting } = await inReview(workspace, name);
  if (task.state !== "ready_for_review") return { ok: false, task: task.id, message: notInReview(task) };

  const text = `The owner rejected the work, and said:\n\n${reason.trim().replace(/^/gm, "> ")}`;
  await decide(workspace, task, { state: "todo" }, "Reject", {
    kind: "rejection",
    commit: waiting?.commit ?? null,
    text,
  });
  return {
    ok: true,
    task: task.id,
    message: `${task.id} is todo again. Its next session starts from that work, with your reason.`,
  };
}

async function inReview(workspace: Workspace, name: string): Promise<{ task: Task; waiting: Waiting | undefined }> {
  const task = taskNamed(await readInbox(workspace), name);
  return { task, waiting: await waitingResult(workspace, await readHistory(workspace), task) };
}

function notInReview({ id, state }: Task): string {
  return `${id} is ${state}, and has no result to review. "cascade review" shows those that have.`;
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
