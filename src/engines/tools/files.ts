// Files are read and written by commands in the sandbox, so a path or a link can reach nothing that a shell could not.
import * as z from "zod";
import { collect } from "../../session/capture.ts";
import type { Job } from "../engine.ts";
import { argument, refusal, type ToolResult, tool } from "./tool.ts";

const PAGE_BYTES = 30_000;
const EDITABLE_BYTES = 8 * 2 ** 20;

const IF_FILE = '[ -f "$FILE" ] || { echo "There is no file $FILE."; exit 1; }';
const WRITE = `[ -f "$FILE" ] || [ ! -e "$FILE" ] || { echo "$FILE is not a file."; exit 1; }
mkdir -p -- "$(dirname -- "$FILE")" && cat > "$FILE"`;

const path = argument.max(4096);

export const read = tool({
  name: "read",
  description: "Read a text file, a page at a time.",
  input: z.object({ path, line: z.number().min(1).optional().describe("The line to start from.") }),
  async run({ path, line = 1 }, { sandbox, signal }) {
    const first = Math.floor(line);
    const page = `${IF_FILE}; tail -n +${first} < "$FILE" | head -c ${PAGE_BYTES + 1}`;
    const { status, output } = await collect(sandbox, page, { env: { FILE: path }, signal });
    if (status !== 0) return refusal(output.toString());
    if (output.includes(0)) return refusal(`${path} is not text. Use bash to look at it.`);
    if (output.length === 0 && first > 1) return refusal(`${path} ends before line ${first}. Leave out \`line\`.`);
    if (output.length <= PAGE_BYTES) return { output: output.toString() || "(empty)" };

    const text = output.toString("utf8", 0, output.lastIndexOf("\n") + 1 || PAGE_BYTES);
    const next = first + Math.max(1, text.split("\n").length - 1);
    return { output: `${text}\n[Cut here. Read on with line: ${next}.]` };
  },
});

export const write = tool({
  name: "write",
  description: "Create or replace a file.",
  input: z.object({ path, content: z.string() }),
  run: ({ path, content }, job) => save(job, path, Buffer.from(content)),
});

export const edit = tool({
  name: "edit",
  description: "Replace the one occurrence of `old` in a file with `new`.",
  input: z.object({ path, old: z.string().min(1), new: z.string() }),
  async run({ path, old, new: replacement }, job) {
    const options = { env: { FILE: path }, signal: job.signal };
    const { status, output: file } = await collect(job.sandbox, `${IF_FILE}; cat < "$FILE"`, options, EDITABLE_BYTES);
    if (status !== 0) return refusal(file.toString());
    if (file.length >= EDITABLE_BYTES) return refusal(`${path} is too large to edit. Use bash.`);

    // Models write plain line ends, whatever the file has.
    const asInFile = (text: string): Buffer =>
      Buffer.from(file.includes("\r\n") && !file.includes(old) ? text.replace(/\r?\n/g, "\r\n") : text);
    const wanted = asInFile(old);
    const at = file.indexOf(wanted);
    if (at === -1) return refusal(`\`old\` is not in ${path}. Read the file, and copy the text exactly.`);
    if (file.includes(wanted, at + 1))
      return refusal(`\`old\` is in ${path} more than once. Give more of the lines around it.`);
    return save(
      job,
      path,
      Buffer.concat([file.subarray(0, at), asInFile(replacement), file.subarray(at + wanted.length)]),
    );
  },
});

async function save({ sandbox, signal }: Job, path: string, input: Buffer): Promise<ToolResult> {
  const { status, output } = await collect(sandbox, WRITE, { env: { FILE: path }, input, signal });
  return status === 0 ? { output: `Wrote ${path}.` } : refusal(output.toString() || `${path} could not be written.`);
}
