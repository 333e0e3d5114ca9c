import type { Task } from "./task.ts";

interface Visit {
  task: Task;
  order: number;
  /** The earliest unfinished visit that can be reached from here. */
  reach: number;
  nextEdge: number;
  finished: boolean;
}

/** The groups of tasks that require one another: Tarjan's algorithm, with its call stack made explicit. */
export function cycles(edges: ReadonlyMap<Task, readonly Task[]>): Task[][] {
  const found: Task[][] = [];
  const visits = new Map<Task, Visit>();
  const path: Visit[] = [];
  const unfinished: Visit[] = [];
  const enter = (task: Task): void => {
    const visit = { task, order: visits.size, reach: visits.size, nextEdge: 0, finished: false };
    visits.set(task, visit);
    path.push(visit);
    unfinished.push(visit);
  };
  const leave = (visit: Visit): void => {
    path.pop();
    const parent = path.at(-1);
    if (parent) parent.reach = Math.min(parent.reach, visit.reach);
    if (visit.reach < visit.order) return;
    const group = unfinished.splice(unfinished.lastIndexOf(visit));
    for (const member of group) member.finished = true;
    if (group.length > 1 || edges.get(visit.task)?.includes(visit.task)) found.push(group.map(({ task }) => task));
  };

  for (const start of edges.keys()) {
    if (!visits.has(start)) enter(start);
    for (let visit = path.at(-1); visit; visit = path.at(-1)) {
      const next = edges.get(visit.task)?.[visit.nextEdge++];
      const seen = next && visits.get(next);
      if (!next) leave(visit);
      else if (!seen && edges.has(next)) enter(next);
      else if (seen && !seen.finished) visit.reach = Math.min(visit.reach, seen.order);
    }
  }
  return found;
}
