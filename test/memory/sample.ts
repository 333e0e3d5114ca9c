import type { Lesson } from "../../src/memory/lesson.ts";

export function lesson(id: string, fields: Partial<Lesson> = {}): Lesson {
  return { id, title: id, body: "", status: "active", keywords: [], patterns: [], forbid: [], check: [], ...fields };
}
