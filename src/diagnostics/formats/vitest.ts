import { explain, type Failure, type Format, locateAtFrame } from "../format.ts";

const FAIL = /^ FAIL {2}(.+?)(?: > (.+)| \[ .+ \])?$/;
const UNHANDLED = /^⎯+ (?:Unhandled (?:Rejection|Error)|Uncaught Exception|Startup Error) ⎯/;
const COUNTS = /^(?:⎯+ Failed (?:Tests|Suites) (\d+) ⎯|Vitest caught (\d+) unhandled)/;
const SOURCE = /^ +\d*\|/;

export const vitest: Format = (report) => {
  // Tests that fail with the same error are listed one under another, above it.
  let open: Failure[] = [];
  return (line) => {
    const [, suite, test] = FAIL.exec(line) ?? [];
    const [, failed, unhandled] = COUNTS.exec(line) ?? [];
    if (failed ?? unhandled) report.tally(Number(failed ?? unhandled));
    if (line.startsWith(" RUN  v")) report.finished(false);
    if (line.startsWith(" Test Files  ")) report.finished(true);

    if (suite) {
      if (open[0]?.message) open = [];
      open.push(report.add({ suite, test }));
    } else if (line.startsWith("⎯")) {
      open = UNHANDLED.test(line) ? [report.add({})] : [];
    } else {
      for (const failure of open) describe(failure, line);
    }
  };
};

function describe(failure: Failure, line: string): void {
  if (line.startsWith(" ❯ ")) locateAtFrame(failure, line);
  else if (failure.line === undefined && !SOURCE.test(line)) explain(failure, line);
}
