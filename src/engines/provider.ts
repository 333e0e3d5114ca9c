// Which model service an engine uses, and with which key. Selection asks this, so it loads nothing heavy.
import { DEFAULT_MODEL } from "../session/prices.ts";
import type { ApiName, EngineSettings } from "../workspace/settings/engines.ts";
import { KEY_VARIABLES } from "../workspace/settings/names.ts";
import type { Workspace } from "../workspace/workspace.ts";

export interface Provider {
  api: ApiName;
  /** Left to the program when there is none. */
  model: string | undefined;
  /** None for the service's own address. */
  baseUrl: string | undefined;
  key: string | undefined;
  keyVariable: string;
  /** The key is a subscription's token, so tokens have no price. */
  subscription: boolean;
  price: { input: number; output: number } | undefined;
  /** Where a person sets all this, as in `engines.local.model`. */
  setting: string;
  /** What this machine lacks, and the next step. */
  missing: string | undefined;
}

const DEFAULTS = {
  messages: { model: DEFAULT_MODEL, key: KEY_VARIABLES.messages, url: "ANTHROPIC_BASE_URL" },
  responses: { model: undefined, key: KEY_VARIABLES.responses, url: "OPENAI_BASE_URL" },
};

interface Wanted {
  engine: string;
  api: ApiName;
  /** The task's own choice. */
  model: string | undefined;
  /** The variable of a subscription's token, for the one program that may use it. */
  token?: string | undefined;
}

export function providerOf({ settings, env }: Workspace, { engine, api, model, token }: Wanted): Provider {
  const defaults = DEFAULTS[api];
  const own = settings.engines[engine]?.model;
  const isShared = own === undefined && api === "messages";
  const given: EngineSettings["model"] = isShared ? settings.model : own;
  const setting = isShared ? "model" : `engines.${engine}.model`;
  const read = (variable: string | undefined): string | undefined => (variable && env[variable]?.trim()) || undefined;

  const apiKey = given?.api_key_env ?? defaults.key;
  const subscription = read(token) !== undefined && apiKey === defaults.key && !given?.base_url;
  const keyVariable = token && subscription ? token : apiKey;
  // An engine's own server is sent a key only when one is named for it.
  const key = own?.base_url && !own.api_key_env ? undefined : read(keyVariable);
  const variables = token && apiKey === defaults.key ? `${apiKey} or ${token}` : apiKey;
  return {
    api,
    model: model ?? given?.name ?? defaults.model,
    baseUrl: given?.base_url ?? read(defaults.url),
    key,
    keyVariable,
    subscription,
    price: given?.price,
    setting,
    missing:
      key || given?.base_url ? undefined : `needs a model: set ${variables}, or ${setting}.base_url for a local server`,
  };
}
