import type { Failure, Format } from "./format.ts";

const MOST_FAILURES = 2000;
/** Past this many, a failure keeps its message but not its detail, which would never be shown. */
const MOST_DETAILED = 100;

/** What the formats make of the lines. */
export class Findings {
  readonly failures: Failure[] = [];
  readonly #readers: ((line: string) => void)[];
  readonly #counts: { added: number; tallied: number }[] = [];

  constructor(formats: readonly Format[]) {
    this.#readers = formats.map((format) => this.#start(format));
  }

  read(line: string): void {
    for (const read of this.#readers) read(line);
  }

  /** How many failures there were, kept or not. */
  get total(): number {
    return this.#counts.reduce((sum, { added }) => sum + added, 0);
  }

  /** A name for each failure, or none at all if one of them could be missing. */
  names(): string[] {
    const someUnnamed = this.#counts.some(({ added, tallied }) => tallied > added);
    if (someUnnamed || this.total > this.failures.length) return [];
    return this.failures.map(nameOf).sort();
  }

  #start(format: Format): (line: string) => void {
    const count = { added: 0, tallied: 0 };
    this.#counts.push(count);
    return format({
      add: (known) => {
        count.added++;
        return this.#keep({ message: "", detail: [], ...known });
      },
      tally: (failed) => {
        count.tallied += failed;
      },
    });
  }

  #keep(failure: Failure): Failure {
    if (this.failures.length >= MOST_FAILURES) return failure;
    const previous = this.failures.at(-1);
    if (previous && this.failures.length > MOST_DETAILED) previous.detail = [];
    this.failures.push(failure);
    return failure;
  }
}

/** What differs between two runs of the same failure, and what stands in for it. */
const VOLATILE: readonly [RegExp, string][] = [
  [/(?<![\w.@/-])(?:file:\/\/)?\/(?:[\w.@+-]+\/)+/g, ""],
  [/(?<=\.[a-z]{1,6})(?::\d+){1,2}\b|(?<=\bline) \d+/g, ""],
  [/\b0x[\da-f]{6,}/gi, "0x"],
];

function nameOf({ suite, test, file, message }: Failure): string {
  // A test is known by its name. Its message holds values and timings, which change.
  const parts = test === undefined ? [suite ?? file, message] : [suite, test];
  const name = parts.filter(Boolean).join(": ");
  return VOLATILE.reduce((text, [pattern, standIn]) => text.replace(pattern, standIn), name);
}
