import { stripVTControlCharacters } from "node:util";

const NEWLINE = 0x0a;
/** Of a longer line, only the two ends are kept. */
const LONGEST_LINE = 8192;
const CI_TIMESTAMP = /^\uFEFF?(?:[^\t]{1,80}\t[^\t]{1,120}\t\uFEFF?)?\[?\d{4}-\d\d-\d\dT[\d:.]{8,18}Z\]? ?/;
const UNPRINTABLE = /[^\P{Cc}\t]+|\uFFFD+/gu;
const NOT_PLAIN_ASCII = /[^\t -~]/;

/** Regroups chunks into blocks of whole lines, so that no line or character is split between two. */
export class Blocks {
  #unfinished: Buffer = Buffer.alloc(0);

  /** The lines that `chunk` completes, without the last newline. */
  take(chunk: Buffer): Buffer | undefined {
    const last = chunk.lastIndexOf(NEWLINE);
    if (last < 0) {
      this.#unfinished = endsOf(Buffer.concat([this.#unfinished, chunk]));
      return undefined;
    }
    const block = Buffer.concat([this.#unfinished, chunk.subarray(0, last)]);
    this.#unfinished = endsOf(chunk.subarray(last + 1));
    return block;
  }

  rest(): Buffer | undefined {
    return this.#unfinished.length > 0 ? this.#unfinished : undefined;
  }
}

/** The lines of a block as a terminal would leave them. Each is a copy, so keeping one does not keep the block. */
export function* linesOf(block: Buffer): Generator<string> {
  for (let start = 0; start <= block.length; ) {
    const newline = block.indexOf(NEWLINE, start);
    const end = newline < 0 ? block.length : newline;
    const isLong = end - start > LONGEST_LINE;
    yield asShown(isLong ? endsOf(block.subarray(start, end)).toString() : block.toString("utf8", start, end));
    start = end + 1;
  }
}

export function withoutTimestamp(line: string): string {
  return line.replace(CI_TIMESTAMP, "");
}

function endsOf(line: Buffer): Buffer {
  if (line.length <= LONGEST_LINE) return Buffer.from(line);
  return Buffer.concat([line.subarray(0, LONGEST_LINE / 2), line.subarray(-LONGEST_LINE / 2)]);
}

function asShown(line: string): string {
  if (!NOT_PLAIN_ASCII.test(line)) return line.trimEnd();
  const text = stripVTControlCharacters(line).trimEnd();
  return text.slice(text.lastIndexOf("\r") + 1).replace(UNPRINTABLE, "\uFFFD");
}
