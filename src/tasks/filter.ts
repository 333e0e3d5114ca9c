import type { Priority, State } from "./task.ts";
import type { Ranked, Tier } from "./world.ts";

/** A task must pass every part that is given: any one of a part's values, but all of the `words`. */
export interface Filter {
  states?: readonly State[];
  priorities?: readonly Priority[];
  tiers?: readonly Tier[];
  tags?: readonly string[];
  projects?: readonly string[];
  /** Parts of its id, title or tags. */
  words?: readonly string[];
  ready?: boolean;
}

export function passes({ task, tier, held }: Ranked, filter: Filter): boolean {
  const fold = (text: string): string => text.normalize("NFKC").toLowerCase().replace(/^#/, "");
  const anyOf = (wanted: readonly string[] | undefined, ...actual: string[]): boolean =>
    !wanted?.length || wanted.some((value) => actual.map(fold).includes(fold(value)));
  const mentions = (word: string): boolean =>
    [task.id, task.title, ...task.tags].some((text) => fold(text).includes(fold(word)));
  return (
    (!filter.ready || !held) &&
    anyOf(filter.states, task.state) &&
    anyOf(filter.priorities, task.priority) &&
    anyOf(filter.tiers, tier) &&
    anyOf(filter.tags, ...task.tags) &&
    anyOf(filter.projects, task.project ?? ".") &&
    (filter.words ?? []).every(mentions)
  );
}
