// How the sessions that were given a lesson ended, beside those that were not.
import type { Lesson } from "./lesson.ts";
import { chanceOfGap, type Tally } from "./significance.ts";

export interface PastSession {
  at: number;
  project: string;
  verified: boolean;
  lessons: readonly string[];
}

export interface LessonRecord {
  with: Tally;
  without: Tally;
  /** Null unless the counts bear a claim. */
  finding: "better" | "worse" | "never-fires" | "always-fires" | null;
}

/** Sessions since a lesson was added, before its firing never or always is remarked on. */
const ENOUGH_SESSIONS = 20;
const ALWAYS = 0.95;
/** Stricter than the usual 5%, since a workspace has many lessons and one of twenty would pass that by luck. */
const SIGNIFICANT = 0.01;

/** `added` is when the lesson was first committed. */
export function recordOf(lesson: Lesson, added: number, past: readonly PastSession[]): LessonRecord {
  const sessions = past.filter(({ project }) => lesson.project === undefined || project === lesson.project);
  const had = ({ lessons }: PastSession): boolean => lessons.includes(lesson.id);
  const tallies = {
    with: tallyOf(sessions.filter(had)),
    without: tallyOf(sessions.filter((session) => !had(session))),
  };

  const since = lesson.status === "active" ? sessions.filter(({ at }) => at >= added) : [];
  const hasTriggers = lesson.keywords.length + lesson.patterns.length > 0;
  let finding = gapOf(tallies.with, tallies.without);
  if (since.length >= ENOUGH_SESSIONS) {
    if (tallies.with.sessions === 0) finding = "never-fires";
    else if (hasTriggers && since.filter(had).length >= since.length * ALWAYS) finding ??= "always-fires";
  }
  return { ...tallies, finding };
}

function tallyOf(sessions: readonly PastSession[]): Tally {
  return { sessions: sessions.length, verified: sessions.filter(({ verified }) => verified).length };
}

function gapOf(given: Tally, rest: Tally): LessonRecord["finding"] {
  if (given.sessions === 0 || rest.sessions === 0 || chanceOfGap(given, rest) >= SIGNIFICANT) return null;
  return given.verified / given.sessions > rest.verified / rest.sessions ? "better" : "worse";
}
