import { lineEnd, type Range } from "./node.ts";
import { opensQuote, readQuoted } from "./scalar.ts";

/** A line, or the rest of one. `start` is past the indentation, and `text` is trimmed. */
export interface Line extends Range {
  indent: number;
  text: string;
}

export function linesOf(text: string, range: Range): Line[] {
  const lines: Line[] = [];
  const tab = tabWidth(text.slice(range.start, range.end));
  for (let start = range.start; start < range.end; ) {
    const end = Math.min(lineEnd(text, start), range.end);
    lines.push(after({ start, end, indent: 0, text: text.slice(start, end) }, 0, tab));
    start = end + 1;
  }
  return lines;
}

/** Where tabs and spaces are mixed, a tab is as deep as the first indentation by spaces. */
function tabWidth(block: string): number {
  return (block.includes("\t") && /^ +(?=\S)/m.exec(block)?.[0].length) || 4;
}

/** What follows the first `length` characters of a line. */
export function after(line: Line, length: number, tab = 4): Line {
  const rest = line.text.slice(length).trimStart();
  const skipped = line.text.length - rest.length;
  let indent = line.indent + length;
  for (let at = length; at < skipped; at++) indent += line.text[at] === "\t" ? tab - (indent % tab) : 1;
  return { start: line.start + skipped, end: line.end, indent, text: rest.trimEnd() };
}

export function isItem(line: Line): boolean {
  return /^(?:-(?:\s|$)|[*•–]\s+[^\s*])/.test(line.text);
}

export function isContent(line: Line): boolean {
  return line.text !== "" && !line.text.startsWith("#");
}

/** The key that a line starts with. The space after its colon may be missing when the key is one word. */
export function keyOf(line: Line): { key: string; rest: Line } | undefined {
  const { text } = line;
  if (opensQuote(text.charAt(0))) {
    const name = readQuoted(text, 0, text.length);
    const colon = name && /^\s*:/.exec(text.slice(name.end));
    return colon ? { key: name.text, rest: after(line, name.end + colon[0].length) } : undefined;
  }
  const colon = text.search(/[:：]/);
  if (colon < 1 || text[0] === "[" || text[0] === "{" || isItem(line)) return undefined;
  const key = text.slice(0, colon).trimEnd();
  const spaced = !/\S/.test(text.charAt(colon + 1));
  if (!spaced && (!/^[a-z_][\w-]*$/i.test(key) || text.startsWith("//", colon + 1))) return undefined;
  return { key, rest: after(line, colon + 1) };
}
