import type { VNode } from "preact";
import { useMemo, useState } from "preact/hooks";
import { highlightHunk } from "../text/highlight.ts";
import { type FilePatch, type Hunk, parsePatch } from "../text/patch.ts";
import { Some } from "./controls.tsx";
import { Literal } from "./literal.tsx";

/** A file that changes more lines starts folded. */
const LONG = 400;
const SIGNS = { added: "+", removed: "−", kept: "", remark: "" };
const TAGS = { added: "ins", removed: "del", kept: "span", remark: "span" } as const;

export function Diff({ patch }: { patch: string }): VNode {
  const files = useMemo(() => parsePatch(patch), [patch]);
  return (
    <div class="diff">
      <Some of={files} size={30}>
        {(file) => <File key={`${file.path} ${file.notes}`} file={file} />}
      </Some>
    </div>
  );
}

function File({ file: { path, notes, hunks, added, removed } }: { file: FilePatch }): VNode {
  const [open, setOpen] = useState(added + removed <= LONG);
  // The page is drawn again at every look at the server, and a diff does not change.
  const body = useMemo(
    () => open && hunks.map((hunk) => <HunkLines key={hunk.header} hunk={hunk} path={path} />),
    [open, hunks],
  );
  return (
    <details class="file" open={open} onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary>
        <span class="path">
          <Literal text={path} />
        </span>
        <span class="muted">{notes.join(", ")}</span>
        <span class="tally">
          {added > 0 && <span class="good">+{added}</span>} {removed > 0 && <span class="bad">−{removed}</span>}
        </span>
      </summary>
      {body}
    </details>
  );
}

function HunkLines({ hunk: { header, lines }, path }: { hunk: Hunk; path: string }): VNode {
  const runs = useMemo(() => highlightHunk(lines, path), [lines]);
  return (
    <>
      <div class="hunk">{header}</div>
      <Some of={lines} size={1000}>
        {(line) => {
          const Tag = TAGS[line.kind];
          return (
            <div class={`line ${line.kind}`}>
              <span class="number">{line.before}</span>
              <span class="number">{line.after}</span>
              <span class="sign">{SIGNS[line.kind]}</span>
              <Tag>
                {(runs.get(line) ?? [{ text: line.text }]).map((run, at) => (
                  <span key={at} class={run.class}>
                    <Literal text={run.text} />
                  </span>
                ))}
              </Tag>
            </div>
          );
        }}
      </Some>
    </>
  );
}
