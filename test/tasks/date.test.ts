import { expect, test } from "vitest";
import { parseDate } from "../../src/tasks/date.ts";

test.each([
  ...[
    "2027-12-25",
    "2027/12/25",
    "2027.12.25",
    "20271225",
    "2027–12–25",
    "2027年12月25日",
    "25/12/2027",
    "12/25/2027",
    "25.12.2027",
  ],
  ...[
    "25 Dec 2027",
    "25-DEC-2027",
    "Dec. 25, 2027",
    "Saturday, December 25th 2027",
    "25th of December 2027",
    "25\u00A0Dec\u00A02027",
  ],
])("%s is Christmas, from midnight in the workspace's zone", (text) => {
  expect(parseDate(text, "Europe/Berlin")).toEqual({ at: Date.parse("2027-12-24T23:00Z") });
});

test.each([
  ["2027-07-01 09:30", "2027-07-01T07:30Z"],
  ["2027-07-01T09:30:15.123456-04:00", "2027-07-01T13:30:15.123Z"],
  ["2027-07-01 09:30 UTC", "2027-07-01T09:30Z"],
  ["Thu, 01 Jul 2027 09:30:00 +0530", "2027-07-01T04:00Z"],
  ["Jul 1, 2027 at 12am", "2027-06-30T22:00Z"],
  ["1 July 2027 5:15 PM", "2027-07-01T15:15Z"],
  ["04/04/2027", "2027-04-03T22:00Z"],
  ["2027-03-28 02:30", "2027-03-28T01:30Z"],
  ["2027-10-31 02:30", "2027-10-31T00:30Z"],
])("%s in Berlin is %s", (text, instant) => {
  expect(parseDate(text, "Europe/Berlin")).toEqual({ at: Date.parse(instant) });
});

test.each([
  ["03.04.2027", /3 April or 4 March/],
  ["2027-02-29", /no real day/],
  ["2027-13-01", /no real day/],
  ["2027-01-01 25:00", /no real time/],
  ["03/04/27", /not a date/],
  ["25 Dec", /not a date/],
  ["tomorrow", /not a date/],
  ["2027-01-01 09:00 CST", /not a date/],
])("%s is never guessed at", (text, problem) => {
  expect(parseDate(text, "UTC")).toEqual({ problem: expect.stringMatching(problem) });
});
