import { expect, test } from "vitest";
import { findNearDuplicate } from "../../src/memory/similar.ts";
import { lesson } from "./sample.ts";

const LESSONS = [
  lesson("ports", { title: "Free the port", keywords: ["EADDRINUSE"], body: "Stop the old server first." }),
  lesson("totals", {
    title: "Multiply by quantity",
    keywords: ["totals"],
    body: "# Multiply by quantity\nMultiply each price by its quantity when summing totals.",
  }),
];

test.each([
  ["the same rule under another title", "Sums", "When summing the total, multiply prices by quantities.", "totals"],
  ["a looser wording under the same title", "Multiply by quantity", "Price times quantity gives the totals.", "totals"],
  ["another rule under the same title", "Multiply by quantity", "Refunds carry a negative sign.", undefined],
  [
    "the opposite rule",
    "Multiply by quantity",
    "Never multiply each price by its quantity when summing totals.",
    undefined,
  ],
  ["an empty rule", "", "", undefined],
])("%s", (_, title, rule, id) => {
  expect(findNearDuplicate({ title, keywords: [], rule }, LESSONS)?.id).toBe(id);
});
