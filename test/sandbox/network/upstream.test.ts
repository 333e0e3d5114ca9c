import { expect, test } from "vitest";
import { upstreamFor } from "../../../src/sandbox/network/upstream.ts";

test.each([
  ["a.example.test", "", true],
  ["a.example.test", "*", false],
  ["a.example.test", "other.test, example.test", false],
  ["a.example.test", ".example.test", false],
  ["a.example.test", "ample.test", true],
  ["a.example.test", "example.test:8080", true],
  ["10.1.2.3", "10.0.0.0/8", false],
  ["11.1.2.3", "10.0.0.0/8,10.0.0.0/99", true],
  ["localhost", "", false],
])("%s with no_proxy=%j goes through the host's proxy: %s", (host, no_proxy, proxied) => {
  const upstream = upstreamFor({ host, port: 443 }, "https", { HTTPS_PROXY: "gate.test:3128", no_proxy });
  expect(upstream?.host).toBe(proxied ? "gate.test:3128" : undefined);
});

test("a SOCKS proxy is refused without giving its password away", () => {
  expect(() => upstreamFor({ host: "a.test", port: 80 }, "http", { all_proxy: "socks5://me:hush@gate.test" })).toThrow(
    /^this machine's own proxy is not an HTTP proxy\. Set http_proxy to an http:\/\/ address$/,
  );
});
