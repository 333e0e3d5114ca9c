import type { VNode } from "preact";
import { Back } from "../parts/back.tsx";
import { Entries } from "../parts/entries.tsx";
import { Markdown } from "../parts/markdown.tsx";
import { Loaded } from "../parts/states.tsx";
import { useReading } from "../state/reading.ts";

export function Task({ id }: { id: string }): VNode {
  const task = useReading("GET /api/tasks/{task}", { task: id });
  return (
    <>
      <Back to="cascade" />
      <h1>{task.reply?.title ?? id}</h1>
      <Loaded reading={task}>
        {({ title, path, body, entries }) => (
          <>
            <div class="card">
              <Markdown text={body} title={title} />
              <p class="muted small">
                To change it, edit <code>{path}</code>.
              </p>
            </div>
            <Entries entries={entries} />
          </>
        )}
      </Loaded>
    </>
  );
}
