// A stored search index. Parsing all of it would take most of a second for 10,000 entries, so each term has a line of
// its own, and a search parses only the lines that it asks about:
//
//   checksum of the rest
//   everything but the terms, as JSON
//   ["invoic", where it occurs]
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { crc32 } from "node:zlib";
import type { AsPlainObject } from "minisearch";
import { writeAtomically } from "./files.ts";
import { stateDir } from "./state.ts";

export interface Snapshot {
  /** What each file was like when it was indexed. */
  stamps: ReadonlyMap<string, string>;
  index: AsPlainObject;
}

const FILE = "search-index";
/** Raise it when the layout, the fields or the terms of a text change. */
const VERSION = 1;

export function writeSnapshot(root: string, { stamps, index }: Snapshot): void {
  const header = { stamps: [...stamps], index: { ...index, index: [] } };
  const body = [header, ...index.index].map((line) => `${JSON.stringify(line)}\n`).join("");
  try {
    writeAtomically(join(stateDir(root), FILE), `${checksumOf(body)}\n${body}`);
  } catch {
    // A workspace that cannot be written can still be searched, only more slowly.
  }
}

/** The snapshot, with only the terms that start with one of `prefixes`. One that is missing or damaged is only a miss. */
export function readSnapshot(root: string, prefixes: readonly string[]): Snapshot | undefined {
  try {
    const file = readFileSync(join(root, ".cascade", FILE));
    const body = file.subarray(file.indexOf("\n") + 1);
    if (lineAt(file, 0) !== checksumOf(body)) return undefined;
    const { stamps, index } = JSON.parse(lineAt(body, 0));
    const starts = new Set(prefixes.flatMap((prefix) => startsOf(body, `\n["${prefix}`)));
    const terms = [...starts].map((start) => JSON.parse(lineAt(body, start + 1)));
    return { stamps: new Map(stamps), index: { ...index, index: terms } };
  } catch {
    return undefined;
  }
}

function checksumOf(body: string | Buffer): string {
  return `${VERSION} ${crc32(body)}`;
}

function lineAt(bytes: Buffer, start: number): string {
  return bytes.toString("utf8", start, bytes.indexOf("\n", start));
}

function startsOf(bytes: Buffer, text: string): number[] {
  const starts: number[] = [];
  for (let at = bytes.indexOf(text); at >= 0; at = bytes.indexOf(text, at + 1)) starts.push(at);
  return starts;
}
