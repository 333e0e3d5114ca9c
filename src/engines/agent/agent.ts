// The built-in engine. It keeps no state of its own: each turn of the loop reads the conversation from the log, which
// is why a killed session resumes by simply running the loop again.
import { limitReached } from "../../session/budget.ts";
import { type Conversation, conversationOf, textOf } from "../../session/conversation.ts";
import type { Ending } from "../../session/events.ts";
import { costOf, type Price } from "../../session/prices.ts";
import type { Engine, Job } from "../engine.ts";
import type { Model } from "../model.ts";
import { TOOLS } from "../tools/all.ts";
import { specOf } from "../tools/tool.ts";
import { answerCalls, CUT_SHORT } from "./calls.ts";

const MAX_REPLY_TOKENS = 16_000;

export function agentEngine(model: Model, price: Price | undefined): Engine {
  return { repairs: true, work: (job) => work(job, model, price) };
}

async function work(job: Job, model: Model, price: Price | undefined): Promise<Ending> {
  for (;;) {
    job.signal.throwIfAborted();
    await answerCalls(job, TOOLS, await current(job));
    await job.steer();

    let conversation = await current(job);
    const ending = endingOf(conversation) ?? limitReached(job.log.events, job.limits);
    if (ending) return ending;

    if (isFull(conversation, job.limits.context)) conversation = await restart(job);
    const trouble = await step(job, conversation, model, price);
    if (trouble) return trouble;
  }
}

async function current(job: Job): Promise<Conversation> {
  return conversationOf(job.log.events) ?? restart(job);
}

async function restart(job: Job): Promise<Conversation> {
  job.log.append({ type: "context.started", tools: TOOLS.map(specOf), ...(await job.prompt()) });
  return current(job);
}

/** A reply that calls no tool counts as `finish`, unless it was cut short or only paused. */
function endingOf({ ending, reply }: Conversation): Ending | undefined {
  if (ending || !reply) return ending;
  if (reply.stop === "refusal")
    return { kind: "failed", reason: "error", cause: "The model refused to go on with this task." };
  if (reply.stop === "pause_turn" || CUT_SHORT.has(reply.stop)) return undefined;
  return reply.content.some(({ type }) => type === "tool_use")
    ? undefined
    : { kind: "finished", summary: textOf(reply.content) };
}

/** A conversation gets a few turns in any case: one whose opening fills the context would be reset for ever. */
function isFull({ tokens, messages, reply }: Conversation, limit: number): boolean {
  return reply?.stop === "model_context_window_exceeded" || (tokens >= limit && messages.length > 5);
}

async function step(
  job: Job,
  conversation: Conversation,
  model: Model,
  price: Price | undefined,
): Promise<Ending | undefined> {
  const { log, signal, onText } = job;
  const { opening, messages } = conversation;

  log.append({ type: "request.started" });
  const result = await model.ask({
    system: opening.system,
    tools: opening.tools,
    messages,
    maxTokens: MAX_REPLY_TOKENS,
    signal,
    onText,
  });
  if (result.kind === "reply") {
    const { content, stop, usage } = result;
    log.append({ type: "request.completed", content, stop, usage, cost: price ? costOf(usage, price) : null });
    return undefined;
  }

  log.append({
    type: "request.failed",
    cause: result.kind === "too-long" ? "The prompt is too long." : result.message,
  });
  switch (result.kind) {
    case "trouble":
      return { kind: "deferred", reason: result.reason, cause: result.message, retryAfter: result.retryAfter };
    case "rejected":
      return { kind: "failed", reason: "error", cause: result.message };
    case "too-long":
      if (messages.length === 1)
        return { kind: "failed", reason: "error", cause: "The task alone is too long for the model. Shorten it." };
      await restart(job);
      return undefined;
  }
}
