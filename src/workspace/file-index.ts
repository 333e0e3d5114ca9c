import { readFileSync, type Stats, statSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { crc32 } from "node:zlib";
import { writeAtomically } from "./files.ts";
import { stateDir } from "./state.ts";

/** Each file's path, stamp and value in turn: one flat list parses much faster than an object with a key a file. */
type Stored<Value> = (string | number | Value)[];

const WIDTH = 6;

/**
 * Remembers what was made of each of many files, until the file changes. A file is known by its inode, size,
 * modification time and change time. No program can set the last, so an edit that keeps size and time is still seen.
 */
export class FileIndex<Value> {
  readonly #root: string;
  readonly #name: string;
  readonly #key: string;
  readonly #opened = Date.now();
  readonly #stored: Stored<Value>;
  readonly #kept: Stored<Value> = [];
  #next = 0;
  #places: Map<unknown, number> | undefined;
  #added = false;

  /** `settings` is all that the values depend on, besides the files and the code of this installation. */
  constructor(root: string, name: string, settings: string) {
    const code = statSync(fileURLToPath(import.meta.url));
    this.#root = root;
    this.#name = name;
    this.#key = JSON.stringify([code.ino, code.ctimeMs, settings]);
    this.#stored = this.#load();
  }

  /** `stats` must have been taken before `make` reads the file, so that an edit between the two is seen next time. */
  get(path: string, stats: Stats, make: () => Value): Value {
    const { ino, size, mtimeMs, ctimeMs } = stats;
    const stored = this.#stored;
    const at = this.#placeOf(path);
    const same =
      at >= 0 &&
      stored[at + 1] === ino &&
      stored[at + 2] === size &&
      stored[at + 3] === mtimeMs &&
      stored[at + 4] === ctimeMs;
    const value = same ? (stored[at + 5] as Value) : make();
    if (same || this.#hasSettled(ctimeMs)) {
      this.#kept.push(path, ino, size, mtimeMs, ctimeMs, value);
      this.#added ||= !same;
    }
    return value;
  }

  /** Keeps only the files that were asked for. */
  save(): void {
    if (!this.#added && this.#kept.length === this.#stored.length) return;
    try {
      const body = Buffer.from(JSON.stringify(this.#kept));
      writeAtomically(
        join(stateDir(this.#root, "index"), this.#name),
        Buffer.concat([Buffer.from(this.#header(body)), body]),
      );
    } catch {
      // A workspace that cannot be written can still be read, only more slowly.
    }
  }

  /** A second write within one tick of the file system's clock would leave the same stamp. */
  #hasSettled(ctimeMs: number): boolean {
    const tick = ctimeMs % 1000 === 0 ? 2000 : 25;
    return ctimeMs + tick < this.#opened;
  }

  /** Files nearly always come in the order of last time. */
  #placeOf(path: string): number {
    let at = this.#next;
    if (this.#stored[at] !== path) {
      this.#places ??= new Map(
        Array.from({ length: this.#stored.length / WIDTH }, (_, n) => [this.#stored[n * WIDTH], n * WIDTH]),
      );
      at = this.#places.get(path) ?? -1;
    }
    if (at >= 0) this.#next = at + WIDTH;
    return at;
  }

  #header(body: Buffer): string {
    return `${crc32(body)} ${this.#key}\n`;
  }

  #load(): Stored<Value> {
    try {
      const bytes = readFileSync(join(this.#root, ".cascade", "index", this.#name));
      const start = bytes.indexOf("\n") + 1;
      const body = bytes.subarray(start);
      return bytes.toString("utf8", 0, start) === this.#header(body) ? JSON.parse(body.toString()) : [];
    } catch {
      return [];
    }
  }
}
