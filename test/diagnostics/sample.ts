import { readFileSync } from "node:fs";
import type { Reduction } from "../../src/diagnostics/diagnostic.ts";
import { createReducer } from "../../src/diagnostics/reduce.ts";

/** What a real tool printed for a small broken project, less the frames of its own stack. */
export function output(name: string): string {
  return readFileSync(new URL(`output/${name}.txt`, import.meta.url), "utf8");
}

export function reduce(...chunks: (string | Buffer)[]): Reduction {
  const reducer = createReducer();
  for (const chunk of chunks) reducer.write(Buffer.from(chunk));
  return reducer.end();
}

export function numbered(count: number, line: (n: number) => string): string {
  return Array.from({ length: count }, (_, at) => `${line(at + 1)}\n`).join("");
}

export const NOISE = numbered(2500, (n) => `[info] compiled module ${n} in 3 ms`);
