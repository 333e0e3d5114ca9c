// `waiting_for` an issue or a pull request. Loose ends ask GitHub; selection reads only what they last learnt.
import { isClosed, type Task, type Wait } from "../../tasks/task.ts";
import { readCache, writeCache } from "../../workspace/state.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import type { Observer } from "../observer.ts";

const FILE = "github/waits.json";

type GitHubWait = Extract<Wait, { kind: "github" }>;
type Fates = Record<string, "open" | "closed" | "merged">;

export function readFates(root: string): Fates {
  return readCache(root, FILE) ?? {};
}

export function isSettled(fates: Fates, { ref, until }: GitHubWait): boolean {
  return fates[ref] === "merged" || fates[ref] === until;
}

/** Gives whether it asked. A wait that is met is not asked about again. */
export async function askAboutWaits(
  workspace: Workspace,
  tasks: readonly Task[],
  observer: Observer,
  signal: AbortSignal,
): Promise<boolean> {
  const waits = tasks.flatMap((task) =>
    isClosed(task.state) ? [] : task.waitingFor.filter((wait) => wait.kind === "github"),
  );
  const known = readFates(workspace.root);
  const fates: Fates = Object.fromEntries(
    Object.entries(known).filter(([ref]) => waits.some((wait) => wait.ref === ref)),
  );
  if (waits.length + Object.keys(known).length === 0) return false;

  const [{ GitHub, troubleText }, { issue }] = await Promise.all([
    import("../../workspace/github/client.ts"),
    import("../../workspace/github/shapes.ts"),
  ]);
  const github = new GitHub(workspace, signal);
  for (const ref of new Set(waits.filter((wait) => !isSettled(fates, wait)).map(({ ref }) => ref))) {
    try {
      const { state, pull_request } = await github.get(`/repos/${ref.replace("#", "/issues/")}`, issue);
      fates[ref] = pull_request?.merged_at ? "merged" : state === "closed" ? "closed" : "open";
    } catch (error) {
      const warning = `Whether ${ref} is closed is not known. ${troubleText(error)}`;
      observer.note?.("warning", warning);
      if (!workspace.env[workspace.settings.github.token_env]) break;
    }
  }
  writeCache(workspace.root, FILE, fates);
  return true;
}
