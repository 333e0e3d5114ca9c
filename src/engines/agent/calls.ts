import { redact } from "../../diagnostics/secrets.ts";
import type { Call, Conversation } from "../../session/conversation.ts";
import type { Job } from "../engine.ts";
import { refusal, type Tool, type ToolResult } from "../tools/tool.ts";

/** Stop reasons after which a reply's calls may be incomplete, though they parse. */
export const CUT_SHORT = new Set(["max_tokens", "schema_enforcement_failed", "model_context_window_exceeded"]);

const WAS_CUT = "Your reply was cut off, so nothing in it was run. Go on in smaller steps.";

/** Gives every call of the last reply its result, running none of them twice. */
export async function answerCalls(job: Job, tools: readonly Tool[], conversation: Conversation): Promise<void> {
  const { log } = job;
  const { reply, unanswered, messages } = conversation;
  const { thread } = conversation.opening;
  const wasCut = CUT_SHORT.has(reply?.stop ?? "");
  const wasRefused = reply?.stop === "refusal";
  let ended = conversation.ending !== undefined;

  for (const call of unanswered) {
    const { id, name, input } = call;
    if (!call.interrupted) log.append({ type: "tool.started", thread, id, name, input });
    const isLate = ended && !tools.some((tool) => tool.name === name && tool.runsAfterEnding);
    let result: ToolResult;
    if (wasCut) result = refusal(WAS_CUT);
    else if (wasRefused || isLate) result = refusal("Not run: your turn had ended.");
    else result = await runCall(job, tools, call);
    ended ||= result.ending !== undefined;
    log.append({
      type: "tool.completed",
      thread,
      id,
      isError: false,
      ...result,
      output: redact(result.output, job.secrets),
    });
  }

  const awaitsWord = wasCut && unanswered.length === 0 && messages.at(-1)?.role === "assistant";
  if (awaitsWord && reply?.stop !== "model_context_window_exceeded")
    log.append({ type: "message", thread, source: "notice", text: WAS_CUT });
}

async function runCall(job: Job, tools: readonly Tool[], { name, input, interrupted }: Call): Promise<ToolResult> {
  const tool = tools.find((known) => known.name === name);
  if (interrupted && !tool?.resumes) {
    return refusal(
      "Interrupted: Cascade was restarted during this call, and background processes are gone. See how far it got before you repeat it.",
    );
  }
  if (!tool) return refusal(`There is no tool "${name}". Use one of: ${tools.map((known) => known.name).join(", ")}.`);

  const parsed = tool.input.safeParse(input);
  if (parsed.success) return tool.run(parsed.data, job);
  return refusal(
    `Bad arguments for ${name}. ${parsed.error.issues.map(({ path, message }) => `${path.join(".")}: ${message}.`).join(" ")}`,
  );
}
