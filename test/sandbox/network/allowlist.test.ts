import { expect, test } from "vitest";
import { allows, entryFor, parseEntry, parseTarget, type Target } from "../../../src/sandbox/network/allowlist.ts";

const target = (text: string): Target => parseTarget(text, 443) ?? expect.unreachable(text);
const listing = (text: string) => ({ entries: [parseEntry(text) ?? expect.unreachable(text)], anyHost: false });

test.each([
  ["example.test", "EXAMPLE.test.:8080", true],
  ["example.test", "sub.example.test", false],
  ["example.test:443", "example.test", true],
  ["example.test:443", "example.test:22", false],
  ["*.example.test", "a.b.example.test", true],
  ["*.example.test", "example.test", false],
  ["*.example.test", "badexample.test", false],
  ["bücher.test", "xn--bcher-kva.test", true],
  ["localhost:5432", "127.0.0.1:5432", true],
  ["localhost:5432", "[::1]:5432", true],
  ["localhost:5432", "127.0.0.1:5433", false],
])("%s lets %s through: %s", (entry, asked, allowed) => {
  expect(allows(listing(entry), target(asked))).toBe(allowed);
});

test.each([
  "",
  "*",
  "a*.test",
  "http://a.test",
  "a.test/path",
  "user@a.test",
  "a.test:0",
  "a.test:70000",
  "*.10.0.0.1",
])("%j is no entry", (text) => expect(parseEntry(text)).toBeUndefined());

test.each([
  ["example.test", true],
  ["10.0.0.1", true],
  ["169.254.1.1", false],
  ["0xa9fe0101", false],
  ["[::ffff:169.254.1.1]", false],
  ["[fe80::1]", false],
])("with every host let through, %s is: %s", (asked, allowed) => {
  expect(allows({ entries: [], anyHost: true }, target(asked))).toBe(allowed);
});

test.each([
  ["a.test:443", "a.test"],
  ["a.test:8443", "a.test:8443"],
  ["[::1]:80", "[::1]:80"],
])("%s is reported as %s, which lets it through", (asked, entry) => {
  expect(entryFor(target(asked))).toBe(entry);
  expect(allows(listing(entry), target(asked))).toBe(true);
});
