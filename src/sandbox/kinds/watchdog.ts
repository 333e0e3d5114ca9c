import { readdirSync, readFileSync, statfsSync } from "node:fs";
import { totalmem } from "node:os";

export const MAX_PROCESSES = 1024;
const INTERVAL_MS = 100;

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
  return field(`${root}/proc/1/status`, /^Rss(?:Anon|Shmem):\s+(\d+)/gm) > 0;
}

function enforce(root: string, { memory, kill, end }: Caps): void {
  const pids = readdirSync(`${root}/proc`).filter((name) => /^\d+$/.test(name) && name !== "1");
  if (pids.length > MAX_PROCESSES) return end(`it ran more than ${MAX_PROCESSES} processes`);

  const files = bytesIn(`${root}/tmp`) + bytesIn(`${root}/dev`);
  const left = Math.min(memory, totalmem()) - files;
  if (left < 0) return end("the files in its /tmp outgrew sandbox.memory");

  const resident = pids.map((pid) => field(`${root}/proc/${pid}/status`, /^RssAnon:\s+(\d+)/gm));
  if (sum(resident) <= left) return;
  // Forked processes share pages. Dividing those among them is slow, so it is only done to confirm.
  const shares = pids.map((pid) => field(`${root}/proc/${pid}/smaps_rollup`, /^Pss_Anon:\s+(\d+)/gm));
  const largest = pids[shares.indexOf(Math.max(...shares))];
  if (largest && sum(shares) > left) kill(largest);
}

function bytesIn(mount: string): number {
  const { blocks, bfree, bsize } = statfsSync(mount);
  return (blocks - bfree) * bsize;
}

function field(file: string, kilobytes: RegExp): number {
  try {
    return 1024 * sum([...readFileSync(file, "utf8").matchAll(kilobytes)].map((match) => Number(match[1])));
  } catch {
    return 0;
  }
}

function sum(numbers: number[]): number {
  return numbers.reduce((total, each) => total + each, 0);
}
