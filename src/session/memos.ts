// What a model has asked to have kept. A memo is logged with its call's result, so a kill keeps both or neither.
import type { Logged, Memo } from "./events.ts";

/** In characters. The blackboard is in every opening prompt after the first. */
export const BLACKBOARD_CAP = 6000;

export type MemoOf<Kind extends Memo["kind"]> = Extract<Memo, { kind: Kind }>;

export function memosOf<Kind extends Memo["kind"]>(events: readonly Logged[], kind: Kind): MemoOf<Kind>[] {
  return events
    .map((event) => (event.type === "tool.completed" ? event.memo : undefined))
    .filter((memo): memo is MemoOf<Kind> => memo?.kind === kind);
}

/** The notes that earlier attempts left, and this session's on top. */
export function blackboardOf(events: readonly Logged[]): string[] {
  const inherited = events.find((event) => event.type === "session.started")?.blackboard ?? [];
  return memosOf(events, "note").reduce(withNote, inherited);
}

/** The oldest notes make room for a new one. */
export function withNote(notes: readonly string[], { text, replace }: MemoOf<"note">): string[] {
  const kept = replace ? [text] : [...notes.filter((note) => note !== text), text];
  while (kept.length > 1 && kept.join("\n\n").length > BLACKBOARD_CAP) kept.shift();
  return kept;
}
