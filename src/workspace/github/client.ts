// GitHub's REST API. Nothing is ever asked without a token, and nothing is retried here: the next run asks again.
import type * as z from "zod";
import { formatDuration, MINUTE, SECOND } from "../../tasks/duration.ts";
import { readCache, writeCache } from "../state.ts";
import type { Workspace } from "../workspace.ts";

const PUBLIC_API = "https://api.github.com";
const PATIENCE = 30 * SECOND;
const MOST_PAGES = 10;
const RATE_LIMIT = "github/rate-limit.json";

/** GitHub refused or did not answer. The message names the cause and the next step. */
export class GitHubTrouble extends Error {
  readonly status: number | undefined;

  constructor(message: string, status?: number) {
    super(message);
    this.status = status;
  }
}

export interface Listing<Item> {
  items: Item[];
  /** Of the first page. */
  etag: string | undefined;
}

export interface ListOptions {
  /** With the `etag` of the last listing, one that has not changed is empty, and costs none of the rate limit. */
  etag?: string | undefined;
  pages?: number | undefined;
}

export class GitHub {
  readonly #workspace: Workspace;
  readonly #signal: AbortSignal;
  readonly #api: string;

  constructor(workspace: Workspace, signal: AbortSignal) {
    this.#workspace = workspace;
    this.#signal = signal;
    this.#api = (workspace.settings.github.api_url || workspace.env.GITHUB_API_URL || PUBLIC_API).replace(/\/+$/, "");
  }

  async get<Value>(path: string, schema: z.ZodType<Value>): Promise<Value> {
    return read(await this.open(path), schema);
  }

  async send<Value>(method: "POST" | "PATCH", path: string, body: object, schema: z.ZodType<Value>): Promise<Value> {
    const init = { method, body: JSON.stringify(body) };
    return read(await this.#ask(this.#api + path, { "content-type": "application/json" }, init), schema);
  }

  /** For an answer that is to be streamed. */
  open(path: string): Promise<Response> {
    return this.#ask(this.#api + path);
  }

  /** `page` reads the items of one page. */
  async list<Item>(path: string, page: z.ZodType<Item[]>, options: ListOptions = {}): Promise<Listing<Item>> {
    const { etag, pages = MOST_PAGES } = options;
    const url = `${this.#api}${path}${path.includes("?") ? "&" : "?"}per_page=100`;
    let response = await this.#ask(url, etag ? { "if-none-match": etag } : {});
    if (response.status === 304) return { items: [], etag };

    const listing = { etag: response.headers.get("etag") ?? undefined, items: await read(response, page) };
    for (let number = 2; number <= pages; number++) {
      const next = /<([^>]+)>;\s*rel="next"/.exec(response.headers.get("link") ?? "")?.[1];
      // The token goes to no other host.
      if (!next?.startsWith(`${this.#api}/`)) break;
      response = await this.#ask(next);
      listing.items.push(...(await read(response, page)));
    }
    return listing;
  }

  async #ask(url: string, more: Record<string, string> = {}, init: RequestInit = {}): Promise<Response> {
    const { root, env, clock, settings } = this.#workspace;
    const token = env[settings.github.token_env];
    if (!token) throw new GitHubTrouble(`GitHub cannot be asked until ${settings.github.token_env} holds a token.`);
    const rest = (readCache<number>(root, RATE_LIMIT, this.#api) ?? 0) - clock.now();
    if (rest > 0) throw new GitHubTrouble(`GitHub's rate limit is reached, and lifts in ${formatDuration(rest)}.`);

    const headers = {
      accept: "application/vnd.github+json",
      authorization: `Bearer ${token}`,
      "user-agent": "cascade-operator",
      "x-github-api-version": "2022-11-28",
      ...more,
    };
    const signal = AbortSignal.any([this.#signal, AbortSignal.timeout(PATIENCE)]);
    const response = await fetch(url, { ...init, headers, signal }).catch(() => {
      this.#signal.throwIfAborted();
      throw new GitHubTrouble(`GitHub did not answer at ${this.#api}. It is asked again later.`);
    });
    if (response.ok || response.status === 304) return response;
    throw await this.#troubleOf(response);
  }

  async #troubleOf(response: Response): Promise<GitHubTrouble> {
    const { root, clock, settings } = this.#workspace;
    const { status, headers, url } = response;
    const body = await response.text().catch(() => "");
    const said = [...body.matchAll(/"message":\s*"((?:[^"\\]|\\.){1,300})/g)].map(([, message]) => message).join(": ");

    const isLimited = status === 429 || (status === 403 && (headers.has("retry-after") || /rate limit/i.test(said)));
    if (isLimited) {
      const rest = restAskedBy(headers, clock.now());
      writeCache(root, RATE_LIMIT, clock.now() + rest, this.#api);
      return new GitHubTrouble(`GitHub's rate limit is reached, and lifts in ${formatDuration(rest)}.`);
    }
    const advice = status <= 404 ? ` Check what the token in ${settings.github.token_env} may do.` : "";
    return new GitHubTrouble(
      `GitHub answered ${status} for ${new URL(url).pathname}${said && ` (${said})`}.${advice}`,
      status,
    );
  }
}

/** For a `catch`: what GitHub's trouble was. Any other error goes on. */
export function troubleText(error: unknown): string {
  if (error instanceof GitHubTrouble) return error.message;
  throw error;
}

/** In the order that GitHub's guide to rate limits gives. */
function restAskedBy(headers: Headers, now: number): number {
  const after = Number(headers.get("retry-after"));
  if (after > 0) return after * SECOND;
  const reset = headers.get("x-ratelimit-remaining") === "0" ? Number(headers.get("x-ratelimit-reset")) * SECOND : 0;
  return reset > now ? reset - now : MINUTE;
}

async function read<Value>(response: Response, schema: z.ZodType<Value>): Promise<Value> {
  const parsed = schema.safeParse(await response.json().catch(() => undefined));
  if (parsed.success) return parsed.data;
  throw new GitHubTrouble(`The answer for ${new URL(response.url).pathname} is not GitHub's. Check github.api_url.`);
}
