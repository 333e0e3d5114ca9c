// An event's task as a file. One line of it is the router's own, and tells whether a person has edited the rest.
import * as z from "zod";
import { nativeDialect, TASKS_FOLDER } from "../../tasks/dialects/native.ts";
import { completeTask, type State, type Task } from "../../tasks/task.ts";
import { oneLine, quotation } from "../../tasks/untrusted.ts";
import { type Commented, INBOX } from "../report.ts";

const MARK_LINE = /^event: (\{.*\})\r?\n/m;
const COMMENTS = "\n## Comments by collaborators\n";
const MOST_COMMENTS = 10;
const LONGEST_COMMENT = 3000;

const dialect = nativeDialect(undefined);

const markSchema = z.object({
  /** The fingerprint of the file as it was written, without this line. */
  seal: z.string(),
  occasion: z.string().optional(),
  /** It was the router that cancelled it, so the router may bring it back. */
  withdrawn: z.boolean().optional(),
});

type Mark = z.output<typeof markSchema>;

export interface TaskFile {
  bytes: Buffer;
  /** Nothing when the file has a problem. */
  task: Task | undefined;
  mark: Mark | undefined;
  isEdited: boolean;
}

export function pathOf(subject: string): string {
  return `${TASKS_FOLDER}/${INBOX}/${subject}.md`;
}

export function openFile(bytes: Buffer): TaskFile {
  const task = taskIn(bytes);
  const mark = markIn(bytes.toString());
  return { bytes, task, mark, isEdited: !mark || mark.seal !== taskIn(Buffer.from(unmarked(bytes)))?.fingerprint };
}

/** A file with this text, and with the state, waits and comments of the one that it replaces. */
export function withText(file: TaskFile | undefined, text: string): TaskFile {
  const comments = file ? unmarked(file.bytes).split(COMMENTS)[1] : undefined;
  let bytes: Buffer = Buffer.from(comments ? text + COMMENTS + comments : text);
  for (const wait of file?.task?.waitingFor ?? []) bytes = dialect.edit(bytes, { waitFor: wait.text });
  return sealed(dialect.edit(bytes, { state: file?.task?.state }), file?.mark);
}

/** A comment that was edited keeps its place. */
export function withComment(file: TaskFile, { id, author, text }: Commented): TaskFile {
  const [main, earlier = ""] = unmarked(file.bytes).split(COMMENTS);
  const comments = earlier.split(/(?=\n### )/).filter(Boolean);
  const heading = `\n### Comment ${id}, `;
  const at = comments.findIndex((comment) => comment.startsWith(heading));
  comments[at === -1 ? comments.length : at] =
    `${heading}by ${oneLine(author)}\n\n${quotation(text, LONGEST_COMMENT)}\n`;
  return sealed(Buffer.from(main + COMMENTS + comments.slice(-MOST_COMMENTS).join("")), file.mark);
}

/** Changes the state and the router's own line, and no other byte. */
export function withState(file: TaskFile, state: State, changes: Omit<Mark, "seal">): TaskFile {
  const bytes = dialect.edit(file.bytes, { state });
  if (!file.mark) return openFile(bytes);
  const mark = JSON.stringify({ ...file.mark, ...changes });
  return openFile(Buffer.from(bytes.toString().replace(MARK_LINE, (line, old) => line.replace(old, () => mark))));
}

function sealed(bytes: Buffer, mark: Mark | undefined): TaskFile {
  const line = `event: ${JSON.stringify({ ...mark, seal: taskIn(bytes)?.fingerprint })}\n`;
  return openFile(Buffer.from(bytes.toString().replace(/^origin: event\n/m, (origin) => origin + line)));
}

function unmarked(bytes: Buffer): string {
  return bytes.toString().replace(MARK_LINE, "");
}

function markIn(text: string): Mark | undefined {
  try {
    return markSchema.parse(JSON.parse(MARK_LINE.exec(text)?.[1] ?? ""));
  } catch {
    return undefined;
  }
}

function taskIn(bytes: Buffer): Task | undefined {
  const path = pathOf("any");
  const { task } = dialect.read(path, bytes);
  return task && completeTask(path, task);
}
