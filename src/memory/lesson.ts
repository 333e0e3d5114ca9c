export interface Lesson {
  /** Its path under `lessons/`, without `.md`. */
  id: string;
  title: string;
  body: string;
  status: string;
  keywords: readonly string[];
  patterns: readonly string[];
  project?: string;
  /** Set when a model proposed it. Such a lesson is advice only. */
  origin?: "model";
  forbid: readonly string[];
  check: readonly string[];
}

/** Relative to the workspace. */
export function lessonPath(id: string): string {
  return `lessons/${id}.md`;
}
