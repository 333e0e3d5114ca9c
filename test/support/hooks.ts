// A daemon that serves hooks, and signed deliveries to it.
import { createHmac } from "node:crypto";
import { eventually, type Running } from "./processes.ts";
import type { Invocation, Workspace } from "./workspace.ts";

export const SECRET = "a-secret-for-hooks";

export const signed = (text: string, secret = SECRET): string =>
  createHmac("sha256", secret).update(text).digest("hex");

export interface Listening extends Running {
  post(hook: string, body: string, headers: Record<string, string>): Promise<Response>;
  /** Signs the payload as GitHub or Sentry does. */
  deliver(hook: "github" | "sentry", event: string, payload: unknown, secret?: string): Promise<Response>;
}

/** Every hook's secret is in `HOOK_SECRET`. */
export async function listening(workspace: Workspace, { env, ...invocation }: Invocation = {}): Promise<Listening> {
  const daemon = workspace.start(["daemon", "--port", "0", "--json"], {
    ...invocation,
    env: { HOOK_SECRET: SECRET, ...env },
  });
  const url = await eventually(() => /"url":"([^"]+)"/.exec(daemon.printed.stdout)?.[1]);
  const post: Listening["post"] = (hook, body, headers) =>
    fetch(`${url}/hooks/${hook}`, { method: "POST", body, headers });
  return {
    ...daemon,
    post,
    deliver(hook, event, payload, secret) {
      const body = typeof payload === "string" ? payload : JSON.stringify(payload);
      return hook === "github"
        ? post(hook, body, { "x-github-event": event, "x-hub-signature-256": `sha256=${signed(body, secret)}` })
        : post(hook, body, { "sentry-hook-resource": event, "sentry-hook-signature": signed(body, secret) });
    },
  };
}
