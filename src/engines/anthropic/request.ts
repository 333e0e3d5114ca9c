import type { Block, Message } from "../../session/message.ts";
import type { ModelRequest } from "../model.ts";

/**
 * The body of a streamed request, with three cache marks. One ends the tools and the system prompt, which sessions
 * share. One ends this prompt. One ends the last prompt, since the service looks only twenty blocks back from a mark.
 */
export function bodyOf(model: string, { system, tools, messages, maxTokens, longCache }: ModelRequest): object {
  const mark = (block: Block): Block => ({
    ...block,
    cache_control: { type: "ephemeral", ...(longCache && { ttl: "1h" }) },
  });
  const markEnd = ({ role, content }: Message): Message => ({
    role,
    content: [...content.slice(0, -1), ...content.slice(-1).map(mark)],
  });

  const lastReply = messages.findLastIndex(({ role }) => role === "assistant");
  const endsAPrompt = (at: number): boolean => at === messages.length - 1 || at === lastReply - 1;
  return {
    model,
    max_tokens: maxTokens,
    stream: true,
    ...(tools.length > 0 && { tools }),
    ...(system && { system: [mark({ type: "text", text: system })] }),
    messages: messages.map((message, at) => (message.role === "user" && endsAPrompt(at) ? markEnd(message) : message)),
  };
}
