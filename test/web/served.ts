import { once } from "node:events";
import { type IncomingHttpHeaders, type IncomingMessage, request } from "node:http";
import { text } from "node:stream/consumers";
import { eventually, type Invocation, type Running, type Workspace } from "../support/index.ts";

interface Sending {
  body?: unknown;
  /** In place of the token. */
  headers?: Record<string, string>;
}

export interface Served {
  url: string;
  port: string;
  token: string;
  bearer: Record<string, string>;
  process: Running;
  /** `line` is as `GET /api/status`. Its path goes out as it is written, which `fetch` would not allow. */
  open(line: string, sending?: Sending): Promise<IncomingMessage>;
  send(line: string, sending?: Sending): Promise<{ status?: number; headers: IncomingHttpHeaders; text: string }>;
  /** The reply's JSON. Throws unless its status is 200. */
  json(line: string, body?: unknown): Promise<ReturnType<typeof JSON.parse>>;
}

export async function serve(
  project: Workspace,
  { command = "ui", port = "0", ...invocation }: Invocation & { command?: "ui" | "daemon"; port?: string } = {},
): Promise<Served> {
  const process = project.start([command, "--port", port, "--json"], invocation);
  await eventually(() => process.printed.stdout.includes("\n") || process.child.exitCode !== null);
  if (!process.printed.stdout) throw new Error(process.printed.stderr);
  const url = new URL(JSON.parse(process.printed.stdout.split("\n")[0]).url);
  const token = project.read(".cascade/token").trim();
  const bearer = { authorization: `Bearer ${token}` };

  const open: Served["open"] = async (line, { body, headers = bearer } = {}) => {
    const [method, path] = line.split(" ");
    const sent = request({ host: url.hostname, port: url.port, method, path, headers, agent: false });
    const [response] = await once(sent.end(typeof body === "string" ? body : JSON.stringify(body)), "response");
    return response;
  };
  const send: Served["send"] = async (line, sending) => {
    const response = await open(line, sending);
    return { status: response.statusCode, headers: response.headers, text: await text(response) };
  };
  const json: Served["json"] = async (line, body) => {
    const reply = await send(line, { body });
    if (reply.status !== 200) throw new Error(`${line} gave ${reply.status}: ${reply.text}`);
    return JSON.parse(reply.text);
  };
  return { url: url.origin, port: url.port, token, bearer, process, open, send, json };
}
