import { explain, type Failure, type Format, isForeign } from "../format.ts";
import { PYTEST_TOTALS } from "./pytest.ts";

const RULE = /^(?:={70}|-{70})$/;
const CASE = /^(?:FAIL|ERROR|UNEXPECTED SUCCESS): (\S+ \(.+)/;
const TALLY = /^FAILED \((.+)\)$/;
const FRAME = /^ {2}File "(.+)", line (\d+)/;

/** unittest's report, and the traceback of a program that died. */
export const python: Format = (report) => {
  let previous = "";
  let source = "";
  let test: Failure | undefined;
  let crash: Failure | undefined;
  let inTraceback = false;

  function readTraceback(failure: Failure, line: string): void {
    const [, file, number] = FRAME.exec(line) ?? [];
    if (file && !isForeign(file)) Object.assign(failure, { file, line: Number(number) });
    inTraceback = line.startsWith(" ");
    // A bare `assert` has no message, so its source tells it from the others.
    const message = line === "AssertionError" ? `${line}: ${source}` : line;
    if (!inTraceback) Object.assign(failure, { message, detail: [] });
    else if (FRAME.test(previous)) source = line.trim();
  }

  return (line) => {
    const open = test ?? crash;
    if (open && inTraceback) {
      readTraceback(open, line);
    } else if (line === "Traceback (most recent call last):") {
      inTraceback = true;
      // Only the last traceback can be the one that ended the program.
      if (!test && crash) report.drop(crash);
      if (!test) crash = report.add({});
    } else if (CASE.test(line) && RULE.test(previous)) {
      test = report.add({ test: CASE.exec(line)?.[1] });
    } else if (/^Ran \d+ tests? in /.test(line) || PYTEST_TOTALS.test(line)) {
      // The run reached its end, so that traceback was only something that a test logged.
      if (crash) report.drop(crash);
      [test, crash] = [undefined, undefined];
    } else if (TALLY.test(line)) {
      for (const [, count] of line.matchAll(/(?:\(|, )(?:failures|errors)=(\d+)/g)) report.tally(Number(count));
    } else if (test?.message && !RULE.test(line)) {
      explain(test, line);
    }
    previous = line;
  };
};
