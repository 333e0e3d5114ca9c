import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { writeAtomically } from "./files.ts";

/** The workspace's `.cascade/`, or a folder in it, made on first use. */
export function stateDir(root: string, ...folders: string[]): string {
  const state = join(root, ".cascade");
  const folder = join(state, ...folders);
  mkdirSync(folder, { recursive: true });
  if (!existsSync(join(state, ".gitignore"))) writeFileSync(join(state, ".gitignore"), "*\n");
  return folder;
}

/** What `writeCache` stored under the same key. A cache that is missing, damaged or outdated is only a miss. */
export function readCache<Value>(root: string, name: string, key = ""): Value | undefined {
  try {
    const stored = JSON.parse(readFileSync(join(root, ".cascade", name), "utf8"));
    return stored.key === key ? stored.value : undefined;
  } catch {
    return undefined;
  }
}

export function writeCache(root: string, name: string, value: unknown, key = ""): void {
  try {
    stateDir(root, dirname(name));
    writeAtomically(join(root, ".cascade", name), JSON.stringify({ key, value }));
  } catch {
    // A workspace that cannot be written can still be read, only more slowly.
  }
}
