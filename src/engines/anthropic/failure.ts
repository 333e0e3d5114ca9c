import { APIError } from "@anthropic-ai/sdk/core/error";
import { SECOND } from "../../tasks/duration.ts";
import { messageOf } from "../../workspace/errors.ts";
import type { ModelResult } from "../model.ts";

export interface Attempt {
  result: ModelResult;
  /** Whether asking again, soon, might go better. */
  mayPass: boolean;
}

interface Rule {
  statuses: readonly number[];
  /** The service tells some causes apart only by their wording. */
  saying?: RegExp;
  means: "too-long" | "quota" | "auth" | "service";
  mayPass?: true;
  advice?: string;
}

const TOP_UP = "Add credit or raise the account's limit.";

/** The first that fits. */
const RULES: readonly Rule[] = [
  { statuses: [400], saying: /prompt is too long|context (size|length|limit|window)/i, means: "too-long" },
  { statuses: [413], means: "too-long" },
  { statuses: [400, 429], saying: /credit balance|(usage|spend) limit/i, means: "quota", advice: TOP_UP },
  { statuses: [402], means: "quota", advice: TOP_UP },
  { statuses: [429], means: "quota", mayPass: true },
  { statuses: [401, 403], means: "auth", advice: "Check the key in the variable that model.api_key_env names." },
  // No task is to blame for a wrong name or address, so none should lose an attempt to it.
  { statuses: [404, 405], means: "service", advice: "Check model.name and model.base_url." },
  { statuses: [408, 409], means: "service", mayPass: true },
];
const OUTAGE: Rule = { statuses: [], means: "service", mayPass: true };

/** An error in mid-stream has a type, and no status. */
const STATUS_OF_TYPE: Record<string, number> = {
  invalid_request_error: 400,
  authentication_error: 401,
  billing_error: 402,
  permission_error: 403,
  rate_limit_error: 429,
  overloaded_error: 529,
};

const LONGEST_QUOTE = 300;

export function failureOf(error: unknown, server: { baseUrl: string; apiKey: string | undefined }): Attempt {
  // Some gateways repeat the key in their complaint, and so does `fetch` when the key is no valid header.
  const quote = (text: string): string =>
    (server.apiKey ? text.replaceAll(server.apiKey, "[key]") : text)
      .replace(/\s+/g, " ")
      .slice(0, LONGEST_QUOTE)
      .replace(/[. ]*$/, ".");

  if (!(error instanceof APIError) || !(error.status || error.error)) {
    const message = `No answer from ${server.baseUrl}: ${quote(rootCause(error))} Check the network and model.base_url.`;
    return { result: { kind: "trouble", reason: "service", message }, mayPass: true };
  }

  const status: number = error.status ?? STATUS_OF_TYPE[error.type ?? ""] ?? 500;
  const said = error.apiMessage ?? error.message.replace(/^\d{3} /, "");
  const answer = `${server.baseUrl} answered ${status}: ${quote(said)}`;
  const rule = ruleFor(status, said);
  if (!rule) return { result: { kind: "rejected", message: answer }, mayPass: false };
  if (rule.means === "too-long") return { result: { kind: "too-long" }, mayPass: false };

  const message = rule.advice ? `${answer} ${rule.advice}` : answer;
  const retryAfter = retryAfterIn(error.headers);
  return {
    result: { kind: "trouble", reason: rule.means, message, ...(retryAfter > 0 && { retryAfter }) },
    mayPass: rule.mayPass === true && error.headers?.get("x-should-retry") !== "false",
  };
}

function ruleFor(status: number, said: string): Rule | undefined {
  const rule = RULES.find(({ statuses, saying }) => statuses.includes(status) && (saying?.test(said) ?? true));
  return rule ?? (status >= 500 ? OUTAGE : undefined);
}

/** Milliseconds, from a number of seconds or a date. Not positive when the header is missing or unreadable. */
function retryAfterIn(headers: Headers | undefined): number {
  const value = headers?.get("retry-after") ?? "";
  return /^[\d.]+$/.test(value) ? Number(value) * SECOND : Date.parse(value) - Date.now();
}

/** `fetch` wraps "connection refused" in layers that say nothing. */
function rootCause(error: unknown): string {
  const inner = error instanceof AggregateError ? error.errors[0] : error instanceof Error && error.cause;
  return inner ? rootCause(inner) : messageOf(error);
}
