// What programs are written against. A line may be added to a snapshot (`vitest -u`), and none may change or go.
import { readFileSync } from "node:fs";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { expect, onTestFinished, test } from "vitest";
import { COMMANDS } from "../../src/cli/commands.ts";
import { EXIT } from "../../src/cli/exit.ts";
import { openApi } from "../../src/web/protocol/openapi.ts";
import { restore } from "../releases/restore.ts";
import { COMMAND, fileTask, Workspace, workspace } from "../support/index.ts";
import { fieldsOfSchema, fieldsOfValue, settingKeys } from "../support/surface.ts";

const matches = (name, lines) => expect(`${lines.join("\n")}\n`).toMatchFileSnapshot(`${name}.txt`);
const under = (name, lines) => lines.map((line) => `${name}  ${line}`);

test("commands, flags and exit statuses", () =>
  matches("commands", [
    ...COMMANDS.flatMap(({ usage, options = [] }) => [
      usage,
      ...options.map(({ flags, choices = [] }) => `${usage}  ${flags} ${choices.join("|")}`.trim()),
    ]).sort(),
    ...Object.entries(EXIT).map(([name, status]) => `exit ${status}: ${name}`),
  ]));

test("settings", () => matches("settings", settingKeys().sort()));

test("exports", async () => {
  const { bin, exports } = JSON.parse(readFileSync("package.json", "utf8"));
  const declarations = readFileSync("dist/index.d.ts", "utf8").split("\n");
  await matches("exports", [
    ...under("bin", Object.keys(bin)),
    ...under("path", Object.keys(exports)),
    ...under("value", Object.keys(await import("../../src/library/index.ts"))),
    ...declarations.filter((line) => !/^\s*(\/[/*]|\*|$)/.test(line)),
  ]);
});

test("routes", () => {
  const api = openApi();
  const lines = Object.entries(api.paths).flatMap(([path, methods]) =>
    Object.entries(methods).flatMap(([method, { parameters = [], requestBody, responses }]) => {
      const fields = (body) => Object.values(body?.content ?? {}).flatMap(({ schema }) => fieldsOfSchema(schema, api));
      return under(`${method.toUpperCase()} ${path}`, [
        ...parameters.map((parameter) => `${parameter.in} ${parameter.name}`),
        ...under("takes", fields(requestBody)),
        ...under("gives", fields(responses[200])),
      ]);
    }),
  );
  return matches("routes", [...new Set(lines)].sort());
});

test("MCP tools", async () => {
  const { path, env } = workspace();
  const client = new Client({ name: "test", version: "1" });
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args: [COMMAND, "-C", path, "mcp"], env }),
  );
  onTestFinished(() => client.close());
  const { tools } = await client.listTools();
  await matches(
    "mcp",
    tools.flatMap(({ name, inputSchema }) => [name, ...under(name, fieldsOfSchema(inputSchema))]).sort(),
  );
});

const CALLS = [
  "list",
  "next",
  "status",
  "review",
  "journal",
  "journal --since 36500d",
  "journal merged",
  "lessons",
  "lessons --for waiting-review",
  "search greeting",
  "replay waiting-review",
  "export",
  "verify merged",
  "doctor --files",
  "add Another",
  "pause",
  "resume",
  "answer asking Large.",
  "approve waiting-review",
  "run --task last",
  "reject last No.",
];

test("the JSON of commands", async () => {
  const project = restore("0.1.0");
  project.commit({ "tasks/last.md": `---\n${JSON.stringify(fileTask("last.txt"))}\n---\n`, "tasks/bad.md": "---\n" });
  const lines = under("init", fieldsOfValue(await new Workspace().json(["init"])));
  for (const call of CALLS) {
    const { stdout } = await project.cascade([...call.split(" "), "--json"]);
    const values = stdout.trim().split("\n");
    lines.push(...under(call, [...new Set(values.flatMap((line) => fieldsOfValue(JSON.parse(line))))].sort()));
  }
  // A tool's arguments are the model's business.
  await matches(
    "json",
    lines.filter((line) => !/\.input(_schema)?\./.test(line)),
  );
});
