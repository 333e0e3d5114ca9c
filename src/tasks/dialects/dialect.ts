import { crc32 } from "node:zlib";
import type { LineProblem } from "../syntax/node.ts";
import type { TaskEdit, TaskSketch } from "../task.ts";

/** What one file says. With no `task`, it is unreadable or only a note, and the findings say which. */
export interface Reading {
  task?: TaskSketch;
  problems?: LineProblem[];
  warnings?: LineProblem[];
}

/** A way of keeping tasks in files. Paths are relative to the workspace. */
export interface Dialect {
  /** Where its task files are, at any depth. */
  folders: readonly string[];
  /** All that its readings depend on, besides the files. */
  settings: string;
  /** Whether a file or folder in one of `folders` is to be passed over. */
  ignores(name: string): boolean;
  isArchived(path: string): boolean;
  read(path: string, bytes: Buffer): Reading;
  /** The text that a session is given. Like `edit`, it is only for a file that `read` found a task in. */
  body(bytes: Buffer): string;
  edit(bytes: Buffer, edit: TaskEdit): Buffer;
}

export function fingerprintOf(text: string): string {
  return `f${crc32(text).toString(36)}`;
}

/** A finished task still answers `requires`, whatever else is wrong with it. */
export function readingOf(task: TaskSketch, { problems, warnings }: Required<Omit<Reading, "task">>): Reading {
  const finished = task.state === "done" || task.state === "cancelled";
  if (problems.length > 0 && !finished) return { problems: problems.toSorted((a, b) => a.line - b.line) };
  return problems.length + warnings.length > 0 ? { task, warnings: [...problems, ...warnings] } : { task };
}
