import assert from "node:assert/strict";
import { test } from "node:test";
import { format, toMinorUnits } from "../src/money.js";
import { split } from "../src/split.js";

test("an even bill is shared equally", () => {
  assert.deepEqual(split(3000, 2), [1500, 1500]);
});

test("a bill needs someone to pay it", () => {
  assert.throws(() => split(3000, 0), /at least one person/);
});

test("amounts are counted in whole cents", () => {
  assert.equal(toMinorUnits("19.99", "USD"), 1999);
  assert.equal(format(1999, "EUR"), "€19.99");
});
