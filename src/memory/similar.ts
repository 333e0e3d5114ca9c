import type { Lesson } from "./lesson.ts";
import { stemOf, wordsOf } from "./words.ts";

interface Draft {
  title: string;
  keywords: readonly string[];
  rule: string;
}

const FILLER = new Set("a an the and or of to in on at for with by it is are be this that you always".split(" "));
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
  const [ours, theirs] = [stemsOf(one), stemsOf(other)];
  const shared = [...ours].filter((stem) => theirs.has(stem)).length;
  return shared === 0 ? 0 : (2 * shared) / (ours.size + theirs.size);
}

function stemsOf(text: string): Set<string> {
  return new Set(
    wordsOf(text)
      .filter((word) => !FILLER.has(word))
      .map(stemOf),
  );
}
