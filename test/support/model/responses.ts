// A scripted server for OpenAI's Responses API. It takes the same scripts as the Messages server.
import { randomUUID } from "node:crypto";
import type { IncomingHttpHeaders } from "node:http";
import { loopback } from "../loopback.ts";
import { type Block, type HttpError, type Reply, reply } from "./turns.ts";

export interface ResponsesRequest {
  url: string;
  headers: IncomingHttpHeaders;
  body: { model: string; stream?: boolean; input: Record<string, unknown>[] };
  /** The whole request, as text. */
  prompt: string;
}

type Turn = Block | Reply | HttpError | { type: "silence" };
export type ResponsesStep = Turn | ((request: ResponsesRequest) => Turn | Promise<Turn>);

/** A call whose `input` is a string is a custom tool's, as Codex's `exec` is. The last step repeats. */
export async function scriptedResponses(
  ...script: [ResponsesStep, ...ResponsesStep[]]
): Promise<{ url: string; requests: ResponsesRequest[] }> {
  const requests: ResponsesRequest[] = [];
  const address = await loopback(async ({ url = "", headers, body }, response) => {
    if (url !== "/v1/responses") return response.writeHead(404).end();
    const request = { url, headers, body: JSON.parse(body), prompt: body };
    const step = script[Math.min(requests.push(request), script.length) - 1] as ResponsesStep;
    const turn = typeof step === "function" ? await step(request) : step;
    if (turn.type === "silence") return;
    if (turn.type === "error") return response.writeHead(turn.status, turn.headers).end(JSON.stringify(turn));

    const events = eventsOf(turn.type === "reply" ? turn : reply([turn]), body);
    response.writeHead(200, { "content-type": "text/event-stream" });
    response.end(events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join(""));
  });
  return { url: `${address}/v1`, requests };
}

function eventsOf({ content, usage, cut }: Reply, request: string): ({ type: string } & Record<string, unknown>)[] {
  const id = `resp_${randomUUID()}`;
  const { input_tokens = Math.round(request.length / 4), output_tokens = 10, cache_read_input_tokens } = usage ?? {};
  const cached_tokens = cache_read_input_tokens ?? 0;
  const counted = {
    input_tokens: input_tokens + cached_tokens,
    input_tokens_details: { cached_tokens },
    output_tokens,
    total_tokens: input_tokens + cached_tokens + output_tokens,
  };
  return [
    { type: "response.created", response: { id } },
    ...content.map((block) => ({ type: "response.output_item.done", item: itemOf(block) })),
    typeof cut === "object"
      ? { type: "response.failed", response: { id, status: "failed", error: { code: cut.type, message: cut.message } } }
      : { type: "response.completed", response: { id, status: "completed", usage: counted } },
  ];
}

function itemOf(block: Block): object {
  if (block.type === "text")
    return { type: "message", role: "assistant", content: [{ type: "output_text", text: block.text }] };
  if (block.type !== "tool_use") return { type: "reasoning", summary: [], encrypted_content: "sealed" };
  const { id: call_id = `call_${randomUUID()}`, name, input } = block;
  return typeof input === "string"
    ? { type: "custom_tool_call", call_id, name, input }
    : { type: "function_call", call_id, name, arguments: JSON.stringify(input) };
}
