import { expect, test } from "vitest";
import { recordOf } from "../../src/memory/record.ts";
import { chanceOfGap, chanceOfSplit } from "../../src/memory/significance.ts";

const LESSON = {
  id: "a",
  title: "A",
  body: "",
  status: "active",
  keywords: ["a"],
  patterns: [],
  forbid: [],
  check: [],
};

function sessions([verified, count]: number[], lessons: string[], project = ".") {
  return Array.from({ length: count }, (_, at) => ({ at: 1, project, verified: at < verified, lessons }));
}

test("the exact tests give what counting by hand does", () => {
  expect(chanceOfGap({ sessions: 4, verified: 3 }, { sessions: 4, verified: 1 })).toBeCloseTo(34 / 70, 10);
  expect(chanceOfGap({ sessions: 5, verified: 5 }, { sessions: 5, verified: 0 })).toBeCloseTo(2 / 252, 10);
  expect(chanceOfGap({ sessions: 900, verified: 450 }, { sessions: 900, verified: 450 })).toBeCloseTo(1, 6);
  expect(chanceOfSplit(6, 0)).toBeCloseTo(2 / 64, 10);
  expect(chanceOfSplit(1, 4)).toBeCloseTo(12 / 32, 10);
  expect(chanceOfSplit(0, 0)).toBe(1);
});

test.each([
  ["three of three against none of three proves nothing", [3, 3], [0, 3], 0, null],
  ["a wide gap in many sessions is remarked on", [18, 20], [5, 20], 0, "better"],
  ["and so is one the other way", [5, 20], [18, 20], 0, "worse"],
  ["a narrow gap is not", [12, 20], [9, 20], 0, null],
  ["a lesson that has had its chances never fires", [0, 0], [10, 20], 0, "never-fires"],
  ["a new one has not had them", [0, 0], [10, 20], 2, null],
  ["keywords that match everything are pointed out", [10, 20], [0, 0], 0, "always-fires"],
])("%s", (_, given, rest, added, finding) => {
  const record = recordOf(LESSON, added, [...sessions(given, ["a"]), ...sessions(rest, [])]);
  expect(record).toEqual({
    with: { verified: given[0], sessions: given[1] },
    without: { verified: rest[0], sessions: rest[1] },
    finding,
  });
});

test("a project's lesson is compared within its project", () => {
  const past = [...sessions([1, 1], ["a"], "shop"), ...sessions([0, 30], [], "blog")];
  expect(recordOf({ ...LESSON, project: "shop" }, 0, past).without.sessions).toBe(0);
});
