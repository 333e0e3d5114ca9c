import type { Workspace } from "./workspace.ts";

const SECRET_NAME = /(KEY|TOKEN|SECRET|PASSWORD)$/i;
const SHORTEST = 12;

/** Values from Cascade's own environment that must never reach a journal, a log, a prompt or a commit. */
export function knownSecrets({ env, settings }: Workspace): string[] {
  const models = [settings.model, ...Object.values(settings.engines).map(({ model }) => model)];
  const named = [...models.map((model) => model?.api_key_env), settings.notify?.url_env];
  return Object.entries(env).flatMap(([name, value]) =>
    value && value.length >= SHORTEST && (named.includes(name) || SECRET_NAME.test(name)) ? [value] : [],
  );
}
