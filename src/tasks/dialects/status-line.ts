import { type MarkdownLine, proseLines } from "../syntax/markdown.ts";
import type { Range } from "../syntax/node.ts";
import type { State } from "../task.ts";
import { stateNamed } from "../vocabulary.ts";

const NEAR_THE_TOP = 12;
const LABEL = /^[\s>*_#+-]*(?:status|state)[\s*_]*[:：][^\p{L}\p{N}]*/iu;
const HEADING = /^#+ *(?:status|state):? *$/i;
const DECORATION = /^[^\p{L}\p{N}[]*/u;
const WORDS = /^[\p{L}'’]+(?:[ _/-][\p{L}'’]+){0,2}/u;

/** The range is that of the words that name the state. */
export interface StatusLine extends Range {
  words: string;
  state: State | undefined;
}

/** Finds `**Status:** Done (last week)` in a file that has no front matter to say it in. */
export function findStatusLine(text: string, from: number): StatusLine | undefined {
  let seen = 0;
  let previous = "";
  for (const line of proseLines(text, from)) {
    if (!line.text.trim()) continue;
    if (++seen > NEAR_THE_TOP) break;
    const labelled = statusAfter(LABEL, line);
    // What stands under a heading is often a report, which is no problem.
    const headed = HEADING.test(previous) ? statusAfter(DECORATION, line) : undefined;
    if (labelled || (headed?.state && !/\p{L}/u.test(text.slice(headed.end, line.end)))) return labelled ?? headed;
    previous = line.text;
  }
  return undefined;
}

function statusAfter(prefix: RegExp, line: MarkdownLine): StatusLine | undefined {
  const length = prefix.exec(line.text)?.[0].length;
  const phrase = length !== undefined && WORDS.exec(line.text.slice(length))?.[0];
  if (!phrase) return undefined;
  let words = phrase;
  while (!stateNamed(words) && words.includes(" ")) words = words.slice(0, words.lastIndexOf(" "));
  const state = stateNamed(words);
  if (!state) words = phrase;
  const start = line.start + length;
  return { words, state, start, end: start + words.length };
}
