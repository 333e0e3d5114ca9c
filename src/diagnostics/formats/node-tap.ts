import { explain, type Failure, type Format, locateAtFrame, type Report } from "../format.ts";

const SUBTEST = /^( *)# Subtest: (.*)/;
const NOT_OK = /^( *)not ok \d+(?: -)? (.*)/;
const EXCUSED = / # (?:TODO|SKIP)/i;
const TALLY = /^# (?:fail|cancelled) (\d+)$/;
const INDENT = 4;
const DEEPEST = 20;

/** TAP, as `node --test` prints it. */
export const nodeTap: Format = (report) => {
  const ancestors: string[] = [];
  let readBlock: ((line: string) => boolean) | undefined;
  return (line) => {
    if (readBlock?.(line)) return;
    readBlock = undefined;
    if (line.startsWith("TAP version ")) report.finished(false);
    if (line.startsWith("1..")) report.finished(true);
    if (TALLY.test(line)) report.tally(Number(TALLY.exec(line)?.[1]));

    const [, indent = "", name] = SUBTEST.exec(line) ?? NOT_OK.exec(line) ?? [];
    if (name === undefined) return;
    ancestors.splice(Math.min(indent.length / INDENT, DEEPEST), Infinity, name.replace(/\\([#\\])/g, "$1"));
    if (!NOT_OK.test(line) || EXCUSED.test(name)) return;
    readBlock = blockReader(report.add({ test: ancestors.join(" > ") }), `${indent}  `, report);
  };
};

/** Reads the YAML under a `not ok`, and says whether each line was still part of it. */
function blockReader(failure: Failure, margin: string, report: Report): (line: string) => boolean {
  let key = "";
  let isSuite = false;
  return (line) => {
    if (line !== "" && (!line.startsWith(margin) || line === `${margin}...`)) return false;
    const [, newKey, quoted = line] = /^(\w+): ?(.*)/.exec(line.slice(margin.length)) ?? [];
    const value = newKey ? quoted.replace(/^\|-$|^(['"])(.*)\1$/, "$2") : line;
    key = newKey ?? key;
    if (key === "type") isSuite = value === "suite";
    if (key === "location") failure.suite = value.replace(/:\d+:\d+$/, "");
    if (key === "error") explain(failure, value);
    if (key === "stack") locateAtFrame(failure, line);
    if (key === "failureType" && value === "subtestsFailed") {
      // Its subtests have said it all. Node's count includes such a parent, unless it is a suite.
      report.drop(failure);
      if (!isSuite) report.tally(-1);
    }
    return true;
  };
}
