import { randomBytes } from "node:crypto";

const STATUS_DIGITS = 3;

export interface Piece {
  output: Buffer;
  /** Set once the ending has been seen. */
  status?: number;
}

/**
 * The mark that follows a command's output, with its exit status. The end of the pipe cannot serve, since a background
 * process may hold it open.
 */
export class Ending {
  readonly #token = randomBytes(16).toString("hex");
  readonly #mark = Buffer.from(`\0${this.#token}`);
  #held: Buffer = Buffer.alloc(0);

  /** Prints the mark and the last command's status, in one write. */
  readonly script = `printf '\\000%s%0${STATUS_DIGITS}d' ${this.#token} $?`;

  /** Gives all that is surely output, and holds back what may be the start of the mark. */
  read(chunk: Buffer): Piece {
    const bytes = this.#held.length > 0 ? Buffer.concat([this.#held, chunk]) : chunk;
    const found = bytes.indexOf(this.#mark);
    const cut = found === -1 ? this.#partialMark(bytes) : found;
    const output = bytes.subarray(0, cut);
    this.#held = bytes.subarray(cut);
    const digits = this.#held.subarray(this.#mark.length, this.#mark.length + STATUS_DIGITS);
    return digits.length === STATUS_DIGITS ? { output, status: Number(digits.toString()) } : { output };
  }

  #partialMark(bytes: Buffer): number {
    const start = bytes.lastIndexOf(0);
    const begun = start !== -1 && bytes.subarray(start).equals(this.#mark.subarray(0, bytes.length - start));
    return begun ? start : bytes.length;
  }
}
