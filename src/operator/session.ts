import type { EventOf } from "../session/events.ts";
import type { SessionLog } from "../session/log.ts";
import { openSite, type Site } from "../verify/site.ts";
import { projectNamed } from "../workspace/project.ts";
import type { Workspace } from "../workspace/workspace.ts";
import type { Claimed, Wishes } from "./claim.ts";
import type { Observer } from "./observer.ts";

export interface Session {
  id: string;
  workspace: Workspace;
  log: SessionLog;
  started: EventOf<"session.started">;
  site: Site;
  observer: Observer;
}

export async function openSession(
  workspace: Workspace,
  { log, started }: Claimed,
  { signal, observer }: Wishes,
): Promise<Session> {
  const project = projectNamed(workspace, started.project);
  const site = await openSite(started.session, {
    workspace,
    project,
    base: started.base,
    patience: project.limits.check,
    signal,
    report: (event) => log.append(event),
  });
  return { id: started.session, workspace, log, started, site, observer };
}

/** Whether an engine has spent or done anything, so that the session must end in an entry. */
export function hasWorked({ log }: Session): boolean {
  return log.events.some(({ type }) => type === "request.completed" || type === "tool.started");
}
