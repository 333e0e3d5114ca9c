import { randomUUID } from "node:crypto";
import type { IncomingHttpHeaders, ServerResponse } from "node:http";
import type { MessageCreateParams } from "@anthropic-ai/sdk/resources/messages";
import { loopback } from "../loopback.ts";
import { atCleanUp } from "../scratch.ts";
import { blocksOf, brokenRule, type Issued } from "./rules.ts";
import { type Answer, streamAnswer } from "./stream.ts";
import { type HttpError, httpError, type Reply, reply, type Turn } from "./turns.ts";

export interface Received {
  /** Counted from 0. */
  index: number;
  headers: IncomingHttpHeaders;
  body: MessageCreateParams;
  /** The system prompt and all the messages, as plain text. */
  prompt: string;
  /** What came after the model's last reply, as plain text: tool results, mostly. */
  latest: string;
}

/** A function is called when its request arrives, so it can also act at that moment, or hold the answer back. */
export type Step = Turn | ((request: Received) => Turn | Promise<Turn>);

export interface ScriptedModel {
  url: string;
  requests: Received[];
  /** The rules that requests broke. Any still here at clean-up fail the test file. */
  violations: string[];
}

/** A Messages server that answers each request with the next step. The last step repeats. */
export async function scriptedModel(...script: [Step, ...Step[]]): Promise<ScriptedModel> {
  const requests: Received[] = [];
  const violations: string[] = [];
  const issued: Issued = new Map();

  const url = await loopback(async ({ url, headers, body: json }, response) => {
    if (url?.split("?")[0] !== "/v1/messages") return sendError(response, httpError(404, `No route for ${url}`));
    const body: MessageCreateParams = JSON.parse(json);
    const request = { index: requests.length, headers, body, ...textsOf(body) };
    requests.push(request);

    const violation = brokenRule(body, issued);
    if (violation) {
      violations.push(violation);
      return sendError(response, httpError(400, violation));
    }
    const step = script[Math.min(request.index, script.length - 1)] as Step;
    const turn = typeof step === "function" ? await step(request) : step;
    if (turn.type === "silence") return;
    if (turn.type === "error") return sendError(response, turn);

    const scripted = turn.type === "reply" ? turn : reply([turn]);
    const answer = answerTo(body, scripted);
    for (const block of answer.content) {
      if (block.type === "tool_use" && block.id) issued.set(block.id, { request: body, content: answer.content });
    }
    if (body.stream) streamAnswer(response, answer, scripted.cut);
    else response.writeHead(200, JSON_TYPE).end(JSON.stringify(answer));
  });

  atCleanUp(() => {
    if (violations.length > 0) throw new Error(`The real service would have refused a request: ${violations[0]}`);
  });
  return { url, requests, violations };
}

const JSON_TYPE = { "content-type": "application/json" };

function sendError(response: ServerResponse, { status, error, headers }: HttpError): void {
  response.writeHead(status, { ...JSON_TYPE, ...headers }).end(JSON.stringify({ type: "error", error }));
}

/** Unless the script says otherwise, a request costs one token for every four characters, and its answer ten. */
function answerTo(request: MessageCreateParams, { content, stopReason, stopDetails, usage }: Reply): Answer {
  const callsTool = content.some((block) => block.type === "tool_use");
  return {
    id: `msg_${randomUUID()}`,
    type: "message",
    role: "assistant",
    model: request.model,
    content: content.map((block) => (block.type === "tool_use" ? { id: `toolu_${randomUUID()}`, ...block } : block)),
    stop_reason: stopReason ?? (callsTool ? "tool_use" : "end_turn"),
    stop_details: stopDetails ?? null,
    usage: {
      input_tokens: Math.round(JSON.stringify(request).length / 4),
      output_tokens: 10,
      cache_creation_input_tokens: null,
      cache_read_input_tokens: null,
      ...usage,
    },
  };
}

function textsOf({ system = [], messages }: MessageCreateParams): Pick<Received, "prompt" | "latest"> {
  const unseen = messages.slice(messages.findLastIndex(({ role }) => role === "assistant") + 1);
  return { prompt: plainText([{ content: system }, ...messages]), latest: plainText(unseen) };
}

function plainText(messages: Parameters<typeof blocksOf>[0][]): string {
  const texts = messages.flatMap(blocksOf).map((block) => {
    if (block.type === "text") return block.text;
    if (block.type === "tool_result") return plainText([block as (typeof messages)[0]]);
    return JSON.stringify(block);
  });
  return texts.join("\n");
}
