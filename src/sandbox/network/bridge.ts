import { createServer, type ServerHttp2Stream } from "node:http2";
import { Duplex } from "node:stream";
import { text } from "node:stream/consumers";
import type { Enclosure } from "../enclosure.ts";
import { quote } from "../shell.ts";

/** A loopback port inside the sandbox whose connections are served by Cascade. */
export interface Door {
  /** 0 for any free port. */
  port: number;
  serve(connection: Duplex): void;
}

export interface Bridge {
  /** The port of each door, or 0 where it could not be had. */
  ports: number[];
  readonly alive: boolean;
}

// Each connection is one HTTP/2 stream over this program's standard input and output, which brings flow control for
// free, and works where no socket can be shared, as with a container in a virtual machine. The title keeps it clear
// of `pkill node`.
const INSIDE = `
const wanted = JSON.parse(process.argv[1]);
process.title = "cascade-bridge";
const stdio = require("stream").Duplex.from({ readable: process.stdin, writable: process.stdout });
const session = require("http2").connect("http://cascade", { createConnection: () => stdio, maxSessionMemory: 1000 });
session.on("close", () => process.exit());
const open = (path) => session.request({ ":method": "POST", ":path": path });
const listen = (port, door) => new Promise((resolve) => {
  const server = require("net").createServer({ allowHalfOpen: true, noDelay: true }, (socket) => {
    const stream = open("/" + door);
    socket.pipe(stream).pipe(socket);
    socket.on("error", () => stream.destroy());
    stream.on("error", () => socket.destroy()).on("close", () => socket.destroySoon());
  });
  server.on("error", () => resolve(0)).listen(port, "127.0.0.1", () => resolve(server.address().port));
});
Promise.all(wanted.map(listen)).then((ports) => open("/ports").end(ports.join(" ")));
`;

/** Gives nothing if no Node runs inside. */
export async function openBridge(enclosure: Enclosure, doors: readonly Door[]): Promise<Bridge | undefined> {
  const wanted = JSON.stringify(doors.map(({ port }) => port));
  const job = await enclosure.launch(`${enclosure.node} -e ${quote(INSIDE)} ${quote(wanted)} 2>/dev/null`);
  const wire = Duplex.from({ readable: job.output, writable: job.input }).on("error", () => {});
  const server = createServer({ maxSessionMemory: 1000 });

  const ports = await new Promise<string | undefined>((resolve) => {
    server.on("stream", (stream: ServerHttp2Stream, headers) => {
      stream.on("error", () => {});
      if (stream.destroyed) return;
      stream.respond();
      if (headers[":path"] === "/ports") text(stream).then(resolve, () => resolve(undefined));
      else doors[Number(headers[":path"]?.slice(1))]?.serve(stream);
    });
    server.on("session", (session) => job.output.once("close", () => session.destroy()));
    job.output.once("close", () => resolve(undefined));
    if (job.output.closed) resolve(undefined);
    server.emit("connection", wire);
  });
  if (ports === undefined) return undefined;
  return {
    ports: ports.split(" ").map(Number),
    get alive(): boolean {
      return !wire.destroyed && !job.output.destroyed;
    },
  };
}
