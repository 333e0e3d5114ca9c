import { explain, type Failure, type Format, locate } from "../format.ts";

const RUNNING = /^=== (?:RUN|CONT|NAME) +(\S*)/;
const RESULT = /^ *--- (FAIL|PASS|SKIP): (\S+)/;
const PACKAGE = /^(FAIL|ok) *\t(\S+)(?: \[(\w+ failed)\])?/;
const COMPILE_ERROR = /^(?:vet: )?(?:\.\/)?(\S+\.go):(\d+):\d+: (.*)/;
const PANIC = /^(?:panic|fatal error): /;
const LOGGED = /^ +(\S+\.go):(\d+):(.*)/;
const FRAME = /^\t(\S+\.go):(\d+)/;
const RUNTIME = /(?:^|\/src\/)(?:runtime|testing|time|sync|reflect|internal)\/|_testmain/;
const LOG_LINES = 24;

/** `go test`, with or without `-v`, and the errors of `go build` and `go vet`. */
export const go: Format = (report) => {
  // With `-v`, a test's log comes before its result; without, after.
  const logs = new Map<string, string[]>();
  let running = "";
  let open: Failure | undefined;
  let inPackage: Failure[] = [];
  let endExplained = false;

  function add(known: Partial<Failure>): Failure {
    const failure = report.add(known);
    inPackage.push(failure);
    report.finished(known.test === undefined);
    return failure;
  }

  function readResult([, result, test = ""]: RegExpExecArray): void {
    open = result === "FAIL" ? add({ test }) : undefined;
    for (const line of logs.get(test) ?? []) if (open) describe(open, line);
    logs.delete(test);
  }

  function closePackage([, result, suite, message = "exited early"]: RegExpExecArray): void {
    // A test binary that ends in good order prints a bare FAIL. One that did not has skipped the tests that were left.
    if (result === "FAIL" && !endExplained) add({ message });
    for (const failure of inPackage) failure.suite = suite;
    [inPackage, open, endExplained, running] = [[], undefined, false, ""];
    logs.clear();
    report.finished(true);
  }

  function readLog(line: string): void {
    if (open) describe(open, line);
    else if (running) logs.set(running, [...(logs.get(running) ?? []).slice(-LOG_LINES), line]);
  }

  return (line) => {
    const [result, closing] = [RESULT.exec(line), PACKAGE.exec(line)];
    const [, file, number, message] = COMPILE_ERROR.exec(line) ?? [];
    if (result) readResult(result);
    else if (closing) closePackage(closing);
    else if (message) report.add({ file, line: Number(number), message });
    else if (RUNNING.test(line)) [running, open] = [RUNNING.exec(line)?.[1] ?? "", undefined];
    else if (PANIC.test(line)) [open, endExplained] = [add({ message: line }), true];
    else if (line === "FAIL") [open, endExplained] = [undefined, inPackage.length > 0];
    else if (/^\s/.test(line)) readLog(line);
  };
};

function describe(failure: Failure, line: string): void {
  const [, file = "", number, text] = LOGGED.exec(line) ?? FRAME.exec(line) ?? [];
  if (file && !RUNTIME.test(file)) locate(failure, file, number);
  if (!FRAME.test(line)) explain(failure, failure.message === "" ? (text ?? line) : line);
}
