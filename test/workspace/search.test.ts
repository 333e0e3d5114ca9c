import { readFileSync, rmSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, expect, test, vi } from "vitest";
import { search } from "../../src/workspace/search.ts";
import { folderWith } from "./notes-folder.ts";

const NOTES = {
  "knowledge/billing.md": "# Billing\nWe bill monthly.\n\nTax is apart.\nInvoices are rounded half to even.\n",
  "journal/2025-03-01.md": "# Notes\nSent an invoice by hand.\n",
  "journal/2025-03-02/deploy.md": "---\noutcome: failed\n---\n# Deploy\nThe café's 数据库 migration broke.\n",
  "tasks/invoices.md": "# Invoices are rounded\n",
};

const paths = async (root: string, query: string): Promise<string[]> =>
  (await search(root, query)).map(({ path }) => path);

/** Enough entries for the index to be stored, with the clock moved on so that none is too fresh to trust. */
async function indexed(): Promise<{ root: string; stored: string }> {
  const entries = Array.from({ length: 150 }, (_, n) => [
    `journal/old/${n}.md`,
    `Shipped ${"parcel ".repeat(n)} w${n}x`,
  ]);
  const root = folderWith({ ...NOTES, ...Object.fromEntries(entries) });
  vi.setSystemTime(Date.now() + 60_000);
  await search(root, "parcel");
  return { root, stored: join(root, ".cascade/search-index") };
}

afterEach(() => vi.useRealTimers());

test("notes and both layouts of journal are searched, best first, with the lines that match", async () => {
  expect(await search(folderWith(NOTES), "how do we round invoices?")).toEqual([
    { path: "knowledge/billing.md", title: "Billing", excerpt: "Invoices are rounded half to even." },
    { path: "journal/2025-03-01.md", title: "Notes", excerpt: "Sent an invoice by hand." },
  ]);
});

test.each(["CAFE", "数据库", "migr", "failed", "deploying"])("%j finds the entry", async (query) => {
  expect(await paths(folderWith(NOTES), query)).toEqual(["journal/2025-03-02/deploy.md"]);
});

test.each(["", "(*", "zebra", "constructor __proto__"])("%j finds nothing", async (query) => {
  expect(await search(folderWith(NOTES), query)).toEqual([]);
});

test("of equal matches, the latest come first, up to the limit", async () => {
  const root = folderWith(Object.fromEntries([1, 2, 3].map((day) => [`journal/2025-03-0${day}.md`, "# Same"])));
  expect((await search(root, "same", { limit: 2 })).map(({ path }) => path)).toEqual([
    "journal/2025-03-03.md",
    "journal/2025-03-02.md",
  ]);
});

test("an excerpt is redacted, and of a long line holds the part that matches", async () => {
  const token = `ghp_${"a1B2".repeat(9)}`;
  const root = folderWith({ "knowledge/a.md": `# ${token}\n${"filler ".repeat(5000)}deploy with ${token}` });
  const [hit] = await search(root, "deploy");
  expect(hit).toMatchObject({
    title: "[redacted]",
    excerpt: expect.stringMatching(/^.{0,240}deploy with \[redacted\]$/),
  });
});

test("every term is found in the stored index, which a search leaves as it is", async () => {
  const { root, stored } = await indexed();
  const { ino } = statSync(stored);
  for (let n = 0; n < 150; n += 7) expect(await paths(root, `w${n}x`)).toEqual([`journal/old/${n}.md`]);
  expect(await paths(root, "数据库")).toEqual(["journal/2025-03-02/deploy.md"]);
  expect(statSync(stored).ino).toBe(ino);
});

test("after edits, new files and deletions, the stored index answers as a fresh one does", async () => {
  const { root, stored } = await indexed();
  const billing = join(root, "knowledge/billing.md");
  const { atime, mtime } = statSync(billing);
  writeFileSync(billing, NOTES["knowledge/billing.md"].replace("rounded", "floored"));
  utimesSync(billing, atime, mtime);
  folderWith({ "journal/new.md": "Floored a parcel." }, root);
  rmSync(join(root, "journal/old/149.md"));

  expect(await paths(root, "rounded w149x")).toEqual([]);
  const warm = await search(root, "floored parcels");
  expect(warm.slice(0, 2).map(({ path }) => path)).toEqual(["journal/new.md", "knowledge/billing.md"]);
  rmSync(stored);
  expect(await search(root, "floored parcels")).toEqual(warm);
});

test.each([
  ["cut short", (text: string) => text.slice(0, text.indexOf('["invoic"'))],
  ["altered", (text: string) => text.replace('["invoic"', '["invoiz"')],
  ["empty", () => ""],
])("a stored index that is %s is made again", async (_, damage) => {
  const { root, stored } = await indexed();
  writeFileSync(stored, damage(readFileSync(stored, "utf8")));
  expect(await paths(root, "invoices")).toHaveLength(2);
});
