import type { Diagnostic } from "./diagnostic.ts";

/** A diagnostic in the making: a format goes on filling it in as later lines arrive. */
export interface Failure extends Diagnostic {
  /** The file, package or class that holds the test, where the runner says. */
  suite?: string;
  /** The lines that explain it, such as an assertion's diff. */
  detail: string[];
  /** A linter's warning, which fails a check or not by a flag that the output does not show. */
  warning?: boolean;
}

export interface Report {
  add(failure: Partial<Failure>): Failure;
  /** The tool's own count of failures. If fewer were added, some went unnamed. */
  tally(count: number): void;
  /** Whether the tool has said all it had to. One that is cut short may have had more failures to name. */
  finished(finished: boolean): void;
  /** Takes back what turned out to be no failure. */
  drop(failure: Failure): void;
}

/** Makes a reader for one tool's output. It is given every line, whoever printed it, without colours or timestamps. */
export type Format = (report: Report) => (line: string) => void;

const DETAIL_LINES = 24;

/** Adds a line to what explains a failure. The first one is its message, and a long one is kept only once. */
export function explain(failure: Failure, line: string): void {
  const text = line.trim();
  if (text === "" || text === failure.message || (text.length > 40 && failure.detail.includes(line))) return;
  if (failure.message === "") failure.message = text;
  else if (failure.detail.length < DETAIL_LINES) failure.detail.push(line);
}

const FOREIGN = /node_modules\/|^node:|\/lib\/python[\d.]+\/|site-packages\/|^\/rustc\/|^</;

const JS_FRAME = /(?:^|[ (])([^\s()]+):(\d+):\d+\)?(?: \{)?$/;

export function isForeign(file: string): boolean {
  return FOREIGN.test(file);
}

/** Places a failure at the first location that is in the project's own code. */
export function locate(failure: Failure, file: string | undefined, line: string | undefined): void {
  if (failure.line !== undefined || file === undefined || isForeign(file)) return;
  failure.file = file.replace(/^file:\/\/|^\.\//, "");
  failure.line = Number(line);
}

/** Places a failure at a line of a JavaScript stack. */
export function locateAtFrame(failure: Failure, frame: string): void {
  const [, file, line] = JS_FRAME.exec(frame) ?? [];
  locate(failure, file, line);
}
