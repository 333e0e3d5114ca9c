import { type Status, status } from "../../operator/status.ts";
import { counted } from "../../operator/wording.ts";
import { formatCost, formatUsage } from "../../session/usage.ts";
import { loadWorkspace } from "../../workspace/workspace.ts";
import { EXIT } from "../exit.ts";
import type { Invocation } from "../invocation.ts";
import { paint, print, printJson, printProblems, table } from "../terminal.ts";

const MOST_NEEDS = 20;

export default async function ({ dir, json }: Invocation): Promise<number> {
  const now = await status(await loadWorkspace(dir));
  if (json) printJson(now);
  else show(now);
  return EXIT.ok;
}

function show(now: Status): void {
  const { unusable, paused, daemon, sync, sessions, needsYou, next, ready, deferred, today, problems } = now;
  print(
    table([
      ...(unusable ? [[paint("red", "stopped"), unusable]] : []),
      ...(paused ? [[paint("yellow", "paused"), 'no session starts until "cascade resume"']] : []),
      ...(daemon ? [["daemon", "running"]] : []),
      ...(sync ? [syncRow(sync)] : []),
      ...sessions.map((session) => sessionRow(session, now)),
      ["next", next ? `${next.id} (${next.tier}); ${ready} ready` : "nothing is ready"],
      ...deferred.map(({ text, tasks }) => [paint("yellow", "held"), `${counted(tasks, "task")}: ${text}`]),
      [
        "today",
        `${formatCost(today.cost)} of ${formatCost(today.dailyCost)}, ${today.sessions} of ${today.dailySessions} model sessions`,
      ],
    ]),
  );

  if (needsYou.length > 0) {
    print(`\n${paint("bold", "Needs you")}`);
    print(
      table(
        needsYou
          .slice(0, MOST_NEEDS)
          .map(({ kind, task, text, next }) => [kind, task, `${text}  ${paint("dim", `(${next})`)}`]),
      ),
    );
    if (needsYou.length > MOST_NEEDS) print(`${needsYou.length - MOST_NEEDS} more: see "cascade list".`);
  }
  printProblems(problems);
}

function sessionRow({ task, interrupted, parked, usage }: Status["sessions"][number], { needsYou }: Status): string[] {
  const waits = needsYou.some(({ call }) => call?.task === task);
  if (parked)
    return [paint("yellow", "parked"), `${task}: ${waits ? "a call waits for you" : "the next run resumes it"}`];
  if (interrupted) return [paint("yellow", "interrupted"), `${task}: the next run resumes it`];
  return [paint("green", "running"), `${task}${usage?.steps ? `: ${formatUsage(usage)}` : ""}`];
}

function syncRow({ remote, unpushed, trouble }: NonNullable<Status["sync"]>): string[] {
  if (trouble) return [paint("yellow", "sync"), trouble];
  return [
    "sync",
    unpushed > 0 ? `${counted(unpushed, "commit")} for the next run to push` : `all is pushed to ${remote}`,
  ];
}
