import { useEffect, useReducer, useState } from "preact/hooks";
import type { Update } from "../../../session/items.ts";
import { refresh } from "./reading.ts";
import { type Story, told, UNTOLD } from "./story.ts";

const NO_LOG = "This session's log cannot be read. It may have run on another machine, or been cleared away.";

export interface Following extends Story {
  trouble: string | undefined;
  /** Starts again from the first event. */
  retry(): void;
}

/** Follows a session to its end. When the line drops, the browser takes it up again at the last event that it had. */
export function useStory(session: string): Following {
  const [story, hear] = useReducer(told, UNTOLD);
  const [trouble, setTrouble] = useState<string>();
  const [attempt, setAttempt] = useState(0);

  useEffect(() => {
    const events = new EventSource(`/api/sessions/${encodeURIComponent(session)}/events`);
    events.onopen = () => setTrouble(undefined);
    events.onmessage = ({ data }) => {
      const update: Update = JSON.parse(data);
      hear(update);
      if (update.type !== "session.ended") return;
      events.close();
      refresh();
    };
    events.onerror = () => events.readyState === EventSource.CLOSED && setTrouble(NO_LOG);
    events.addEventListener("failure", ({ data }) => {
      events.close();
      setTrouble(JSON.parse(data).message);
    });
    return () => events.close();
  }, [session, attempt]);

  return { ...story, trouble, retry: () => setAttempt(attempt + 1) };
}
