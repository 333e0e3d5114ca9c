// A lock is a folder that holds one token, named after its holder. Renaming a folder onto it succeeds only while it
// is absent or empty, so taking it is atomic. Freeing a dead holder's lock removes that holder's token by name, so a
// process that comes late can never remove its successor's.
import { mkdirSync, renameSync, rmdirSync, rmSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { MINUTE } from "../tasks/duration.ts";
import { Deferral } from "./errors.ts";
import { hasCode, namesIn, readIfThere } from "./files.ts";
import { fateOf, type Holder, thisProcess } from "./holder.ts";
import { stateDir } from "./state.ts";

export type Lock = Disposable;

const HEARTBEAT = MINUTE / 4;
const SILENCE = 10 * MINUTE;

export function tryLock(root: string, name: string): Lock | undefined {
  const lock = join(stateDir(root, "locks"), name);
  for (const token of namesIn(lock)) {
    if (isAlive(join(lock, token))) return undefined;
    rmSync(join(lock, token), { force: true });
  }

  const token = `${process.pid}-${Math.random().toString(36).slice(2)}`;
  const draft = `${lock}.${token}.draft`;
  try {
    mkdirSync(draft);
    writeFileSync(join(draft, token), JSON.stringify(thisProcess()));
    renameSync(draft, lock);
  } catch (error) {
    rmSync(draft, { recursive: true, force: true });
    if (hasCode(error, "ENOTEMPTY", "EEXIST")) return undefined;
    throw error;
  }
  return hold(lock, join(lock, token));
}

export function isLocked(root: string, name: string): boolean {
  const lock = join(root, ".cascade", "locks", name);
  return namesIn(lock).some((token) => isAlive(join(lock, token)));
}

/** The lock under which tasks are claimed and the person's checkout is written. It is held for moments only. */
export async function lockWorkspace(root: string, patience: number, signal?: AbortSignal): Promise<Lock> {
  for (const start = performance.now(); performance.now() - start <= patience; await sleep(15)) {
    signal?.throwIfAborted();
    const lock = tryLock(root, "workspace");
    if (lock) return lock;
  }
  throw new Deferral("busy", "Another Cascade process is keeping this workspace busy. Try again when it has finished.");
}

function isAlive(token: string): boolean {
  const holder = readHolder(token);
  if (!holder) return false;
  // A sleeping laptop looks just like a dead holder, so age counts only for a holder that cannot be seen at all.
  const fate = fateOf(holder);
  if (fate !== "unknown") return fate === "alive";
  return Date.now() - (statSync(token, { throwIfNoEntry: false })?.mtimeMs ?? 0) < SILENCE;
}

/** A token is written whole before it takes the lock, so only a power cut leaves one unreadable. */
function readHolder(token: string): Holder | undefined {
  const text = readIfThere(token)?.toString() ?? "";
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

function hold(lock: string, token: string): Lock {
  const heartbeat = setInterval(() => quietly(() => utimesSync(token, new Date(), new Date())), HEARTBEAT).unref();
  return {
    [Symbol.dispose]() {
      clearInterval(heartbeat);
      rmSync(token, { force: true });
      quietly(() => rmdirSync(lock));
    },
  };
}

/** For steps that fail when `.cascade/` was deleted, or when the lock already has its next holder. */
function quietly(step: () => void): void {
  try {
    step();
  } catch (error) {
    if (!hasCode(error, "ENOENT", "ENOTEMPTY", "EEXIST")) throw error;
  }
}
