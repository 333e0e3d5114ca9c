import { readdirSync, readFileSync, statfsSync } from "node:fs";

export const MAX_PROCESSES = 1024;
/** For the kernel's own limits, which count threads. */
export const MAX_THREADS = 4096;
const INTERVAL_MS = 100;
const RESIDENT = /^RssAnon:\s+(\d+)/m;
const OWN_SHARE = /^Pss_Anon:\s+(\d+)/m;

interface Caps {
  memory: number;
  /** Kills one process, by its id inside. */
  kill(pid: string): void;
  /** Ends the whole sandbox. */
  end(cause: string): void;
}

/**
 * Holds a sandbox to its caps by looking at it, which needs no privilege. A limit on address space or data would break
 * the JVM, Go and sanitizers, which map far more than they use. `root` is the sandbox's `/`, seen from the host.
 */
export function watch(root: string, caps: Caps): () => void {
  const timer = setInterval(() => {
    try {
      enforce(root, caps);
    } catch {
      // The sandbox has just ended.
    }
  }, INTERVAL_MS).unref();
  return () => clearInterval(timer);
}

export function canWatch(root: string): boolean {
  return bytes(`${root}/proc/1/smaps_rollup`, OWN_SHARE) > 0;
}

function enforce(root: string, { memory, kill, end }: Caps): void {
  const pids = readdirSync(`${root}/proc`).filter((name) => /^\d+$/.test(name) && name !== "1");
  // Files in these two are held in memory.
  const left = memory - bytesIn(`${root}/tmp`) - bytesIn(`${root}/dev`);
  if (pids.length > MAX_PROCESSES) {
    end(`it ran more than ${MAX_PROCESSES} processes`);
  } else if (left < 0) {
    end("the files in its /tmp outgrew sandbox.memory");
  } else {
    const largest = overBudget(root, pids, left);
    if (largest) kill(largest);
  }
}

/** The largest process, if together they use more than `budget`. */
function overBudget(root: string, pids: string[], budget: number): string | undefined {
  if (sum(pids.map((pid) => bytes(`${root}/proc/${pid}/status`, RESIDENT))) <= budget) return undefined;
  // Forked processes share pages. Dividing those among them is slow, so it is only done to confirm.
  const shares = pids.map((pid) => bytes(`${root}/proc/${pid}/smaps_rollup`, OWN_SHARE));
  return sum(shares) > budget ? pids[shares.indexOf(Math.max(...shares))] : undefined;
}

function bytesIn(mount: string): number {
  const { blocks, bfree, bsize } = statfsSync(mount);
  return (blocks - bfree) * bsize;
}

function bytes(file: string, kilobytes: RegExp): number {
  try {
    return 1024 * Number(kilobytes.exec(readFileSync(file, "utf8"))?.[1] ?? 0);
  } catch {
    return 0;
  }
}

function sum(numbers: number[]): number {
  return numbers.reduce((total, each) => total + each, 0);
}
