// The file of a lesson that a model proposes.
import { setKey } from "../tasks/front-matter.ts";
import type { Lesson } from "./lesson.ts";
import { parseLesson } from "./parse.ts";

export interface Draft {
  title: string;
  keywords: readonly string[];
  rule: string;
}

/** More would make a lesson that is merged into again and again match everything. */
const MOST_KEYWORDS = 16;

/** The model's words reach one quoted value and the body, so they cannot add a key. */
export function formatLesson(draft: Draft, keys: { status: string; project: string; session: string }): string {
  const all = { ...keys, origin: "model", keywords: draft.keywords.join(", ") };
  const body = Buffer.from(`---\n---\n# ${draft.title}\n\n${draft.rule}\n`);
  return Object.entries(all)
    .reduce((bytes: Buffer, [key, value]) => setKey(bytes, key, value), body)
    .toString();
}

/** The lesson's file with the draft's keywords added, if it has any that are new. */
export function withKeywordsOf(draft: Draft, lesson: Lesson, bytes: Buffer): string | undefined {
  const known = new Set(lesson.keywords.map((keyword) => keyword.toLowerCase()));
  const added = draft.keywords.filter((keyword) => !known.has(keyword.toLowerCase()));
  const keywords = [...lesson.keywords, ...added].slice(0, MOST_KEYWORDS);
  if (keywords.length <= lesson.keywords.length) return undefined;

  const text = setKey(bytes, "keywords", keywords.join(", ")).toString();
  // A person may have rewritten the keywords in a form that one line cannot replace.
  const read = parseLesson(lesson.id, Buffer.from(text));
  return "lesson" in read && read.lesson.keywords.join("\n") === keywords.join("\n") ? text : undefined;
}
