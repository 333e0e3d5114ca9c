import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Lesson } from "../memory/lesson.ts";
import { isLessonPath, parseLesson } from "../memory/parse.ts";
import type { Problem } from "../tasks/task.ts";
import { messageOf } from "./errors.ts";
import { notesIn } from "./notes.ts";

/** Every lesson, whatever its status. One with a problem is reported instead, and the others are unaffected. */
export async function readLessons(root: string): Promise<{ lessons: Lesson[]; problems: Problem[] }> {
  const lessons: Lesson[] = [];
  const problems: Problem[] = [];
  for (const path of notesIn(root, "lessons").filter(isLessonPath)) {
    const read = readLesson(root, path);
    if ("lesson" in read) lessons.push(read.lesson);
    else problems.push(...read.troubles.map((trouble) => ({ path, ...trouble })));
  }
  return { lessons, problems };
}

function readLesson(root: string, path: string): ReturnType<typeof parseLesson> {
  try {
    return parseLesson(path.slice("lessons/".length, -".md".length), readFileSync(join(root, path)));
  } catch (error) {
    return { troubles: [{ line: 1, message: `It cannot be read (${messageOf(error)}). Check its permissions.` }] };
  }
}
