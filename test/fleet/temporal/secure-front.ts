// The dev server has neither TLS nor keys, so this stands before it and demands both, as a real deployment's front does.
import { readFileSync } from "node:fs";
import { connect, createSecureServer, type Http2Session } from "node:http2";
import type { AddressInfo } from "node:net";
import { certificateFor } from "../../support/certificate.ts";
import { atCleanUp } from "../../support/index.ts";

const ignore = (): void => undefined;

/** One self-signed certificate is the authority's, the server's and the client's. `cert` and `key` are paths. */
export async function secureFront(behind: string, apiKey: string) {
  const { cert, key } = certificateFor("localhost");
  const pem = { cert: readFileSync(cert), key: readFileSync(key), ca: readFileSync(cert) };
  const server = createSecureServer({ ...pem, requestCert: true, rejectUnauthorized: true });
  const upstream = connect(`http://${behind}`).on("error", ignore);
  const sessions: Http2Session[] = [upstream];
  server.on("session", (session) => sessions.push(session));
  server.on("stream", (stream, headers) => {
    stream.on("error", ignore);
    if (headers.authorization !== `Bearer ${apiKey}`) {
      const refusal = { "content-type": "application/grpc", "grpc-status": "16", "grpc-message": "bad key" };
      return stream.resume().respond(refusal, { endStream: true });
    }
    const { authorization: _, ...rest } = headers;
    const onward = upstream.request({ ...rest, ":scheme": "http" }).on("error", () => stream.destroy());
    let trailers = {};
    stream.on("close", () => onward.destroy()).pipe(onward);
    onward.on("trailers", (given) => {
      trailers = given;
    });
    onward.on("response", (response) => {
      if (stream.destroyed) return;
      if ("grpc-status" in response) return stream.respond(response, { endStream: true });
      stream.respond(response, { waitForTrailers: true });
      onward.pipe(stream.on("wantTrailers", () => stream.sendTrailers(trailers)));
    });
  });

  await new Promise<void>((listening) => server.listen(0, "127.0.0.1", listening));
  atCleanUp(() => {
    for (const session of sessions) session.destroy();
    server.close();
  });
  return { address: `localhost:${(server.address() as AddressInfo).port}`, cert, key };
}
