import type { Ending, EventOf, Logged } from "./events.ts";
import type { Block, Message } from "./message.ts";

const CHARACTERS_PER_TOKEN = 4;
/** About what a screenshot of 1280 by 720 takes. */
const IMAGE_TOKENS = 1200;

export interface Call {
  id: string;
  name: string;
  input: unknown;
  /** It began, and a kill kept its result from the log. */
  interrupted: boolean;
}

/** The model's present conversation, as the log has it. */
export interface Conversation {
  opening: EventOf<"context.started">;
  /** All that its thread has logged since the opening. */
  events: Logged[];
  messages: Message[];
  /** The model's last reply, unless someone has spoken to it since. */
  reply: EventOf<"request.completed"> | undefined;
  unanswered: Call[];
  /** Set when a call ended the turn, until the model is sent back to work. */
  ending: Ending | undefined;
  /** About how large the next prompt will be. */
  tokens: number;
}

/** The main agent's, or that of the sub-agent on `thread`. */
export function conversationOf(log: readonly Logged[], thread?: number): Conversation | undefined {
  const events = log.filter((event) => event.thread === thread);
  const start = events.findLastIndex(({ type }) => type === "context.started");
  const opening = events[start];
  if (opening?.type !== "context.started") return undefined;

  const conversation: Conversation = {
    opening,
    events: events.slice(start + 1),
    messages: [],
    reply: undefined,
    unanswered: [],
    ending: undefined,
    tokens: 0,
  };
  tell(conversation, { type: "text", text: opening.text });
  for (const event of conversation.events) apply(conversation, event);
  return conversation;
}

/** None when another engine began it, since no engine can go on with another's. */
export function ownConversation(log: readonly Logged[], thread?: number): Conversation | undefined {
  const conversation = conversationOf(log, thread);
  return conversation?.events.some(({ type }) => type === "engine.changed") ? undefined : conversation;
}

/** Every conversation of a session, each as it stood at its end. */
export function conversationsOf(log: readonly Logged[]): Conversation[] {
  return log.flatMap(({ type, thread }, start) => {
    if (type !== "context.started") return [];
    const next = log.findIndex((event, at) => at > start && event.type === type && event.thread === thread);
    return conversationOf(log.slice(start, next === -1 ? undefined : next), thread) ?? [];
  });
}

export function textOf(content: readonly Block[]): string {
  return content.flatMap(({ type, text }) => (type === "text" ? [String(text)] : [])).join("\n");
}

function apply(conversation: Conversation, event: Logged): void {
  switch (event.type) {
    case "request.completed":
      hear(conversation, event);
      break;
    case "tool.started":
      for (const call of conversation.unanswered) call.interrupted ||= call.id === event.id;
      break;
    case "tool.completed":
      conversation.unanswered = conversation.unanswered.filter(({ id }) => id !== event.id);
      conversation.ending ??= event.ending;
      tell(conversation, {
        type: "tool_result",
        tool_use_id: event.id,
        content: event.image ? [{ type: "text", text: event.output }, imageBlock(event.image)] : event.output,
        ...(event.isError && { is_error: true }),
      });
      break;
    case "message":
    case "finish.refused":
      conversation.reply = undefined;
      conversation.ending = undefined;
      tell(conversation, { type: "text", text: event.text });
      break;
  }
}

function hear(conversation: Conversation, reply: EventOf<"request.completed">): void {
  const { input, output, cacheRead, cacheWrite } = reply.usage;
  // The service refuses to be sent back an empty text, or thinking that was cut before its signature.
  const content = reply.content.filter(
    ({ type, text, signature }) =>
      !(type === "text" && !String(text).trim()) && !(type === "thinking" && reply.stop === "max_tokens" && !signature),
  );
  // Nor does it take a turn that is empty, or that ends in thinking.
  const isMute = content.every(({ type }) => type.endsWith("thinking"));
  conversation.messages.push({
    role: "assistant",
    content: isMute ? [...content, { type: "text", text: "(no reply)" }] : content,
  });
  conversation.reply = reply;
  conversation.tokens = input + cacheRead + cacheWrite + output;
  conversation.unanswered = content
    .filter(({ type }) => type === "tool_use")
    .map((block) => ({ id: String(block.id), name: String(block.name), input: block.input, interrupted: false }));
}

function tell(conversation: Conversation, block: Block): void {
  const last = conversation.messages.at(-1);
  if (last?.role === "user") last.content.push(block);
  else conversation.messages.push({ role: "user", content: [block] });
  conversation.tokens += tokensIn(block);
}

function imageBlock(data: string): Block {
  return { type: "image", source: { type: "base64", media_type: "image/jpeg", data } };
}

function tokensIn({ type, text, content }: Block): number {
  if (type === "image") return IMAGE_TOKENS;
  if (Array.isArray(content)) return content.reduce((sum, block) => sum + tokensIn(block), 0);
  return String(text ?? content).length / CHARACTERS_PER_TOKEN;
}
