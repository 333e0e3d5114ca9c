import { priceOf } from "../session/prices.ts";
import type { Task } from "../tasks/task.ts";
import { digest } from "../workspace/digest.ts";
import type { Workspace } from "../workspace/workspace.ts";
import type { Engine } from "./engine.ts";

/** What selection knows of a task's engine, without loading it. */
export interface EngineChoice {
  /** Null when it needs no model. */
  model: string | null;
  /** Names the service and the key, so that trouble with one holds no other, and a new key is tried at once. */
  service: string;
  /** What this machine lacks for it, and the next step. */
  missing: string | undefined;
  load(): Promise<Engine>;
}

export function chooseEngine({ settings, env }: Workspace, task: Pick<Task, "run" | "model">): EngineChoice {
  const { run } = task;
  if (run !== undefined) {
    return {
      model: null,
      service: "",
      missing: undefined,
      load: async () => (await import("./command.ts")).commandEngine(run),
    };
  }

  const { base_url, api_key_env, price } = settings.model;
  const name = task.model ?? settings.model.name;
  const baseUrl = base_url ?? (env.ANTHROPIC_BASE_URL || undefined);
  const apiKey = env[api_key_env]?.trim() || undefined;
  return {
    model: name,
    service: digest(baseUrl, apiKey),
    missing: apiKey || base_url ? undefined : `needs a model: set ${api_key_env}, or model.base_url for a local server`,
    async load() {
      const [{ agentEngine }, { anthropicModel }] = await Promise.all([
        import("./agent/agent.ts"),
        import("./anthropic/model.ts"),
      ]);
      return agentEngine(anthropicModel({ name, baseUrl, apiKey }), priceOf(name, price));
    },
  };
}
