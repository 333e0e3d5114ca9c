import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Task } from "../../../src/tasks/task.ts";
import { type Place, readInbox } from "../../../src/workspace/inbox.ts";
import { scratchFolder } from "../../support/scratch.ts";

/** A folder of task files. The inbox needs no repository. */
export class Files implements Place {
  readonly root = scratchFolder();
  timezone: string | undefined = "UTC";

  constructor(files: Record<string, string | Buffer> = {}) {
    for (const [path, content] of Object.entries(files)) this.write(path, content);
  }

  at(path: string): string {
    return join(this.root, path);
  }

  write(path: string, content: string | Buffer): void {
    mkdirSync(dirname(this.at(path)), { recursive: true });
    writeFileSync(this.at(path), content);
  }

  read(path: string): string {
    return readFileSync(this.at(path), "utf8");
  }

  async states(): Promise<Record<string, string>> {
    return Object.fromEntries((await readInbox(this)).tasks.map(({ id, state }) => [id, state]));
  }

  async task(id: string): Promise<Task> {
    const found = (await readInbox(this)).tasks.find((task) => task.id === id);
    if (!found) throw new Error(`There is no task ${id}.`);
    return found;
  }
}
