import { stripVTControlCharacters } from "node:util";
import type { Reducer, Reduction } from "./diagnostic.ts";
import { Excerpts } from "./excerpts.ts";
import { Findings } from "./findings.ts";
import { FORMATS } from "./formats/all.ts";
import { Blocks, linesOf, withoutTimestamp } from "./lines.ts";
import { BUDGET, costOf, render } from "./render.ts";
import { Skimmer } from "./skim.ts";

const PIECE = 64 * 1024;
/** Output that could still fit whole once its colour codes are gone. */
const SHORT = 8 * BUDGET;

export function createReducer(): Reducer {
  const blocks = new Blocks();
  const findings = new Findings(FORMATS);
  const excerpts = new Excerpts();
  const skimmer = new Skimmer({ read, skip: (lines) => excerpts.skip(lines) });
  const start: Buffer[] = [];
  let size = 0;

  function read(block: Buffer): number {
    const before = excerpts.count;
    for (const shown of linesOf(block)) {
      const line = withoutTimestamp(shown);
      findings.read(line);
      excerpts.read(line);
    }
    return excerpts.count - before;
  }

  function write(chunk: Buffer): void {
    size += chunk.length;
    if (size <= SHORT) start.push(Buffer.from(chunk));
    for (let at = 0; at < chunk.length; at += PIECE) {
      const block = blocks.take(chunk.subarray(at, at + PIECE));
      if (block) skimmer.take(block);
    }
  }

  function end(): Reduction {
    const rest = blocks.rest();
    if (rest) skimmer.take(rest);
    skimmer.end();
    const whole = size <= SHORT ? stripVTControlCharacters(Buffer.concat(start).toString()) : undefined;
    const fits = whole !== undefined && costOf(whole) <= BUDGET;
    return {
      text: fits ? whole : render(findings.failures, findings.total, excerpts),
      cut: !fits,
      diagnostics: findings.failures.map(({ test, file, line, message }) => ({ test, file, line, message })),
      failures: skimmer.skipped ? [] : findings.names(),
    };
  }

  return { write, end };
}
