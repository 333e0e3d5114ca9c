import { expect, test } from "vitest";
import * as z from "zod";
import { specOf } from "../../../src/engines/tools/tool.ts";

test("a tool's schema leaves out length limits, which llama.cpp cannot make a grammar from", () => {
  const input = z.object({ path: z.string().max(4096), names: z.array(z.string().max(4096)).optional() });
  expect(specOf({ name: "read", description: "Reads.", input }).input_schema).toEqual({
    type: "object",
    properties: { path: { type: "string" }, names: { type: "array", items: { type: "string" } } },
    required: ["path"],
  });
});
