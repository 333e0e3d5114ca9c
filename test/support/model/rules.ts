// What the real service answers with a 400. Each rule returns its complaint.
import { isDeepStrictEqual } from "node:util";
import type {
  ContentBlockParam,
  MessageCreateParams,
  MessageParam,
  ToolResultBlockParam,
} from "@anthropic-ai/sdk/resources/messages";

/** For each tool call that the server made: the request that it answered, and the whole answer. */
export type Issued = Map<string, { request: MessageCreateParams; content: readonly { type: string }[] }>;

type Rule = (request: MessageCreateParams, issued: Issued) => string | undefined;

const MAX_CACHE_MARKS = 4;

export function blocksOf(message: Pick<MessageParam, "content"> | undefined): ContentBlockParam[] {
  const content = message?.content ?? [];
  return typeof content === "string" ? [{ type: "text", text: content }] : content;
}

const callIds = (message?: MessageParam): string[] =>
  blocksOf(message).flatMap((block) => (block.type === "tool_use" ? [block.id] : []));
const resultIds = (message?: MessageParam): string[] =>
  blocksOf(message).flatMap((block) => (block.type === "tool_result" ? [block.tool_use_id] : []));
const isThought = ({ type }: { type: string }): boolean => type.endsWith("thinking");

const wellFormed: Rule = ({ model, max_tokens, messages }) => {
  if (!model || !(max_tokens > 0)) return "model and max_tokens are required";
  if (messages[0]?.role !== "user") return "the first message must be the user's";
  if (messages.some((message) => blocksOf(message).length === 0)) return "a message has no content";
  const blank = messages.flatMap(blocksOf).some((block) => block.type === "text" && block.text.trim() === "");
  return blank ? "a text block is blank" : undefined;
};

const textIsWhole: Rule = (request) =>
  /(?<!\\)(\\\\)*\\ud[89a-f]/.test(JSON.stringify(request)) ? "a string holds half a surrogate pair" : undefined;

const noTurnEndsInThought: Rule = ({ messages }) =>
  messages.some((message) => blocksOf(message).slice(-1).some(isThought)) ? "a turn ends in thinking" : undefined;

const errorsAreText: Rule = ({ messages }) => {
  const errors = messages.flatMap(blocksOf).filter((block) => block.type === "tool_result" && block.is_error);
  for (const { content = "" } of errors as ToolResultBlockParam[]) {
    if (content.length === 0) return "an error result is empty";
    if (Array.isArray(content) && content.some(({ type }) => type !== "text")) return "an error result is not all text";
  }
};

const callsAreAnswered: Rule = ({ messages }) => {
  for (let at = 0; at <= messages.length; at++) {
    const calls = callIds(messages[at - 1]).sort();
    const results = resultIds(messages[at]).sort();
    if (!isDeepStrictEqual(calls, results)) return `message ${at} has results for [${results}], after calls [${calls}]`;
    const leading = blocksOf(messages[at]).slice(0, results.length);
    if (leading.some((block) => block.type !== "tool_result")) return `message ${at} must start with its tool results`;
  }
};

const cacheMarksAreValid: Rule = (request) => {
  const system = blocksOf({ content: request.system ?? [] });
  const parts = [request, ...(request.tools ?? []), ...system, ...request.messages.flatMap(blocksOf)];
  const marked = parts.filter((part) => "cache_control" in part && part.cache_control);
  if (marked.length > MAX_CACHE_MARKS) return `${marked.length} cache marks, of at most ${MAX_CACHE_MARKS}`;
  return marked.some((part) => "signature" in part || "data" in part) ? "a thought has a cache mark" : undefined;
};

/** What the model read. Cache marks may move between requests. */
function promptOf({ tools, system, messages }: MessageCreateParams): unknown {
  const turns = messages.map((message) => [message.role, blocksOf(message)]);
  const text = JSON.stringify([tools, blocksOf({ content: system ?? [] }), turns]);
  return JSON.parse(text, (key, value) => (key === "cache_control" ? undefined : value));
}

// The latest answer is enough: the ones before it were compared when it was asked for.
const historyOnlyGrows: Rule = (request, issued) => {
  const at = request.messages.findLastIndex((message) => callIds(message).some((id) => issued.has(id)));
  const earlier = issued.get(callIds(request.messages[at]).find((id) => issued.has(id)) ?? "");
  if (!earlier) return undefined;
  const before = { ...request, messages: request.messages.slice(0, at) };
  if (!isDeepStrictEqual(promptOf(before), promptOf(earlier.request))) {
    return `tools, system or a message before message ${at} changed`;
  }
  const kept = isDeepStrictEqual(blocksOf(request.messages[at]).filter(isThought), earlier.content.filter(isThought));
  return kept ? undefined : `the thoughts in message ${at} changed`;
};

const RULES = [
  wellFormed,
  textIsWhole,
  noTurnEndsInThought,
  errorsAreText,
  callsAreAnswered,
  cacheMarksAreValid,
  historyOnlyGrows,
];

export function brokenRule(request: MessageCreateParams, issued: Issued): string | undefined {
  return RULES.map((rule) => rule(request, issued)).find(Boolean);
}
