import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Reply } from "../../protocol/routes.ts";
import { Back } from "../parts/back.tsx";
import { Button, Form } from "../parts/controls.tsx";
import { Alert, Loaded } from "../parts/states.tsx";
import { useAction } from "../state/action.ts";
import { useReading } from "../state/reading.ts";

type File = Reply<"GET /api/lessons/{lesson}">;

/** Unsaved text, with the version that it was begun on. It outlasts a look at another view. */
const drafts = new Map<string, File>();

addEventListener("beforeunload", (event) => drafts.size > 0 && event.preventDefault());

export function Lesson({ id }: { id: string }): VNode {
  return (
    <>
      <Back to="lessons" />
      <h1>{id}</h1>
      <Loaded reading={useReading("GET /api/lessons/{lesson}", { lesson: id })}>
        {(saved) => <Editor id={id} saved={saved} />}
      </Loaded>
    </>
  );
}

function Editor({ id, saved }: { id: string; saved: File }): VNode {
  const { busy, act } = useAction();
  const [, redraw] = useState({});
  // Once the file has the draft's text, by this save or any other, there is nothing left to save.
  if (drafts.get(id)?.text === saved.text) drafts.delete(id);
  const draft = drafts.get(id);
  const shown = draft ?? saved;
  const edit = (next?: File): void => {
    if (next) drafts.set(id, next);
    else drafts.delete(id);
    redraw({});
  };

  return (
    <Form class="card" onSubmit={() => draft && act("PUT /api/lessons/{lesson}", { lesson: id, ...draft })}>
      {shown.version !== saved.version && (
        <Alert tone="warn">
          <p>The file has changed since you began, so saving is refused. It now reads:</p>
          <pre>{saved.text}</pre>
          <div class="row">
            <Button onClick={() => edit()}>Discard my edit</Button>
            <Button onClick={() => edit({ ...shown, version: saved.version })}>Let my edit replace it</Button>
          </div>
        </Alert>
      )}
      <label>
        {`lessons/${id}.md`}
        <textarea
          class="command"
          rows={18}
          spellcheck={false}
          value={shown.text}
          onInput={({ currentTarget }) => edit({ ...shown, text: currentTarget.value })}
        />
      </label>
      <div class="row">
        <Button kind="primary" inactive={busy || !draft}>
          Save and commit
        </Button>
        <span class="muted small">{draft ? "Not saved yet." : "The next session reads it afresh."}</span>
      </div>
    </Form>
  );
}
