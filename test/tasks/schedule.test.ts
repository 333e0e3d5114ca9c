import { expect, test } from "vitest";
import { isSchedule, nextDue } from "../../src/tasks/schedule.ts";

const after = (schedule: string, last: string): string =>
  new Date(nextDue(schedule, Date.parse(last), "America/New_York")).toISOString().replace(":00.000", "");

test.each([
  ["6h", "2027-01-10T12:00Z", "2027-01-10T18:00Z"],
  ["Every 2 days", "2027-01-10T12:00Z", "2027-01-12T12:00Z"],
  ["every week", "2027-01-10T12:00Z", "2027-01-17T12:00Z"],
  ["monthly", "2027-01-31T12:00Z", "2027-02-28T12:00Z"],
  ["@daily", "2027-01-10T12:00Z", "2027-01-11T05:00Z"],
  ["0 9 * * MON", "2027-01-10T12:00Z", "2027-01-11T14:00Z"],
])("%s after %s is %s", (schedule, last, due) => expect(after(schedule, last)).toBe(due));

test.each([
  ["daily", "2027-03-13T14:00Z", "2027-03-14T13:00Z"],
  ["daily", "2027-11-06T13:00Z", "2027-11-07T14:00Z"],
  ["6h", "2027-03-14T04:00Z", "2027-03-14T10:00Z"],
  ["30 2 * * *", "2027-03-13T07:30Z", "2027-03-14T07:00Z"],
  ["30 1 * * *", "2027-11-07T05:30Z", "2027-11-08T06:30Z"],
])("across a clock change, %s after %s is %s", (schedule, last, due) => expect(after(schedule, last)).toBe(due));

test("in the hour that happens twice, the next run is never before the last", () => {
  const last = Date.parse("2027-11-07T06:10Z");
  expect(nextDue("*/15 * * * *", last, "America/New_York")).toBeGreaterThan(last);
});

test("a chore is due at first sight", () => {
  expect(nextDue("0 9 1 1 *", undefined, "UTC")).toBe(0);
});

test.each([
  "every so often",
  "0 0 31 2 *",
  "61 * * * *",
  "0h",
  "7",
  "2027-01-01T09:00:00",
  "constructor",
  "99999999999d",
])("%s is no schedule", (text) => expect(isSchedule(text)).toBe(false));
