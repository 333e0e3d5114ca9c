import { styleText } from "node:util";
import type { Problem } from "../tasks/task.ts";

export type Style = "bold" | "dim" | "green" | "red" | "yellow" | "cyan";

const OUTCOME_STYLES: Record<string, Style> = {
  verified: "green",
  unchanged: "green",
  unverified: "yellow",
  blocked: "yellow",
  deferred: "yellow",
  failed: "red",
  stopped: "red",
};

/** Every control character but tab, newline and our own colours: text from a task or a model must not drive the terminal. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: they are what it finds
const CONTROLS = /\x1b(?!\[(?:[12]|22|3[1-369])m)|[\0-\x08\x0b-\x1a\x1c-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g;

function hasColour(stream: NodeJS.WriteStream): boolean {
  if (process.env.NO_COLOR) return false;
  return process.env.FORCE_COLOR ? process.env.FORCE_COLOR !== "0" : stream.isTTY && process.env.TERM !== "dumb";
}

export function paint(style: Style, text: string, stream: NodeJS.WriteStream = process.stdout): string {
  return text && hasColour(stream) ? styleText(style, text, { validateStream: false }) : text;
}

export function paintOutcome(outcome: string, text = outcome): string {
  return paint(OUTCOME_STYLES[outcome] ?? "dim", text);
}

export function harmless(text: string): string {
  return text.replace(CONTROLS, (control) => (control === "\r" ? "" : "\uFFFD"));
}

export function print(text = ""): void {
  process.stdout.write(`${harmless(text)}\n`);
}

export function printJson(value: unknown): void {
  process.stdout.write(`${JSON.stringify(value)}\n`);
}

export function warn(text: string): void {
  process.stderr.write(`${harmless(text)}\n`);
}

export function printProblems(problems: readonly Problem[]): void {
  for (const { path, line, message } of problems)
    warn(`${paint("red", `${path}:${line}`, process.stderr)}  ${message}`);
}

/** Rows in columns two spaces apart. Colours take no room, and a cell of several lines stays under its start. */
export function table(rows: readonly (readonly string[])[]): string {
  // biome-ignore lint/suspicious/noControlCharactersInRegex: colour codes start with one
  const widthOf = (cell: string): number => cell.replace(/\x1b\[\d+m/g, "").length;
  const widths: number[] = [];
  for (const row of rows) {
    for (const [at, cell] of row.slice(0, -1).entries()) widths[at] = Math.max(widths[at] ?? 0, widthOf(cell));
  }
  const lineOf = (row: readonly string[]): string => {
    const start = row
      .slice(0, -1)
      .map((cell, at) => cell + " ".repeat((widths[at] ?? 0) - widthOf(cell) + 2))
      .join("");
    return (start + row.at(-1)?.replaceAll("\n", `\n${" ".repeat(widthOf(start))}`)).replace(/ +$/gm, "");
  };
  return rows.map(lineOf).join("\n");
}

/** Markdown as a journal entry has it, without the marks that only a renderer needs. */
export function plainMarkdown(text: string): string {
  let fence: string | undefined;
  const lines = text.split("\n").flatMap((line) => {
    const ticks = /^`{3,}/.exec(line)?.[0];
    if (ticks && (!fence || line === fence)) {
      fence = fence ? undefined : ticks;
      return [];
    }
    if (fence) return [`    ${line}`];
    if (/^#+ /.test(line)) return [paint("bold", line.replace(/^#+ /, ""))];
    return [line.replace(/\*\*(.+?)\*\*/g, (_, strong: string) => paint("bold", strong))];
  });
  return lines.join("\n");
}
