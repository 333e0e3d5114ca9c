import type { Hono } from "hono";
import type { Daemon } from "../daemon/daemon.ts";

/** What the daemon serves besides its health. Routes read `daemon.workspace` at each request, and may `wake` it. */
export function routesOf(_daemon: Daemon): Hono[] {
  return [];
}
