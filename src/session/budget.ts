import type { Limits } from "../tasks/limits.ts";
import type { Ending, Logged } from "./events.ts";
import { formatCost, type Usage } from "./usage.ts";

const STUCK_AFTER = 5;

/**
 * A request that a kill cut short counts as a step, since it may have been paid for. One that was refused does not.
 * The reviewer's requests count in tokens and cost alone, or it would halve the steps that a task has.
 */
export function usageOf(events: readonly Logged[]): Usage {
  let [steps, tokens, cost, priced] = [0, 0, 0, true];
  for (const event of events) {
    if (event.type === "request.started") steps += 1;
    if (event.type === "request.failed") steps -= 1;
    if (event.type === "request.completed" || event.type === "review.completed") {
      tokens += event.usage.input + event.usage.cacheWrite + event.usage.output;
      cost += event.cost ?? 0;
      priced &&= event.cost !== null;
    }
  }
  // A command that goes its own way to a model has a cost that nobody here knows.
  const has = (wanted: Logged["type"]): boolean => events.some(({ type }) => type === wanted);
  if (has("program.started") && !has("request.started")) priced = false;
  // Where a priced engine took over from a subscription, its cost is still known, and limited.
  return { steps, tokens, cost: priced || cost > 0 ? Number(cost.toFixed(6)) : null };
}

type Stop = Extract<Ending, { kind: "stopped" }>;

/** The limit that forbids another request, if one does. */
export function limitReached(events: readonly Logged[], limits: Limits): Stop | undefined {
  if (usageOf(events).steps >= limits.steps)
    return { kind: "stopped", reason: "steps", cause: `It reached its limit of ${limits.steps} steps.` };
  const spent = spendReached(events, limits);
  if (spent || !isStuck(events)) return spent;
  return { kind: "stopped", reason: "stuck", cause: `The same call had the same result ${STUCK_AFTER} times running.` };
}

/** The limit that forbids paying any model for more, if one does. */
export function spendReached(events: readonly Logged[], limits: Limits): Stop | undefined {
  const { tokens, cost } = usageOf(events);
  if (tokens >= limits.tokens)
    return { kind: "stopped", reason: "tokens", cause: `It reached its limit of ${limits.tokens} tokens.` };
  if (cost !== null && cost >= limits.cost)
    return { kind: "stopped", reason: "cost", cause: `It reached its limit of ${formatCost(limits.cost)}.` };
  return undefined;
}

function isStuck(events: readonly Logged[]): boolean {
  const calls = events.filter((event) => event.type === "tool.started").slice(-STUCK_AFTER);
  const results = events.filter((event) => event.type === "tool.completed").slice(-STUCK_AFTER);
  return (
    calls.length === STUCK_AFTER &&
    new Set(calls.map(({ name, input }) => JSON.stringify([name, input]))).size === 1 &&
    new Set(results.map(({ output }) => output)).size === 1
  );
}
