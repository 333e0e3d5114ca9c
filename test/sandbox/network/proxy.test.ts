import { createHash, randomBytes } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { type AddressInfo, createServer as createTcpServer, type Server } from "node:net";
import { afterEach, expect, test, vi } from "vitest";
import { loopback } from "../../support/loopback.ts";
import { eventually } from "../../support/processes.ts";
import { atCleanUp } from "../../support/scratch.ts";
import { opened } from "../opened.ts";

afterEach(() => vi.unstubAllEnvs());

const WAYS = ["--noproxy ''", "--noproxy '' --proxytunnel", ""];

async function listening(server: Server): Promise<number> {
  await once(server.listen(0, "127.0.0.1"), "listening");
  atCleanUp(() => server.close());
  return (server.address() as AddressInfo).port;
}

test("large bodies arrive whole, both ways and side by side", async () => {
  const input = randomBytes(4_000_000);
  const port = await listening(
    createServer(async (request, response) => response.end(Buffer.concat(await request.toArray()))),
  );
  const { sh } = await opened({ network: [`localhost:${port}`] });
  const echoed = WAYS.map((way) =>
    sh(`curl -s ${way} --data-binary @- http://127.0.0.1:${port} | sha256sum`, { input }),
  );
  const sum = `${createHash("sha256").update(input).digest("hex")}  -\n`;
  expect((await Promise.all(echoed)).map(({ output }) => output)).toEqual([sum, sum, sum]);
});

test.each(WAYS)("a client that hangs up (curl %s) ends the connection outside", async (way) => {
  const closed = vi.fn();
  const url = await loopback((_, response) => response.on("close", closed).write(Buffer.alloc(8_000_000)));
  const { sh } = await opened({ network: [new URL(url).host] });
  expect((await sh(`curl -s ${way} ${url} | head -c 5 | wc -c`)).output).toBe("5\n");
  await eventually(() => closed.mock.calls.length === 1);
});

test("a listed loopback port serves a client that is not HTTP, whose server speaks first", async () => {
  const port = await listening(
    createTcpServer((socket) => socket.once("data", (data) => socket.end(data)).write("hello\n")),
  );
  const { sh } = await opened({ network: [`localhost:${port}`] });
  const client = `exec 3<>/dev/tcp/127.0.0.1/${port}; read -r word <&3; echo "$word back" >&3; cat <&3`;
  expect((await sh(client)).output).toBe("hello back\n");
});

test("a listed host that is down gives a 502 with the cause", async () => {
  const server = createTcpServer();
  const port = await listening(server);
  const { sh } = await opened({ network: ["localhost"] });
  await once(server.close(), "close");
  expect((await sh(`curl -s --noproxy '' http://127.0.0.1:${port}`)).output).toMatch(/could not reach .*ECONNREFUSED/);
  expect((await sh(`curl -sSp --noproxy '' http://127.0.0.1:${port}`)).output).toMatch(/502/);
});

test("a forged Host header does not reach the server", async () => {
  const url = await loopback((request, response) => response.end(request.headers.host));
  const { sh } = await opened({ anyHost: true });
  expect((await sh(`curl -s --noproxy '' -H 'Host: other.test' ${url}`)).output).toBe(new URL(url).host);
});

test("the host's own proxy is used, with a password that the sandbox never sees", async () => {
  const seen: string[] = [];
  const gate = createServer((request, response) => {
    seen.push(`${request.url} ${request.headers["proxy-authorization"]}`);
    response.end("plain ");
  }).on("connect", (request, socket) => {
    seen.push(`${request.url} ${request.headers["proxy-authorization"]}`);
    socket.write("HTTP/1.1 200 OK\r\n\r\n");
    socket.once("data", () => socket.end("HTTP/1.0 200 OK\r\n\r\ntunnelled"));
  });
  const address = `http://me:hush%21@127.0.0.1:${await listening(gate)}`;
  for (const name of ["http_proxy", "https_proxy"]) vi.stubEnv(name, address);
  vi.stubEnv("no_proxy", "other.test");
  const { sh } = await opened({ network: ["*.mirror.test"] });

  const { output } = await sh("curl -s http://a.mirror.test/x; curl -sp http://b.mirror.test:81; env | grep hush");
  expect(output).toBe("plain tunnelled");
  expect(seen).toEqual([
    `http://a.mirror.test:80/x Basic ${btoa("me:hush!")}`,
    `b.mirror.test:81 Basic ${btoa("me:hush!")}`,
  ]);
});
