import type { Dialect } from "./dialects/dialect.ts";
import type { TaskSketch } from "./task.ts";

/** A task's file as two clones last shared it, as Cascade left it here, and as it is there. Absent where it is missing. */
type Versions = Record<"base" | "ours" | "theirs", Buffer | undefined>;

interface Version {
  bytes: Buffer;
  task: TaskSketch;
}

/**
 * Takes the text from the side that changed it, and the state and waits from the other clone if it changed those,
 * else from this one. `bytes` is absent for a task that was deleted. Nothing when both sides rewrote the text.
 */
export function mergeTask(
  dialect: Dialect,
  path: string,
  versions: Versions,
): { bytes: Buffer | undefined } | undefined {
  const [base, ours, theirs] = [versions.base, versions.ours, versions.theirs].map((bytes) => {
    const task = bytes && dialect.read(path, bytes).task;
    return bytes && task && { bytes, task };
  });
  if (!ours) return undefined;
  const weRewrote = ours.task.fingerprint !== (base ?? theirs)?.task.fingerprint;
  if (!theirs) return weRewrote ? undefined : { bytes: versions.theirs };

  const theyRewrote = theirs.task.fingerprint !== base?.task.fingerprint;
  if (weRewrote && theyRewrote && ours.task.fingerprint !== theirs.task.fingerprint) return undefined;
  const theyMoved = standingOf(theirs.task) !== standingOf(base?.task ?? { id: path });
  return { bytes: withStanding(dialect, theyRewrote || !weRewrote ? theirs : ours, (theyMoved ? theirs : ours).task) };
}

function withStanding(dialect: Dialect, { bytes, task }: Version, model: TaskSketch): Buffer {
  if (standingOf(task) === standingOf(model)) return bytes;
  const [had, wanted] = [waitsOf(task), waitsOf(model)];
  const moved = dialect.edit(bytes, {
    state: model.state ?? "todo",
    clear: had.filter((wait) => !wanted.includes(wait)),
  });
  const added = wanted.filter((wait) => !had.includes(wait));
  return added.reduce((edited, waitFor) => dialect.edit(edited, { waitFor }), moved);
}

function standingOf(task: TaskSketch): string {
  return [task.state ?? "todo", ...waitsOf(task)].join("\n");
}

function waitsOf({ waitingFor = [] }: TaskSketch): string[] {
  return waitingFor.filter(({ fixed }) => !fixed).map(({ text }) => text);
}
