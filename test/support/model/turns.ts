// What a scripted model can do when its turn comes.
import type { RefusalStopDetails, Usage } from "@anthropic-ai/sdk/resources/messages";

export type Block =
  | { type: "text"; text: string }
  | { type: "thinking"; thinking: string; signature: string }
  | { type: "redacted_thinking"; data: string }
  /** An `input` that is a string is streamed as it stands, so it can be broken JSON. */
  | { type: "tool_use"; id?: string; name: string; input: unknown };

export interface Reply {
  type: "reply";
  content: Block[];
  stopReason?: string;
  stopDetails?: RefusalStopDetails;
  usage?: Partial<Usage>;
  /** Ends the stream badly, after the content: a lost connection, an early end, silence, or an error event. */
  cut?: "drop" | "end" | "stall" | { type: string; message: string };
}

export interface HttpError {
  type: "error";
  status: number;
  error: { type: string; message: string; details?: { error_code: string } };
  headers: Record<string, string>;
}

export type Turn = Block | Reply | HttpError | { type: "silence" };

export const useTool = (name: string, input: unknown = {}): Block => ({ type: "tool_use", name, input });
export const bash = (command: string): Block => useTool("bash", { command });
export const finish = (summary = "Finished.", more = {}): Block => useTool("finish", { summary, ...more });
export const say = (text: string): Block => ({ type: "text", text });
export const think = (thinking: string): Block => ({ type: "thinking", thinking, signature: btoa(thinking) });

/** Several blocks in one reply, or a reply with its own stop reason, usage or bad ending. */
export function reply(content: Block[], more: Omit<Reply, "type" | "content"> = {}): Reply {
  return { type: "reply", content, ...more };
}

/** Takes the request and never answers. */
export const SILENCE: Turn = { type: "silence" };

const ERROR_TYPES: Record<number, string> = {
  400: "invalid_request_error",
  401: "authentication_error",
  402: "billing_error",
  403: "permission_error",
  404: "not_found_error",
  413: "request_too_large",
  429: "rate_limit_error",
  529: "overloaded_error",
};

export function httpError(status: number, message = "Scripted failure", headers = {}): HttpError {
  return { type: "error", status, error: { type: ERROR_TYPES[status] ?? "api_error", message }, headers };
}
