import type { Workspace } from "./workspace.ts";

const SECRET_NAME = /(KEY|TOKEN|SECRET|PASSWORD)$/i;
const SHORTEST = 12;

/** Values from Cascade's own environment that must never reach a journal, a log, a prompt or a commit. */
export function knownSecrets({ env, settings }: Workspace): string[] {
  return Object.entries(env).flatMap(([name, value]) =>
    value && value.length >= SHORTEST && (name === settings.model.api_key_env || SECRET_NAME.test(name)) ? [value] : [],
  );
}
