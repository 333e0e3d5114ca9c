// What the journal adds up to. Selection needs only this, however long the journal grows.
import type { State } from "../../tasks/task.ts";
import type { Entry, SessionFacts } from "./entry.ts";
import type { OutcomeName } from "./outcome.ts";

const TRAIL_LENGTH = 8;

export interface TaskHistory {
  /** When its latest entry was written. */
  at: number;
  /** Its last session, unless a person has decided on it since. */
  last?: { outcome: OutcomeName; attempts: number; state: State; fingerprint: string; clears: boolean };
  /** When a session last ran to an end that a chore can rest on. */
  lastRun?: number;
  /** Its latest result, and the entry that tells of it. */
  result?: { entry: string; commit: string; branch: string };
  /** The commit whose work the next session goes on with. */
  carry?: string;
  /** The entries of the work in hand, oldest first. */
  trail: string[];
  /** The trail ended in a result, so a new session starts afresh. */
  closed?: boolean;
  /** How often a pull request has sent the work in hand back, and for what. */
  feedback?: { rounds: number; heard: string[] };
}

export interface DayHistory {
  cost: number;
  modelSessions: number;
  outcomes: Partial<Record<OutcomeName, number>>;
}

export interface History {
  tasks: Map<string, TaskHistory>;
  days: Map<string, DayHistory>;
}

export function addEntry(history: History, { path, facts }: Entry): void {
  const before = history.tasks.get(facts.task) ?? { at: 0, trail: [] };
  const at = Date.parse(facts.ended);
  const trail = [...(facts.kind === "session" && before.closed ? [] : before.trail), path].slice(-TRAIL_LENGTH);

  if (facts.kind === "session") {
    // Two clones worked at once, and the one that came to nothing must not hide the other's result.
    const wasOvertaken =
      !facts.branch && before.last?.state === "ready_for_review" && Date.parse(facts.started) < before.at;
    if (!wasOvertaken) history.tasks.set(facts.task, { ...afterSession(before, path, facts), at, trail });
    addToDay(history, path.split("/")[1] ?? "", facts);
  } else if (facts.kind === "merge") {
    history.tasks.set(facts.task, { at, trail, result: before.result, lastRun: at, closed: true });
  } else {
    const { rounds = 0, heard = [] } = before.feedback ?? {};
    const feedback = facts.heard ? { rounds: rounds + 1, heard: [...heard, ...facts.heard] } : before.feedback;
    history.tasks.set(facts.task, { at, trail, result: before.result, carry: facts.commit ?? before.carry, feedback });
  }
}

function afterSession(before: TaskHistory, entry: string, facts: SessionFacts): Omit<TaskHistory, "at" | "trail"> {
  const { outcome, attempts, state, fingerprint, clears, commit, branch, landing } = facts;
  const closed = ["verified", "unverified", "unchanged"].includes(outcome) && landing !== "repair";
  const goesOn = outcome === "blocked" || outcome === "deferred" || landing === "repair";
  return {
    last: { outcome, attempts, state, fingerprint, clears },
    lastRun: closed ? Date.parse(facts.started) : before.lastRun,
    result: commit && branch ? { entry, commit, branch } : before.result,
    carry: goesOn ? (commit ?? undefined) : undefined,
    closed,
    feedback: before.closed ? undefined : before.feedback,
  };
}

function addToDay(history: History, name: string, { usage, outcome, model }: SessionFacts): void {
  const day = history.days.get(name) ?? { cost: 0, modelSessions: 0, outcomes: {} };
  day.cost += usage.cost ?? 0;
  day.modelSessions += model === null ? 0 : 1;
  day.outcomes[outcome] = (day.outcomes[outcome] ?? 0) + 1;
  history.days.set(name, day);
}
