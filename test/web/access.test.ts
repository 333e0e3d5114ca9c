import { readFileSync, statSync, symlinkSync } from "node:fs";
import { join, relative } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { fillPath } from "../../src/web/protocol/name.ts";
import { EVENTS, ROUTES } from "../../src/web/protocol/routes.ts";
import { markdown, Repository, workspace } from "../support/index.ts";
import { type Served, serve } from "./served.ts";

const NAMES = [...Object.keys(ROUTES), EVENTS.name, "GET /api/openapi.json"];
const PRIVATE = markdown({ state: "todo" }, "# Quince\n\nquince marmalade");

const outside = new Repository();
const project = workspace({
  tasks: { note: { state: "someday" } },
  files: { "lessons/own.md": "# Own\n", "knowledge/own.md": "quince jelly\n", "journal/README.md": "" },
});
let server: Served;

beforeAll(async () => {
  outside.write({ "private.md": PRIVATE, "events.jsonl": PRIVATE });
  for (const folder of ["tasks", "lessons", "knowledge", "journal"]) {
    symlinkSync(join(outside.path, "private.md"), join(project.path, folder, "linked.md"));
    symlinkSync(outside.path, join(project.path, folder, "through"));
  }
  project.commit();
  server = await serve(project);
});

const statusOf = async (line: string, headers: Record<string, string>) => (await server.send(line, { headers })).status;

test("every route needs the token, in a header or the cookie and never in the address", async () => {
  for (const name of NAMES) {
    const line = fillPath(name, () => "note");
    expect(await statusOf(line, {}), line).toBe(401);
    expect(await statusOf(line, { authorization: `Bearer ${server.token}x` }), line).toBe(401);
    expect(await statusOf(`${line}?token=${server.token}`, {}), line).toBe(401);
  }
  expect(await statusOf("GET /api/status", server.bearer)).toBe(200);
  expect(statSync(join(project.path, ".cascade/token")).mode & 0o077).toBe(0);
});

test("the link trades the token for a cookie that scripts cannot read", async () => {
  const wrong = await server.send("GET /sign-in?token=wrong", { headers: {} });
  expect(wrong).toMatchObject({ status: 401, text: expect.stringContaining("cascade ui") });
  expect(wrong.headers["set-cookie"]).toBeUndefined();
  expect(await statusOf("GET /", {})).toBe(401);

  const { status, headers } = await server.send(`GET /sign-in?token=${server.token}`, { headers: {} });
  expect([status, headers.location]).toEqual([303, "/"]);
  const [cookie, ...attributes] = String(headers["set-cookie"]).split("; ");
  expect(attributes).toEqual(expect.arrayContaining(["HttpOnly", "SameSite=Lax"]));
  expect(await statusOf("GET /", { cookie })).toBe(200);
  expect(await statusOf("GET /api/status", { cookie })).toBe(200);
});

test.for([
  [{ host: "localhost:8080" }, 200],
  [{ host: "localhost:8080", origin: "http://localhost:8080", "sec-fetch-site": "same-origin" }, 200],
  [{ host: "elsewhere.example" }, 403],
  [{ host: "localhost.elsewhere.example" }, 403],
  [{ host: "localhost:8080", origin: "http://localhost:3000" }, 403],
  [{ origin: "https://elsewhere.example" }, 403],
  [{ origin: "null" }, 403],
  [{ "sec-fetch-site": "same-site" }, 403],
  [{ "sec-fetch-site": "cross-site" }, 403],
] as const)("with the token and %o, a request gets %i", async ([headers, status]) => {
  await server.json("POST /api/resume");
  expect(await statusOf("POST /api/pause", { ...server.bearer, ...headers })).toBe(status);
  expect(project.exists(".cascade/paused")).toBe(status === 200);
});

test("every reply carries the content policy, and none lets another origin read it", async () => {
  for (const line of ["GET /", "GET /page.js", "GET /api/status", "GET /api/nothing"]) {
    const { headers } = await server.send(line);
    expect(headers["content-security-policy"]).toMatch(/^default-src 'none'; .*frame-ancestors 'none'.*trusted-types/);
    expect(headers["content-security-policy"]).not.toMatch(/unsafe|\*|https?:|data:/);
    expect(headers).toMatchObject({ "x-content-type-options": "nosniff", "cascade-protocol": "1" });
    expect(headers["access-control-allow-origin"]).toBeUndefined();
  }
});

test("no name, path or link reads or writes outside the workspace", async () => {
  const folders = ["lessons", ".cascade/sessions"].map((folder) => relative(join(project.path, folder), outside.path));
  const stems = [...folders, outside.path, "through"].flatMap((folder) => [folder, `${folder}/private`]);
  const names = [...stems, "linked", "../README"].flatMap((name) => [name, encodeURIComponent(name)]);
  const lines = names.flatMap((name) => [
    ...NAMES.filter((route) => /^GET .*\{/.test(route)).map((route) => fillPath(route, () => name)),
    `GET /${name}.md`,
  ]);
  for (const line of lines) {
    expect(await server.send(line), line).toMatchObject({ status: 404, text: expect.not.stringMatching(/quince/i) });
  }

  for (const route of ["tasks", "cascade", "lessons", "journal", "status", "search?words=quince"]) {
    expect(JSON.stringify(await server.json(`GET /api/${route}`)), route).not.toMatch(/Quince|marmalade/);
  }
  expect((await server.json("GET /api/search?words=quince")).hits).toMatchObject([{ path: "knowledge/own.md" }]);

  project.write({ "lessons/same.md": PRIVATE });
  const body = { text: "# Changed\n", version: (await server.json("GET /api/lessons/same")).version };
  for (const name of ["linked", "through/private", `${folders[0]}/private`]) {
    expect(await server.send(`PUT /api/lessons/${encodeURIComponent(name)}`, { body })).toMatchObject({ status: 400 });
  }
  expect(readFileSync(join(outside.path, "private.md"), "utf8")).toBe(PRIVATE);
});

test("deleting the token's file signs everyone out", async () => {
  project.write({ ".cascade/token": null });
  expect(await statusOf("GET /api/status", server.bearer)).toBe(401);
  expect(await statusOf("GET /api/status", { authorization: `Bearer ${project.read(".cascade/token").trim()}` })).toBe(
    200,
  );
});
