import type { Hono } from "hono";
import type { Daemon } from "../daemon/daemon.ts";
import { hooks } from "../intake/hooks.ts";
import type { Intake } from "../intake/intake.ts";

/** What the daemon serves besides its health. Routes read `daemon.workspace` at each request, and may `wake` it. */
export function routesOf(_daemon: Daemon, intake: Intake): Hono[] {
  return [hooks(intake)];
}
