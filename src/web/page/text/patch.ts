// Git's patch format, read for display.

export interface Line {
  kind: "added" | "removed" | "kept" | "remark";
  text: string;
  /** Its number before and after the change, where it has one. */
  before?: number;
  after?: number;
}

export interface Hunk {
  header: string;
  lines: Line[];
}

export interface FilePatch {
  path: string;
  /** What happened to the file itself, such as a rename or a new mode. */
  notes: string[];
  hunks: Hunk[];
  added: number;
  removed: number;
}

const NOTES: [RegExp, string][] = [
  [/^new file mode 120000$/, "new symbolic link"],
  [/^new file mode 100755$/, "new, executable"],
  [/^new file mode \d+$/, "new"],
  [/^deleted file mode \d+$/, "deleted"],
  [/^rename from (.*)/s, "was $1"],
  [/^new mode 100755$/, "now executable"],
  [/^new mode 100644$/, "no longer executable"],
  [/^Binary files .*/s, "binary"],
];

// Only \n ends a line of a patch. With the `m` flag, a file's own \r or U+2028 could pass for the start of a header.
export function parsePatch(patch: string): FilePatch[] {
  return `\n${patch.replace(/\n$/, "")}`.split("\ndiff --git ").slice(1).map(fileOf);
}

function fileOf(text: string): FilePatch {
  const [head = "", ...bodies] = text.split(/\n(?=@@ )/);
  const [names = "", ...headers] = head.split("\n");
  const hunks = bodies.map(hunkOf);
  const count = (kind: Line["kind"]): number =>
    hunks.reduce((sum, { lines }) => sum + lines.filter((line) => line.kind === kind).length, 0);
  const notes = headers.flatMap((header) => {
    const [pattern, note = ""] = NOTES.find(([known]) => known.test(header)) ?? [];
    return pattern ? header.replace(pattern, note) : [];
  });
  // But for a rename the two names are one, which settles where a name with spaces ends.
  const renamed = headers.find((header) => header.startsWith("rename to "))?.slice("rename to ".length);
  const path = renamed ?? names.slice((names.length + 1) / 2).replace("b/", "");
  return { path, notes, hunks, added: count("added"), removed: count("removed") };
}

function hunkOf(text: string): Hunk {
  const [header = "", ...rows] = text.split("\n");
  const [, from = "1", to = "1"] = /^@@ -(\d+)\S* \+(\d+)/.exec(header) ?? [];
  let [before, after] = [Number(from), Number(to)];
  const lines = rows.map((row): Line => {
    const text = row.slice(1).replace(/\r$/, "");
    if (row.startsWith("+")) return { kind: "added", text, after: after++ };
    if (row.startsWith("-")) return { kind: "removed", text, before: before++ };
    if (row.startsWith("\\")) return { kind: "remark", text: text.trim() };
    return { kind: "kept", text, before: before++, after: after++ };
  });
  return { header, lines };
}
