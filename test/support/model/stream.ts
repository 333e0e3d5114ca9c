import type { ServerResponse } from "node:http";
import type { Message } from "@anthropic-ai/sdk/resources/messages";
import type { Block, Reply } from "./turns.ts";

type Event = { type: string } & Record<string, unknown>;

export type Answer = Pick<Message, "id" | "type" | "role" | "model" | "stop_details"> & {
  content: Block[];
  stop_reason: string;
  usage: NonNullable<Reply["usage"]>;
};

/** Two pieces, so that a client which keeps only one delta is found out. */
function halves(text: string): string[] {
  const middle = Math.floor(text.length / 2);
  return [text.slice(0, middle), text.slice(middle)];
}

function openingAndDeltas(block: Block): [Block, Event[]] {
  switch (block.type) {
    case "text":
      return [{ ...block, text: "" }, halves(block.text).map((text) => ({ type: "text_delta", text }))];
    case "thinking": {
      const deltas = halves(block.thinking).map((thinking) => ({ type: "thinking_delta", thinking }));
      const signature = { type: "signature_delta", signature: block.signature };
      return [{ ...block, thinking: "", signature: "" }, [...deltas, signature]];
    }
    case "tool_use": {
      const json = typeof block.input === "string" ? block.input : JSON.stringify(block.input);
      return [
        { ...block, input: {} },
        halves(json).map((partial_json) => ({ type: "input_json_delta", partial_json })),
      ];
    }
    case "redacted_thinking":
      return [block, []];
  }
}

function* eventsOf(answer: Answer, cut: Reply["cut"]): Generator<Event> {
  const { content, stop_reason, stop_details, usage } = answer;
  const message = {
    ...answer,
    content: [],
    stop_reason: null,
    stop_details: null,
    usage: { ...usage, output_tokens: 1 },
  };
  yield { type: "message_start", message };
  yield { type: "ping" };
  for (const [index, block] of content.entries()) {
    const [opening, deltas] = openingAndDeltas(block);
    yield { type: "content_block_start", index, content_block: opening };
    for (const delta of deltas) yield { type: "content_block_delta", index, delta };
    yield { type: "content_block_stop", index };
  }
  if (typeof cut === "object") yield { type: "error", error: cut };
  if (cut) return;
  yield { type: "message_delta", delta: { stop_reason, stop_details }, usage: { output_tokens: usage.output_tokens } };
  yield { type: "message_stop" };
}

export function streamAnswer(response: ServerResponse, answer: Answer, cut: Reply["cut"]): void {
  const frames = [...eventsOf(answer, cut)].map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`);
  response.writeHead(200, { "content-type": "text/event-stream" });
  if (cut === "drop") response.write(frames.join(""), () => response.destroy());
  else if (cut === "stall") response.write(frames.join(""));
  else response.end(frames.join(""));
}
