import { parse, stringify } from "yaml";
import * as z from "zod";
import { STATES } from "../../tasks/task.ts";
import { checkRecordSchema, flagSchema, outcomeSchema } from "./outcome.ts";

const instant = z.iso.datetime();
// Commits are handed to git as arguments, so nothing but an object id may stand here.
const commit = z.string().regex(/^[0-9a-f]{40,64}$/);

const sessionSchema = z
  .object({
    format: z.literal(1),
    kind: z.literal("session"),
    session: z.string(),
    task: z.string(),
    title: z.string(),
    project: z.string(),
    tier: z.enum(["primary", "secondary", "tertiary"]),
    started: instant,
    ended: instant,
    base: commit,
    /** The branch that the result is meant for. */
    into: z.string(),
    commit: commit.nullable(),
    branch: z.string().nullable(),
    checkpoint: z.string().nullable(),
    /** `merged`, or `repair` when merging sent the task back. */
    landing: z.enum(["merged", "repair"]).nullable(),
    checks: z.array(checkRecordSchema),
    flags: z.array(flagSchema),
    engine: z.string().optional(),
    model: z.string().nullable(),
    usage: z.object({ steps: z.number(), tokens: z.number(), cost: z.number().nullable() }),
    lessons: z.array(z.string()),
    /** The model's notes, for the next session on this work. */
    blackboard: z.array(z.string()).optional(),
    /** Attempts used so far, and the task as the session left it: a task that differs was edited by a person. */
    attempts: z.number(),
    state: z.enum(STATES),
    fingerprint: z.string(),
    /** The task waits for something that clears without a person. */
    clears: z.boolean(),
  })
  .and(outcomeSchema);

/** What a person decided. `repair` is an approval that could not be merged. */
const decisionSchema = z.object({
  format: z.literal(1),
  kind: z.enum(["rejection", "repair", "answer", "feedback", "merge"]),
  task: z.string(),
  ended: instant,
  commit: commit.nullable(),
  /** The comments and checks of a pull request that sent the task back. */
  heard: z.array(z.string()).optional(),
});

const factsSchema = z.union([sessionSchema, decisionSchema]);

export type SessionFacts = z.output<typeof sessionSchema>;
export type Facts = z.output<typeof factsSchema>;

export interface Entry<Kind extends Facts = Facts> {
  /** Relative to the workspace. */
  path: string;
  facts: Kind;
  body: string;
}

export function isSession(entry: Entry): entry is Entry<SessionFacts> {
  return entry.facts.kind === "session";
}

export function formatEntry(facts: Facts, body: string): string {
  return `---\n${stringify(facts, { lineWidth: 0, blockQuote: false, doubleQuotedAsJSON: true })}---\n\n${body.trim()}\n`;
}

/** Nothing for an entry that Cascade did not write. */
export function parseEntry(path: string, text: string): Entry | undefined {
  const [, front, body = ""] = /^---\r?\n(format: 1\r?\n.*?\n)---\r?\n(.*)$/s.exec(text) ?? [];
  if (!front) return undefined;
  try {
    return { path, facts: factsSchema.parse(parse(front)), body: body.trim() };
  } catch {
    return undefined;
  }
}
