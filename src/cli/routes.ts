import type { Hono } from "hono";
import type { Daemon } from "../daemon/daemon.ts";
import { hooks } from "../intake/hooks.ts";
import type { Intake } from "../intake/intake.ts";
import type { Host } from "../web/api.ts";
import { web } from "../web/web.ts";

/** What the daemon serves besides its health. Routes read `daemon.workspace` at each request. */
export function routesOf(daemon: Daemon, intake: Intake, live: Pick<Host, "drafts" | "signal">): Hono[] {
  return [hooks(intake), web({ root: daemon.workspace.root, workspace: async () => daemon.workspace, ...live })];
}
