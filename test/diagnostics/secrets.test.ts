import { createHash, generateKeyPairSync } from "node:crypto";
import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { findSecrets, redact } from "../../src/diagnostics/secrets.ts";

// Every secret here is put together as the test runs, so that the repository holds none.
function random(length: number): string {
  const blocks = [1, 2, 3].map((n) => createHash("sha512").update(`${n}`).digest("base64"));
  return blocks.join("").replace(/\W/g, "").slice(0, length);
}

const url = (credentials: string, host: string): string => `postgres://${credentials}@${host}/shop`;
const PEM = `${generateKeyPairSync("rsa", { modulusLength: 1024 }).privateKey.export({ type: "pkcs1", format: "pem" })}`;

describe.each([
  ["Anthropic key", `sk-ant-api03-${random(90)}`],
  ["OpenAI key", `sk-proj-${random(80)}`],
  ["GitHub token", `ghp_${random(36)}`],
  ["GitHub token", `github_pat_${random(82)}`],
  ["GitLab token", `glpat-${random(20)}`],
  ["AWS access key", `AKIA${random(16).toUpperCase()}`],
  ["Google key", `AIza${random(35)}`],
  ["Slack token", `xoxb-1234-${random(30)}`],
  ["Stripe key", `sk_live_${random(24)}`],
  ["npm token", `npm_${random(36)}`],
  ["PyPI token", `pypi-AgE${random(80)}`],
  ["Hugging Face token", `hf_${random(34)}`],
  ["SendGrid key", `SG.${random(22)}.${random(43)}`],
  ["Sentry token", `sntrys_${random(60)}`],
  ["private key", PEM.trim()],
])("%s", (kind, secret) => {
  test("is found at its line", () => {
    expect(findSecrets(`first\nkey = "${secret}"\n`)).toEqual([{ line: 2, kind }]);
  });

  test("is redacted in text, in JSON and in colour", () => {
    expect(redact(`key=${secret} and on`)).toBe("key=[redacted] and on");
    expect(JSON.parse(redact(JSON.stringify(`key\n${secret}`)))).toBe("key\n[redacted]");
    expect(redact(`\x1b[1m${secret}`)).toBe("\x1b[1m[redacted]");
  });
});

test.each([
  ["password in a URL", url("shop:hunter22", "db.shop.io"), "hunter22"],
  ["password in a URL", url(`shop:${random(20)}`, "localhost"), random(20)],
  ["AWS secret key", `aws_secret_access_key = ${random(40)}`, random(40)],
  ["Azure storage key", `AccountKey=${random(86)}==;`, `${random(86)}==`],
])("of a %s, only the secret part goes", (kind, text, secret) => {
  expect(findSecrets(text)).toEqual([{ line: 1, kind }]);
  expect(redact(text)).toBe(text.replace(secret, "[redacted]"));
});

test("a private key that was cut short is still redacted", () => {
  expect(redact(`${PEM.split("\n").slice(0, 5).join("\n")}\n[cut]`)).toBe("[redacted]\n[cut]");
});

test.each([
  `Authorization: Bearer ${random(40)}`,
  `eyJ${random(20)}.eyJ${random(40)}.${random(43)}`,
  url("shop:devpass", "localhost"),
])("what is as often made up as real is redacted, but refuses nothing: %#", (text) => {
  expect(redact(text)).toContain("[redacted]");
  expect(findSecrets(text)).toEqual([]);
});

test.each([
  ["a row of x", `ghp_${"x".repeat(36)}`],
  ["a manual's key", `AKIA${"IOSFODNN7"}EXAMPLE`],
  ["a prompt to fill in", "sk-ant-api03-your-key-goes-right-here"],
  ["a variable", url("shop:$PASSWORD", "db.shop.io")],
  ["a stock password", url("user:password", "db.shop.io")],
  ["a default login", url("postgres:postgres", "db.shop.io")],
  ["a port and an @", "https://shop.io:8080/@scope/name"],
  ["a key's header", 'text.startsWith("-----BEGIN PRIVATE KEY-----")'],
  ["a prefix inside a hash", `sha512-${random(20)}AIza${random(35)}`],
  ["a lockfile", readFileSync("package-lock.json", "utf8")],
])("%s is no secret", (_, text) => {
  expect(findSecrets(text)).toEqual([]);
  expect(redact(text)).toBe(text);
});

test("a known value is found however it is spelled, unless it is too short to be a secret", () => {
  const known = 'open "sesame"/now';
  const spelled = [known, JSON.stringify(known), encodeURIComponent(known), btoa(known)].join("\n");
  expect(redact(`${spelled} main`, [known, "main", ""])).toBe('[redacted]\n"[redacted]"\n[redacted]\n[redacted]= main');
  expect(findSecrets(spelled, [known]).map(({ line }) => line)).toEqual([1, 2, 3, 4]);
});

test("secrets that overlap go together, and redacting again changes nothing", () => {
  const token = `ghp_${random(36)}`;
  const once = redact(url(`shop:${token}`, "db.shop.io"), [token.slice(0, 12)]);
  expect(once).toBe(url("shop:[redacted]", "db.shop.io"));
  expect(redact(once)).toBe(once);
});

test("a private key that has lost its start is still redacted", () => {
  expect(redact(`[cut]\n${PEM.split("\n").slice(5).join("\n")}`)).toBe("[cut]\n[redacted]\n");
});
