import { listTasks } from "../../operator/tasks.ts";
import { isClosed } from "../../tasks/task.ts";
import { loadWorkspace } from "../../workspace/workspace.ts";
import { EXIT } from "../exit.ts";
import type { Invocation } from "../invocation.ts";
import { paint, print, printJson, printProblems, table } from "../terminal.ts";

export default async function ({ dir, json }: Invocation): Promise<number> {
  const list = await listTasks(await loadWorkspace(dir));
  if (json) {
    printJson(list);
    return EXIT.ok;
  }

  const open = list.tasks.filter(({ state }) => !isClosed(state));
  const rows = open.map(({ id, tier, title, held }) =>
    held ? [paint("dim", "held"), id, held.text] : [paint("green", tier), id, title],
  );
  print(rows.length > 0 ? table(rows) : 'There are no open tasks. Add one with "cascade add".');
  printProblems(list.problems);
  return EXIT.ok;
}
