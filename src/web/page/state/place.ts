// Where the person is, kept in the address so that back, reload and bookmarks work.
import { useEffect, useState } from "preact/hooks";

export const VIEWS = {
  needs: "Needs you",
  now: "Now",
  cascade: "Cascade",
  journal: "Journal",
  lessons: "Lessons",
};

export type View = keyof typeof VIEWS;

export interface Place {
  view: View;
  /** A session, a task, an entry or a lesson of that view. */
  id: string | undefined;
}

export function linkTo(view: View, id?: string): string {
  return id === undefined ? `#${view}` : `#${new URLSearchParams({ [view]: id })}`;
}

export function usePlace(): Place {
  const [hash, setHash] = useState(location.hash);
  useEffect(() => {
    const moved = (): void => setHash(location.hash);
    moved();
    addEventListener("hashchange", moved);
    return () => removeEventListener("hashchange", moved);
  }, []);
  const [[view = "", id = ""] = []] = new URLSearchParams(hash.slice(1));
  return Object.hasOwn(VIEWS, view) ? { view: view as View, id: id || undefined } : { view: "needs", id: undefined };
}
