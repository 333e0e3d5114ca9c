import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { parse } from "yaml";
import * as z from "zod";
import { parseSettings } from "../../../src/workspace/settings/parse.ts";

const shipped = JSON.parse(readFileSync("dist/cascade.schema.json", "utf8"));
const editor = z.fromJSONSchema(shipped);

function cascadeAccepts(text: string): boolean {
  try {
    return Boolean(parseSettings([{ name: "cascade.yaml", bytes: Buffer.from(text) }]));
  } catch {
    return false;
  }
}

test.each([
  [readFileSync("cascade.yaml", "utf8"), true],
  ["verify: [a, b]\nsetup:\nland:\nlimits: {steps: 20, execution: 5m}\nsandbox: {env: {PORT: 80}}\nwatch: false", true],
  ["projects:\n  shop: {repo: ../shop, land: merge}", true],
  ["projects:\n  shop: {land: merge}", false],
  ["limits: {stepz: 3}", false],
  ["land: sideways", false],
  ["verfy: make", false],
])("the shipped schema and Cascade agree (%#)", (text, isValid) => {
  expect([editor.safeParse(parse(text)).success, cascadeAccepts(text)]).toEqual([isValid, isValid]);
});

test("an editor can say what a setting is for", () => {
  expect(shipped.properties.verify.description).toBe("Checks that every task must pass.");
});
