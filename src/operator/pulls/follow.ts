// Results with `land: pr`: each gets its pull request, and its task follows what happens there.
import { GitHub, troubleText } from "../../workspace/github/client.ts";
import type { TaskHistory } from "../../workspace/journal/summary.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import type { Consequence } from "../loose-ends.ts";
import type { Observer } from "../observer.ts";
import { stateOnceMerged, type Waiting } from "../settle.ts";
import { commentsOn, type Feedback, redChecksOf } from "./feedback.ts";
import { type Published, publish } from "./publish.ts";

interface Following {
  workspace: Workspace;
  observer: Observer;
  signal: AbortSignal;
}

export async function followPull(
  { workspace, observer, signal }: Following,
  waiting: Waiting,
  past: TaskHistory | undefined,
): Promise<Consequence | undefined> {
  const { task } = waiting;
  const github = new GitHub(workspace, signal);
  try {
    const published = await publish(workspace, github, waiting, signal);
    const { pull, standing } = published;
    if (standing === "opened" || standing === "updated")
      observer.note?.("loose ends", `${task.id} is at ${pull.html_url}`);
    if (standing !== "current") return undefined;
    if (pull.merged_at) return { task, edit: { state: stateOnceMerged(task) }, why: `was merged in ${pull.html_url}` };

    const { rounds = 0, heard = [] } = past?.feedback ?? {};
    const mayGoOn = rounds < workspace.settings.github.follow_ups;
    const said = await commentsOn(github, published, heard);
    if (pull.state === "closed") return rejected(waiting, published, mayGoOn ? said : []);

    const feedback = [...said, ...(await redChecksOf(github, published, heard))];
    if (feedback.length === 0) return undefined;
    if (mayGoOn) return followedUp(waiting, published, feedback);
    observer.note?.("warning", `${task.id} has used its follow-ups, so ${pull.html_url} is yours to finish.`);
  } catch (error) {
    observer.note?.("warning", `The pull request of ${task.id} waits. ${troubleText(error)}`);
  }
  return undefined;
}

function followedUp({ task, commit }: Waiting, { pull }: Published, feedback: readonly Feedback[]): Consequence {
  return {
    task,
    edit: { state: "todo" },
    why: `goes back for what was said on ${pull.html_url}`,
    decision: { kind: "feedback", commit, ...told(`The work is in ${pull.html_url}, and needs more.`, feedback) },
  };
}

/** Without a reason, another try would only offer again what was just refused. */
function rejected({ task, commit }: Waiting, { pull }: Published, reasons: readonly Feedback[]): Consequence {
  const why = `was rejected: ${pull.html_url} is closed`;
  const text = `The work was rejected: ${pull.html_url} was closed unmerged.`;
  if (reasons.length > 0)
    return { task, edit: { state: "todo" }, why, decision: { kind: "rejection", commit, ...told(text, reasons) } };
  const waitFor = `your decision, since pull request ${pull.number} was closed unmerged`;
  const edit = task.schedule === undefined ? ({ state: "waiting", waitFor } as const) : ({ state: "todo" } as const);
  return { task, edit, why, decision: { kind: "rejection", commit, text } };
}

function told(opening: string, feedback: readonly Feedback[]): { text: string; heard: string[] } {
  return { text: [opening, ...feedback.map(({ text }) => text)].join("\n\n"), heard: feedback.map(({ id }) => id) };
}
