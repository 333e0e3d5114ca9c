import { proseLines } from "../syntax/markdown.ts";
import type { Range } from "../syntax/node.ts";
import type { State } from "../task.ts";
import { stateNamed } from "../vocabulary.ts";

const NEAR_THE_TOP = 12;
const LABEL = /^[\s>*_#+-]*(?:status|state)[\s*_]*[:：][^\p{L}\p{N}]*/iu;
const WORDS = /^[\p{L}'’]+(?:[ _/-][\p{L}'’]+){0,2}/u;

/** The range is that of the words that name the state. */
export interface StatusLine extends Range {
  words: string;
  state: State | undefined;
}

/** Finds `**Status:** Done (last week)` in a file that has no front matter to say it in. */
export function findStatusLine(text: string, from: number): StatusLine | undefined {
  let seen = 0;
  for (const line of proseLines(text, from)) {
    if (line.text.trim() && ++seen > NEAR_THE_TOP) break;
    const label = LABEL.exec(line.text)?.[0];
    const phrase = label && WORDS.exec(line.text.slice(label.length))?.[0];
    if (!label || !phrase) continue;
    let words = phrase;
    while (!stateNamed(words) && words.includes(" ")) words = words.slice(0, words.lastIndexOf(" "));
    const state = stateNamed(words);
    if (!state) words = phrase;
    const start = line.start + label.length;
    return { words, state, start, end: start + words.length };
  }
  return undefined;
}
