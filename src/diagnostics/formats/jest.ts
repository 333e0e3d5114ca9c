import { explain, type Failure, type Format, locateAtFrame } from "../format.ts";

const SUITE = /^ ?(PASS|FAIL) +(\S.*?)(?: \([\d.]+ m?s(?:, .*)?\))?$/;
const HEADING = /^ {2}● (.+)/;
const TALLY = /^Tests: +(?:(\d+) failed, )?.*total$/;
const SOURCE = /^ +(?:> )?\d* \|/;

export const jest: Format = (report) => {
  let suite: string | undefined;
  let open: Failure | undefined;
  // A long run ends by printing every failure once more.
  let repeating = false;
  return (line) => {
    const [, heading] = HEADING.exec(line) ?? [];
    if (heading && suite) {
      const test = heading === "Test suite failed to run" ? undefined : heading;
      open = repeating || heading === "Console" ? undefined : report.add({ suite, test });
      if (open) report.finished(false);
    } else if (line.startsWith("  ") || line === "") {
      if (open) describe(open, line);
    } else {
      open = undefined;
      suite = SUITE.exec(line)?.[2] ?? suite;
      if (line === "Summary of all failing tests") repeating = true;
      if (!TALLY.test(line)) return;
      report.tally(Number(TALLY.exec(line)?.[1] ?? 0));
      report.finished(true);
      repeating = false;
    }
  };
};

function describe(failure: Failure, line: string): void {
  if (line.trimStart().startsWith("at ")) locateAtFrame(failure, line);
  else if (!SOURCE.test(line)) explain(failure, line);
}
