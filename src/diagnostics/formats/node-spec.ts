import { explain, type Failure, type Format, locateAtFrame } from "../format.ts";

const TREE = /^( *)([▶✖]) (.+)/;
const PLACE = /^test at (.+):\d+:\d+$/;
const FAILED = /^✖ (.+?)(?: \([\d.]+ms\))?$/;
const INDENT = 2;
const DEEPEST = 20;

/** The spec reporter of `node --test`: a tree of results, then each failure again, with its error. */
export const nodeSpec: Format = (report) => {
  const ancestors: string[] = [];
  // The list at the end leaves out a test's suites, but repeats its line of the tree exactly, duration and all.
  const suitesOf = new Map<string, string[]>();
  let listing = false;
  let suite: string | undefined;
  let open: Failure | undefined;

  function readTree(line: string): void {
    const [, indent = "", mark, text] = TREE.exec(line) ?? [];
    if (text === undefined) return;
    ancestors.splice(Math.min(indent.length / INDENT, DEEPEST));
    if (mark === "▶") ancestors.push(text);
    else if (ancestors.length > 0) suitesOf.set(`✖ ${text}`, [...ancestors]);
  }

  function readList(line: string): void {
    if (line === "" || line.startsWith(" ")) {
      if (open) describe(open, line);
      return;
    }
    const [, name] = FAILED.exec(line) ?? [];
    const counts = name !== undefined && !/ms\) # /.test(line);
    open = counts ? report.add({ suite, test: [...(suitesOf.get(line) ?? []), name].join(" > ") }) : undefined;
    suite = PLACE.exec(line)?.[1];
    listing = suite !== undefined || /^[✖⚠] /.test(line);
  }

  return (line) => {
    if (line === "✖ failing tests:") listing = true;
    else if (listing) readList(line);
    else readTree(line);
  };
};

function describe(failure: Failure, line: string): void {
  if (line.trimStart().startsWith("at ")) locateAtFrame(failure, line);
  else if (failure.line === undefined) explain(failure, line);
}
