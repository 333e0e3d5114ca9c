import { chmod, lstat, readdir, rm, rmdir, unlink } from "node:fs/promises";
import { hasCode } from "./files.ts";

/** Node's own `rm` queues a whole tree at once, and every other file operation then waits behind it. */
const FILES_AT_ONCE = 64;
const SLASH = Buffer.from("/");

/**
 * Removes a file or a folder, even where a tool made its contents read-only, as Go does. Links are not followed.
 * A checkout full of dependencies takes seconds, so this never blocks, and `signal` stops it part of the way.
 */
export async function removeTree(path: string, signal?: AbortSignal): Promise<void> {
  const found = await lstat(path).catch(ignoreMissing);
  if (found?.isDirectory()) await removeFolder(Buffer.from(path), signal);
  else if (found) await unlink(path).catch(ignoreMissing);
}

/** Paths are bytes, since a command may give a file a name that is no valid text. */
async function removeFolder(folder: Buffer, signal?: AbortSignal): Promise<void> {
  signal?.throwIfAborted();
  // A folder of another owner's refuses this, and may yet be removable.
  await chmod(folder, 0o700).catch(() => {});
  const entries = (await readdir(folder, { withFileTypes: true, encoding: "buffer" }).catch(ignoreMissing)) ?? [];
  const pathOf = ({ name }: { name: Buffer }): Buffer => Buffer.concat([folder, SLASH, name]);

  const files = entries.filter((entry) => !entry.isDirectory());
  while (files.length > 0) {
    signal?.throwIfAborted();
    await Promise.all(files.splice(-FILES_AT_ONCE).map((file) => unlink(pathOf(file)).catch(ignoreMissing)));
  }
  for (const entry of entries.filter((entry) => entry.isDirectory())) await removeFolder(pathOf(entry), signal);
  // A process that was dying may have written something meanwhile.
  await rmdir(folder).catch(() => rm(folder, { recursive: true, force: true, maxRetries: 2 }));
}

function ignoreMissing(error: unknown): undefined {
  if (!hasCode(error, "ENOENT", "ENOTDIR")) throw error;
}
