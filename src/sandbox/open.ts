import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { runCommand } from "./command.ts";
import type { Enclosure } from "./enclosure.ts";
import { baseEnvironment, checkNames } from "./environment.ts";
import { openBubblewrap } from "./kinds/bubblewrap.ts";
import { openNone } from "./kinds/none.ts";
import { remedy } from "./remedy.ts";
import { type Sandbox, type SandboxSettings, type SandboxSpec, SandboxUnavailable } from "./sandbox.ts";

export async function openSandbox(spec: SandboxSpec): Promise<Sandbox> {
  const { enclosure } = await enclose(spec);
  const env = { ...baseEnvironment(enclosure.room), ...enclosure.env, ...spec.settings.env };
  return {
    room: enclosure.room,
    run: (command, options = {}) => runCommand(enclosure, command, { ...options, env: { ...env, ...options.env } }),
    [Symbol.asyncDispose]: () => enclosure.close(),
  };
}

/** Opens a sandbox to see that it works here, and says which kind it is and which caps hold. */
export async function probeSandbox(settings: SandboxSettings): Promise<{ kind: string; caps: string }> {
  const room = mkdtempSync(join(tmpdir(), "cascade-probe-"));
  try {
    const { kind, enclosure } = await enclose({ settings, room, hidden: [] });
    await enclosure.close();
    return { kind, caps: enclosure.caps };
  } finally {
    rmSync(room, { recursive: true, force: true });
  }
}

async function enclose(spec: SandboxSpec): Promise<{ kind: string; enclosure: Enclosure }> {
  checkNames(spec.settings.env);
  for (const folder of ["work", "home"]) mkdirSync(join(spec.room, folder), { recursive: true });
  if (spec.settings.kind === "none") return { kind: "none", enclosure: await openNone(spec) };
  try {
    return { kind: "bubblewrap", enclosure: await openBubblewrap(spec) };
  } catch (error) {
    if (error instanceof SandboxUnavailable) throw error;
    const cause = (error as Error).message;
    throw new SandboxUnavailable(`No sandbox: ${cause}. ${remedy("bubblewrap", cause)}`);
  }
}
