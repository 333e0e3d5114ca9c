import { lookup } from "node:dns";
import { once } from "node:events";
import { type ClientRequest, type OutgoingHttpHeaders, request as plainRequest } from "node:http";
import { request as secureRequest } from "node:https";
import { connect, type LookupFunction, type Socket } from "node:net";
import type { Duplex } from "node:stream";
import { authority, isLinkLocal, type Target } from "./allowlist.ts";
import { upstreamFor } from "./upstream.ts";

export interface Outgoing {
  method: string | undefined;
  path: string;
  headers: OutgoingHttpHeaders;
}

/** A name that is let through must not lead to a cloud's metadata service. */
const guardedLookup: LookupFunction = (name, options, done) => {
  lookup(name, options, (error, found, family) => {
    const addresses = typeof found === "string" ? [found] : (found ?? []).map(({ address }) => address);
    done(addresses.some(isLinkLocal) ? new Error(`${name} leads to a link-local address`) : error, found, family);
  });
};

/** A plain HTTP request to the target, through the host's own proxy if it has one. */
export function send(target: Target, outgoing: Outgoing): ClientRequest {
  const upstream = upstreamFor(target, "http", process.env);
  if (upstream) return through(upstream, { ...outgoing, path: `http://${authority(target)}${outgoing.path}` });
  return plainRequest({ ...target, ...outgoing, agent: false, lookup: guardedLookup });
}

/** A connection to the target, through the host's own proxy if it has one. */
export async function dial(target: Target): Promise<Socket> {
  const upstream = upstreamFor(target, "https", process.env);
  if (!upstream) {
    const socket = connect({ ...target, allowHalfOpen: true, noDelay: true, lookup: guardedLookup });
    await once(socket, "connect");
    return socket;
  }
  const path = authority(target);
  const [answer, socket, head] = await once(
    through(upstream, { method: "CONNECT", path, headers: { host: path } }).end(),
    "connect",
  );
  if (answer.statusCode !== 200) {
    socket.destroy();
    throw new Error(`this machine's own proxy answered ${answer.statusCode}`);
  }
  socket.unshift(head);
  return socket;
}

function through(upstream: URL, outgoing: Outgoing): ClientRequest {
  const headers = { ...outgoing.headers };
  if (upstream.username) {
    const login = decodeURIComponent(`${upstream.username}:${upstream.password}`);
    headers["proxy-authorization"] = `Basic ${Buffer.from(login).toString("base64")}`;
  }
  // The Host header names the target, so the name to check the proxy's certificate against is given apart.
  const options = { ...outgoing, headers, agent: false, servername: upstream.hostname };
  return (upstream.protocol === "https:" ? secureRequest : plainRequest)(upstream.origin, options);
}

/** Joins two connections until either is gone. */
export function splice(inside: Duplex, outside: Socket): void {
  inside.pipe(outside).pipe(inside);
  outside.on("error", () => inside.destroy());
  // After a clean end, what is still buffered must get through.
  inside.on("close", () => outside.destroySoon());
  if (inside.destroyed) outside.destroy();
}
