import { redact } from "../diagnostics/secrets.ts";
import { capture } from "../session/capture.ts";
import type { Ending } from "../session/events.ts";
import type { Engine } from "./engine.ts";

/** The engine of a `run` task: one command, which a person wrote. */
export function commandEngine(command: string): Engine {
  return {
    repairs: false,
    async work({ log, sandbox, secrets, signal, save }) {
      const finished = log.last("tool.completed")?.ending;
      if (finished) return finished;

      const id = "run";
      log.append({ type: "tool.started", id, name: "bash", input: { command: redact(command, secrets) } });
      await save?.();
      const { status, text } = await capture(sandbox, command, { signal, secrets, timeout: Number.POSITIVE_INFINITY });
      const ending: Ending =
        status === 0
          ? { kind: "finished", summary: "" }
          : { kind: "failed", reason: "command", cause: `The command exited with status ${status}.`, detail: text };
      log.append({ type: "tool.completed", id, output: text, isError: status !== 0, ending });
      return ending;
    },
  };
}
