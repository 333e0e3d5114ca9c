import Anthropic from "@anthropic-ai/sdk";
import { expect, test } from "vitest";
import { API_KEY, bash, finish, reply, scriptedModel, think } from "../index.ts";

const MARK = { type: "ephemeral" };

/** Plays one turn through the SDK's own stream reader, and returns the request that would rightly come next. */
async function afterOneTurn() {
  const model = await scriptedModel(reply([think("Look first."), bash("ls")]), finish());
  const client = new Anthropic({ apiKey: API_KEY, baseURL: model.url });
  const first = { model: "any", max_tokens: 100, system: "Work.", messages: [{ role: "user", content: "Go." }] };
  const { content } = await client.messages.stream(first).finalMessage();
  const result = { role: "user", content: [{ type: "tool_result", tool_use_id: content[1].id, content: "a.txt" }] };
  return { model, client, next: { ...first, messages: [...first.messages, { role: "assistant", content }, result] } };
}

test("a conversation that only grows is answered from the script", async () => {
  const { model, client, next } = await afterOneTurn();
  expect((await client.messages.create(next)).content).toMatchObject([{ name: "finish" }]);
  expect(model.requests[1].latest).toBe("a.txt");
});

test.each([
  ["a call without its result", (next) => next.messages.pop(), /results for \[\]/],
  ["a changed system prompt", (next) => Object.assign(next, { system: "Rest." }), /changed/],
  ["a changed message", (next) => Object.assign(next.messages[0], { content: "Stop." }), /changed/],
  ["a dropped thought", (next) => next.messages[1].content.shift(), /thoughts/],
  ["blank text", (next) => next.messages[2].content.push({ type: "text", text: " " }), /blank/],
  [
    "five cache marks",
    (next) => next.messages[2].content.push(...Array(5).fill({ type: "text", text: "x", cache_control: MARK })),
    /5 cache marks/,
  ],
])("%s is refused, as the real service refuses it", async (_, spoil, complaint) => {
  const { model, client, next } = await afterOneTurn();
  spoil(next);
  await expect(client.messages.create(next)).rejects.toMatchObject({ status: 400 });
  expect(model.violations.splice(0)).toEqual([expect.stringMatching(complaint)]);
});
