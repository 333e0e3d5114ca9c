// What one report does to its subject's task. This is pure: the router carries it out.
import { isClosed, type State } from "../../tasks/task.ts";
import type { Heard } from "../ledger.ts";
import { type Dropped, dropped, type Opened, type Report } from "../report.ts";
import type { TaskFile } from "./file.ts";

/** A result in review is settled by its own merge, and `someday` is a person's word. */
const WITHDRAWABLE: readonly State[] = ["backlog", "todo", "active", "waiting"];
const EDITED = dropped("you have edited its task, so that is left as it is");

export interface Standing {
  file: TaskFile | undefined;
  heard: Heard | undefined;
  /** A session has started on its task, since that was made or brought back. */
  isTried: boolean;
}

export type Step = { kind: "created" | "updated" | "reopened" | "withdrawn" } | Dropped;

export function stepFor(report: Report, at: number, standing: Standing): Step {
  const { file, heard } = standing;
  if (report.kind !== "comment" && heard && at < heard.at) return dropped("a later event has come already");
  if (report.kind === "open") return stepForOpened(report, standing);

  if (!file?.task) return dropped(report.kind === "closed" ? report.why : "its issue has no task");
  const { state } = file.task;
  if (report.kind === "closed") {
    const isNews = !heard?.isClosed && !file.mark?.withdrawn;
    return isNews && mayWithdraw(file) ? { kind: "withdrawn" } : dropped(`its task stays ${state}`);
  }
  if (isClosed(state)) return dropped(`its task is ${state}`);
  return file.isEdited ? EDITED : { kind: "updated" };
}

export function mayWithdraw(file: TaskFile | undefined): boolean {
  return WITHDRAWABLE.some((state) => state === file?.task?.state);
}

function stepForOpened({ occasion, revises }: Opened, { file, heard, isTried }: Standing): Step {
  const isBack = occasion !== undefined && occasion !== heard?.occasion && occasion !== file?.mark?.occasion;
  if (!file) return heard?.made && !isBack ? dropped("you have removed its task") : { kind: "created" };
  if (!file.task) return EDITED;

  const { state } = file.task;
  if (state === "cancelled" ? file.mark?.withdrawn : state === "done" && isBack) return { kind: "reopened" };
  if (isClosed(state)) return dropped(`its task is ${state}`);
  if (file.isEdited) return EDITED;
  // An edit gives a task fresh attempts, so a stream of alerts could otherwise pay for it without end.
  const mayRevise = revises === "always" || (revises === "untried" && !isTried);
  return mayRevise ? { kind: "updated" } : dropped("it has its task already");
}
