import type { Limits } from "./limits.ts";

export const STATES = [
  "backlog",
  "todo",
  "active",
  "waiting",
  "ready_for_review",
  "someday",
  "done",
  "cancelled",
] as const;
export const PRIORITIES = ["urgent", "high", "medium", "low"] as const;
export const ALLOWANCES = ["tests", "checks", "dependencies", "suppressions", "workspace"] as const;
export const LANDINGS = ["branch", "merge"] as const;

export type State = (typeof STATES)[number];
export type Priority = (typeof PRIORITIES)[number];
export type Allowance = (typeof ALLOWANCES)[number];
export type Landing = (typeof LANDINGS)[number];

/** One item of `waiting_for`. `text` is how it reads to a person. */
export type Wait = { text: string } & (
  | { kind: "task" | "file" | "env"; ref: string }
  | { kind: "date"; at: number }
  | { kind: "github"; ref: string; until: "closed" | "merged" }
  | { kind: "triage" | "person" }
);

/** What selection and a session need to know of a task. Its body is read when a session starts. */
export interface Task {
  id: string;
  /** Relative to the workspace. */
  path: string;
  title: string;
  /** Changes with any edit of the file, except one to `state` or `waiting_for`. */
  fingerprint: string;
  state: State;
  priority: Priority;
  created?: number;
  due?: number;
  wait?: number;
  requires: readonly string[];
  waitingFor: readonly Wait[];
  assignedTo: readonly string[];
  tags: readonly string[];
  /** Who wrote it, when that was not a person: the `origin` key. */
  origin?: "event" | "model";
  /** A sentence in the queue, whose file is made when its session starts. */
  unwritten?: true;
  project?: string;
  verify: readonly string[];
  base?: string;
  produces: readonly string[];
  prove: boolean;
  run?: string;
  paths: readonly string[];
  allow: readonly Allowance[];
  limits: Partial<Limits>;
  engine?: string;
  model?: string;
  land?: Landing;
  /** Set on a chore: a cron pattern or an interval, known to be readable. */
  schedule?: string;
  when?: "failing";
}

export interface Problem {
  path: string;
  line: number;
  message: string;
}

/** The only edits that Cascade makes to a task. */
export interface TaskEdit {
  state?: State;
  /** Items of `waiting_for` to remove, by their `text`. The others stay as written. */
  clear?: readonly string[];
  /** An item to add to `waiting_for`. */
  waitFor?: string;
}

export interface Inbox {
  tasks: readonly Task[];
  /** Archived tasks, which only answer `requires`. */
  archived: readonly Task[];
  /** Task ids, as queued. */
  queue: readonly string[];
  problems: readonly Problem[];
  /** What `doctor` mentions although no task is held by it. */
  warnings: readonly Problem[];
}
