import { isPlannedNext } from "./dialects/gptme.ts";
import { refuseDamage } from "./syntax/document.ts";
import type { Splice } from "./syntax/encoding.ts";
import { headingOf, proseLines } from "./syntax/markdown.ts";
import { lineAt } from "./syntax/node.ts";

export interface QueueItem {
  /** Its first paragraph, without the list marker and the checkbox. */
  text: string;
  /** The lines under that. */
  details: string[];
  line: number;
  /** Ticked or struck through. */
  passed: boolean;
  /** As in `  3. `, for the item that comes next. */
  marker: string;
  end: number;
}

const ITEM = /^(\s*)(?:[-*+•–]|\d+[.)])(?:\s+|$)(?:\[([ xX✓✔-]?)\](?:\s+|$))?/;
const PASSED = /^(?:[*_]*~~|<(?:s|del|strike)>|[✅✔☑❌])/u;
const RULE = /^\s*([-*_])(?:\s*\1){2,}\s*$/;

/** The top-level items of a queue. In gptme's, only those under "Planned Next". */
export function queueItems(text: string, onlyPlanned: boolean): QueueItem[] {
  refuseDamage(text);
  const items: QueueItem[] = [];
  let section: number | undefined;
  let open: { item: QueueItem; indent: number } | undefined;
  let [line, counted] = [1, 0];
  for (const { text: written, start, end } of proseLines(text, /^---\n\w+:[\s\S]*?\n---\n/.exec(text)?.[0].length)) {
    const heading = headingOf(written);
    if (heading && isPlannedNext(heading.text)) section = heading.level;
    else if (heading && heading.level <= (section ?? 0)) section = undefined;
    if (!written.trim() || (onlyPlanned && section === undefined)) continue;

    const marker = RULE.test(written) ? null : ITEM.exec(written);
    const indent = (/^\s*/.exec(written)?.[0] ?? "").replaceAll("\t", "    ").length;
    if (open && indent > open.indent + 1)
      extend(open.item, written.trim().replace(/\s+/g, " "), !marker && start === open.item.end + 1, end);
    else if (!marker) open = undefined;
    else {
      [line, counted] = [line + lineAt(text, start, counted) - 1, start];
      const rest = written.slice(marker[0].length).trim().replace(/\s+/g, " ");
      const passed = Boolean(marker[2]?.trim()) || PASSED.test(rest);
      open = { indent, item: { text: rest, details: [], line, passed, marker: marker[0], end } };
      items.push(open.item);
    }
  }
  return items;
}

function extend(item: QueueItem, text: string, wraps: boolean, end: number): void {
  if (wraps && item.details.length === 0 && !/^\W*\w+(?: \w+)?\W*:/.test(text)) item.text += ` ${text}`;
  else item.details.push(text);
  item.end = end;
}

/** Adds an item after the last one, in the same style. */
export function appendItem(text: string, onlyPlanned: boolean, item: string): Splice {
  const last = queueItems(text, onlyPlanned).at(-1);
  if (last) {
    const marker = last.marker.replace(/\d+/, (number) => `${Number(number) + 1}`).replace(/\[.?\]/, "[ ]");
    return { start: last.end, end: last.end, text: `\n${marker.trimEnd()} ${item}` };
  }
  const heading = onlyPlanned
    ? [...proseLines(text)].find((line) => isPlannedNext(headingOf(line.text)?.text ?? ""))
    : undefined;
  if (heading) return { start: heading.end, end: heading.end, text: `\n\n1. ${item}` };
  const gap = text === "" || text.endsWith("\n\n") ? "" : text.endsWith("\n") ? "\n" : "\n\n";
  return { start: text.length, end: text.length, text: `${gap}${onlyPlanned ? "## Planned Next\n\n" : ""}- ${item}\n` };
}
