import fc from "fast-check";
import { expect, test } from "vitest";
import { BLACKBOARD_CAP, withNote } from "../../src/session/memos.ts";

test("the blackboard stays under its cap, and always has the newest note last", () => {
  const note = fc.record({
    kind: fc.constant("note" as const),
    text: fc
      .tuple(fc.constantFrom("a", "b"), fc.integer({ min: 1, max: BLACKBOARD_CAP }))
      .map(([of, n]) => of.repeat(n)),
    replace: fc.boolean(),
  });
  fc.assert(
    fc.property(fc.array(note, { minLength: 1 }), (notes) => {
      const board = notes.reduce(withNote, []);
      expect(board.join("\n\n").length).toBeLessThanOrEqual(BLACKBOARD_CAP);
      expect(board.at(-1)).toBe(notes.at(-1).text);
    }),
    { seed: 6, numRuns: 100 },
  );
});

test("a note is added once, and `replace` wipes the others", () => {
  expect(withNote(["plan", "guess"], { kind: "note", text: "plan" })).toEqual(["guess", "plan"]);
  expect(withNote(["plan", "guess"], { kind: "note", text: "new", replace: true })).toEqual(["new"]);
});
