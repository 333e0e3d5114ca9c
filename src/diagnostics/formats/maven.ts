import { explain, type Failure, type Format, locate } from "../format.ts";

const FAILED = /^(?:\[ERROR\] )?(?!Tests run:)(\S.{0,500}?) +(?:-- )?Time elapsed: .*<<< (?:FAILURE|ERROR)!$/;
const TALLY = /^(?:\[\w+\] )?Tests run: \d+, Failures: (\d+), Errors: (\d+), Skipped: \d+(?:, Flakes: \d+)?$/;
const COMPILE_ERROR = /^\[ERROR\] (\S+\.\w+): ?[[(](\d+), ?\d+[\])] (.*)/;
const GOAL = /^\[ERROR\] Failed to execute goal (.*)/;
const ALREADY_NAMED = /: (?:There are test failures|Compilation failure)/;
const FRAME = /^\s+at (?:\S+\/)?([\w.]+)[\w$.<>]*\((\w+\.\w+):(\d+)\)/;

/** Surefire 2 and 3, the compiler, and any other goal that fails. */
export const maven: Format = (report) => {
  // Reruns print a failure again, and so does the end of the build.
  const seen = new Set<string>();
  let open: Failure | undefined;

  function addOnce(key: string, known: Partial<Failure>): void {
    open = seen.has(key) ? undefined : report.add(known);
    seen.add(key);
  }

  return (line) => {
    const [, test] = (line.includes("Time elapsed: ") && FAILED.exec(line)) || [];
    const [, file, number, message] = COMPILE_ERROR.exec(line) ?? [];
    const [, failures, errors] = TALLY.exec(line) ?? [];
    const [, goal] = GOAL.exec(line) ?? [];
    if (failures) report.tally(Number(failures) + Number(errors));
    if (test) addOnce(test, { test });
    else if (message) addOnce(line, { file, line: Number(number), message });
    else if (goal && !ALREADY_NAMED.test(goal)) addOnce(line, { message: goal });
    else if (line.includes("The forked VM terminated")) addOnce("fork", { message: "the test process died" });
    else if (/^(?:\[[A-Z]+\]|Results|Running )/.test(line)) open = undefined;
    else if (open) describe(open, line);
  };
};

function describe(failure: Failure, line: string): void {
  const [, method, file = "", number] = FRAME.exec(line) ?? [];
  if (method && failure.test?.includes(file.replace(/\.\w+$/, ""))) locate(failure, file, number);
  else if (!/^\s+(?:at|\.\.\.) /.test(line)) explain(failure, line);
}
