// A room's own repository: the recent history of one commit, and nothing else of the project's.
import { constants, copyFileSync, existsSync, mkdirSync, mkdtempSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { hasCode, namesIn, readIfThere, removeTree } from "./files.ts";
import { git } from "./git.ts";

const FETCH = [
  ...["--git-dir=.", "-c", "protocol.version=2", "fetch", "--depth=50"],
  ...["--quiet", "--keep", "--no-tags", "--no-write-fetch-head", "--no-auto-maintenance"],
  // The pack only crosses a pipe, so making it small would be time wasted.
  "--upload-pack=git -c pack.window=0 -c pack.compression=0 upload-pack",
];

/** Tells the next fetch what the store already has. */
const TIP = "refs/heads/fetched";

/**
 * Fetches `commit` into an empty store. A session's rooms differ by little, so the first fetch is kept in `seed`,
 * which no sandbox sees, and the later ones start from a copy of that.
 */
export async function fillStore(store: string, repo: string, commit: string, seed?: string): Promise<void> {
  const seeded = seed && readIfThere(join(seed, TIP))?.toString().trim();
  if (seed && seeded) copyHistory(seed, store, seeded);
  if (seeded !== commit) await git(store, [...FETCH, repo, commit]);
  if (seed && !seeded) keepSeed(store, seed, commit);
}

function keepSeed(store: string, seed: string, commit: string): void {
  const draft = mkdtempSync(`${seed}-`);
  copyHistory(store, draft, commit);
  try {
    renameSync(draft, seed);
  } catch (error) {
    removeTree(draft);
    if (!hasCode(error, "ENOTEMPTY", "EEXIST")) throw error;
  }
}

/** Copies, never links: a sandbox may write to its own store. */
function copyHistory(from: string, to: string, commit: string): void {
  for (const folder of ["objects/pack", "refs/heads"]) mkdirSync(join(to, folder), { recursive: true });
  const packs = namesIn(join(from, "objects/pack")).map((name) => `objects/pack/${name}`);
  for (const file of [...packs, "shallow"].filter((name) => existsSync(join(from, name))))
    copyFileSync(join(from, file), join(to, file), constants.COPYFILE_FICLONE);
  writeFileSync(join(to, TIP), `${commit}\n`);
}
