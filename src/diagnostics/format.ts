import type { Diagnostic } from "./diagnostic.ts";

/** A diagnostic in the making: a format goes on filling it in as later lines arrive. */
export interface Failure extends Diagnostic {
  /** The file, package or class that holds the test, where the runner says. */
  suite?: string;
  /** The lines that explain it, such as an assertion's diff. */
  detail: string[];
}

export interface Report {
  add(failure: Partial<Failure>): Failure;
  /** The tool's own count of failures. If fewer were added, some went unnamed. */
  tally(count: number): void;
}

/** Makes a reader for one tool's output. It is given every line, whoever printed it, without colours or timestamps. */
export type Format = (report: Report) => (line: string) => void;

const DETAIL_LINES = 24;

/** Adds a line to what explains a failure. The first one is its message. */
export function explain(failure: Failure, line: string): void {
  const text = line.trim();
  if (text === "" || text === failure.message) return;
  if (failure.message === "") failure.message = text;
  else if (failure.detail.length < DETAIL_LINES) failure.detail.push(line);
}

const FOREIGN = /node_modules\/|^node:|site-packages\/|^\/rustc\/|^<frozen /;

/** Places a failure at the first location that is in the project's own code. */
export function locate(failure: Failure, file: string | undefined, line: string | undefined): void {
  if (failure.line !== undefined || file === undefined || FOREIGN.test(file)) return;
  failure.file = file.replace(/^file:\/\/|^\.\//, "");
  failure.line = Number(line);
}
