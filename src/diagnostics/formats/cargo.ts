import { explain, type Failure, type Format, locate } from "../format.ts";

const BINARY = /^ +(?:Running .*deps\/(.+)-[\da-f]{16}\)|(Doc-tests \S+))$/;
const FAILED = /^(?:test (.+?)(?: - should panic)? \.\.\.|(\S.*) ---) FAILED$/;
const OUTPUT = /^---- (.+) stdout ----$/;
const TALLY = /^test result: \w+\. \d+ passed; (\d+) failed/;
const DIED = /^ {2}process didn't exit successfully: `\S*?([\w-]+)-[\da-f]{16}\b.*` (\(.*\))$/;
const NEXTEST_RESULT = /^ +(?:TRY \d+ )?([A-Z][A-Z+ -]*?) \[[ >\d.]+s\] (?:\([ \d/─]+\) )?(\S+) (.+)/;
const NEXTEST_PASSING = /^(?:PASS|SLOW|LEAK|SKIP|FLAKY|START|TERMINATING)$/;
const NEXTEST_SUMMARY = /^ +Summary \[/;
const PANIC = /^ *thread '.*panicked at (?:'(.*)', )?(\S+):(\d+):\d+:?$/;

/** `cargo test`. Under nextest, which runs it once for each test, its lines are left to that reader. */
export const cargo: Format = (report) => {
  const failed = new Map<string, Failure>();
  let suite: string | undefined;
  let readOutput: ((line: string) => void) | undefined;
  let underNextest = false;

  function failureOf(test: string): Failure {
    const failure = failed.get(test) ?? report.add({ suite, test });
    failed.set(test, failure);
    return failure;
  }

  return (line) => {
    if (NEXTEST_RESULT.test(line)) underNextest = true;
    if (NEXTEST_SUMMARY.test(line)) underNextest = false;
    if (underNextest) return;
    const [binary, result, output] = [BINARY.exec(line), FAILED.exec(line), OUTPUT.exec(line)];
    const [tally, died] = [TALLY.exec(line), DIED.exec(line)];
    if (binary) suite = binary[1] ?? binary[2];
    if (binary || tally) failed.clear();
    if (result) failureOf(result[1] ?? result[2] ?? "");
    if (tally) report.tally(Number(tally[1]));
    if (died) report.add({ suite: died[1], message: `the test binary died ${died[2]}` });
    if (output) readOutput = outputReader(failureOf(output[1] ?? ""));
    else if (tally || line === "failures:") readOutput = undefined;
    else readOutput?.(line);
  };
};

export const nextest: Format = (report) => {
  // A failure is printed again for each retry, and in the summary.
  const failed = new Map<string, Failure>();
  let readOutput: ((line: string) => void) | undefined;
  let inStderr = false;
  return (line) => {
    const [, status = "", suite, test] = NEXTEST_RESULT.exec(line) ?? [];
    if (NEXTEST_SUMMARY.test(line)) {
      for (const [, count] of line.matchAll(/(\d+) (?:failed|timed out)/g)) report.tally(Number(count));
      report.finished(true);
    } else if (test) {
      const key = `${suite} ${test}`;
      [readOutput, inStderr] = [undefined, false];
      if (NEXTEST_PASSING.test(status) || failed.has(key)) return;
      const failure = report.add({ suite, test, message: status === "FAIL" ? "" : status });
      failed.set(key, failure);
      report.finished(false);
      readOutput = outputReader(failure);
    } else if (/^ *(?:(?:──|---) *)?std(?:out|err)\b/i.test(line) || line.startsWith("────")) {
      inStderr = /stderr/i.test(line);
    } else if (inStderr) {
      readOutput?.(line);
    }
  };
};

/** A panic says more than whatever the test printed before it, and the backtrace after it adds little. */
function outputReader(failure: Failure): (line: string) => void {
  let inBacktrace = false;
  return (line) => {
    const [, message = "", file, number] = PANIC.exec(line) ?? [];
    inBacktrace ||= /^ *(?:stack backtrace:|note: run with `RUST_BACKTRACE)/.test(line);
    if (inBacktrace) return;
    if (file) locate(Object.assign(failure, { message, detail: [] }), file, number);
    else explain(failure, line);
  };
}
