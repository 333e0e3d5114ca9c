import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { atCleanUp } from "./scratch.ts";

type Handler = (request: IncomingMessage & { body: string }, response: ServerResponse) => unknown;

/** Serves HTTP on a free loopback port until clean-up, and returns the address. */
export async function loopback(handle: Handler): Promise<string> {
  const server = createServer({ noDelay: true }, (request, response) => {
    text(request).then(
      (body) => handle(Object.assign(request, { body }), response),
      // Tests kill clients at any instant, half-way through a request included.
      () => response.destroy(),
    );
  });
  await new Promise<void>((listening) => server.listen(0, "127.0.0.1", listening));
  atCleanUp(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}
