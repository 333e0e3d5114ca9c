import * as z from "zod";
import type { Ending } from "../../session/events.ts";
import type { SubAgent } from "../engine.ts";
import { refusal, type Tool, type ToolResult, tool } from "./tool.ts";

const NAME = "delegate";
const LONGEST_SUMMARY = 8000;

/** `work` runs a sub-agent to its end. After a kill it is called again, and goes on from the log. */
export function delegateTo(work: (subAgent: SubAgent) => Promise<Ending>): Tool {
  return tool({
    name: NAME,
    description:
      "Give a self-contained job, such as a wide search, to a sub-agent. It knows only your brief, shares your files " +
      "and your steps, and returns a summary.",
    input: z.object({ brief: z.string().trim().min(1) }),
    resumes: true,
    async run({ brief }, { log }) {
      // Counted, since not every server gives each call an id of its own.
      const thread = log.all("tool.started").filter((call) => call.name === NAME && call.thread === undefined).length;
      return resultOf(await work({ thread, brief }));
    },
  });
}

/** A sub-agent's `finish`, which hands nothing in. */
export const report = tool({
  name: "finish",
  description: "Return your summary to the agent that briefed you.",
  input: z.object({ summary: z.string() }),
  resumes: true,
  run: async ({ summary }) => ({ output: "Returned.", ending: { kind: "finished", summary } }),
});

function resultOf(ending: Ending): ToolResult {
  switch (ending.kind) {
    case "finished":
      return { output: ending.summary.trim().slice(0, LONGEST_SUMMARY) || "(no summary)" };
    case "blocked":
      return refusal(`The sub-agent needs ${ending.waitingFor}`);
    case "failed":
      return refusal(`The sub-agent failed. ${ending.cause}`);
    // The budget and the service are shared, so what stopped the sub-agent stops the session.
    case "stopped":
    case "deferred":
      return { ...refusal(`The sub-agent did not finish. ${ending.cause}`), ending };
  }
}
