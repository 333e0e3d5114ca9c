import { lineEnd, type Range } from "./node.ts";

export interface MarkdownLine extends Range {
  text: string;
}

/** The lines from `start` on that are neither in a code fence nor in an HTML comment. */
export function* proseLines(text: string, start = 0): Generator<MarkdownLine> {
  let closer: ((line: string) => boolean) | undefined;
  for (let at = start; at < text.length; ) {
    const end = lineEnd(text, at);
    const line = text.slice(at, end);
    const fence = /^\s*(`{3,}(?!.*`)|~{3,})/.exec(line)?.[1];
    if (closer) closer = closer(line) ? undefined : closer;
    else if (fence) closer = (next) => next.trimStart().startsWith(fence);
    else if (!line.trimStart().startsWith("<!--")) yield { text: line, start: at, end };
    else if (!line.includes("-->")) closer = (next) => next.includes("-->");
    at = end + 1;
  }
}

export function headingOf(line: string): { level: number; text: string } | undefined {
  const marks = /^ {0,3}(#{1,6})(?:\s|(?=\p{Lu}))/u.exec(line);
  if (!marks?.[1]) return undefined;
  const text = line.slice(marks[0].length).trim();
  return { level: marks[1].length, text: text.replace(/\s#+$/, "").trimEnd() };
}

export function firstHeading(text: string): string | undefined {
  let previous = "";
  for (const line of proseLines(text)) {
    const heading = /^={3,}\s*$/.test(line.text) ? previous.trim() : headingOf(line.text)?.text;
    if (heading) return heading;
    previous = line.text;
  }
  return undefined;
}

/** Where an unresolved merge conflict starts. One that is quoted in a code fence is only an example. */
export function conflictAt(text: string): number | undefined {
  if (!text.includes("<<<<<<<")) return undefined;
  for (const line of proseLines(text)) if (/^<{7}(?: |$)/.test(line.text)) return line.start;
  return undefined;
}
