import type { Draft } from "./draft.ts";
import type { Lesson } from "./lesson.ts";
import { termsOf } from "./words.ts";

const NEGATION = /\b(?:never|not|no|avoid|don['’]?t)\b/i;
const SAME_RULE = 0.75;
/** Under the same title or keywords, a rule may be worded more freely and still be the same lesson. */
const SAME_RULE_ON_SAME_SUBJECT = 0.5;

/** The lesson that already says what `draft` says, if there is one. */
export function findNearDuplicate(draft: Draft, lessons: readonly Lesson[]): Lesson | undefined {
  return lessons
    .map((lesson) => ({ lesson, margin: marginOf(draft, lesson) }))
    .filter(({ margin }) => margin >= 0)
    .sort((a, b) => b.margin - a.margin)[0]?.lesson;
}

/** By how much the two are more alike than duplicates must be. */
function marginOf(draft: Draft, lesson: Lesson): number {
  const rule = lesson.body.replace(/^#.*/gm, "").trim() || lesson.title;
  // A rule and its opposite share nearly all their words.
  if (NEGATION.test(draft.rule) !== NEGATION.test(rule)) return -1;
  const subject = Math.max(
    overlap(draft.title, lesson.title),
    overlap(draft.keywords.join(" "), lesson.keywords.join(" ")),
  );
  return overlap(draft.rule, rule) - (subject >= SAME_RULE ? SAME_RULE_ON_SAME_SUBJECT : SAME_RULE);
}

/** The share of words that two texts have in common, from 0 to 1. */
function overlap(one: string, other: string): number {
  const [ours, theirs] = [new Set(termsOf(one)), new Set(termsOf(other))];
  const shared = [...ours].filter((term) => theirs.has(term)).length;
  return shared === 0 ? 0 : (2 * shared) / (ours.size + theirs.size);
}
