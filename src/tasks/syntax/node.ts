/** Offsets into the decoded text. */
export interface Range {
  start: number;
  end: number;
}

export type Node = Range &
  (
    | { kind: "empty" }
    | { kind: "text"; text: string }
    | { kind: "list"; items: Node[]; inline: boolean }
    | { kind: "map"; entries: Entry[]; inline: boolean }
    | { kind: "alias"; target: Node }
  );

export interface Entry {
  key: string;
  /** Where the key starts. */
  start: number;
  value: Node;
}

export type MapNode = Extract<Node, { kind: "map" }>;

/** Nothing is retyped: `1.10`, `no` and `12:30` stay text. An empty value is null. */
export type Value = null | string | Value[] | { [key: string]: Value };

/** Thrown while a file is read, and turned into a problem before it leaves `tasks/`. */
export class Unreadable extends Error {
  readonly offset: number;

  constructor(offset: number, message: string) {
    super(message);
    this.offset = offset;
  }
}

export interface LineProblem {
  line: number;
  message: string;
}

export function orProblem<T>(text: string, read: () => T): T | { problem: LineProblem } {
  try {
    return read();
  } catch (error) {
    if (!(error instanceof Unreadable)) throw error;
    return { problem: { line: lineAt(text, error.offset), message: error.message } };
  }
}

export function plainValue(node: Node): Value {
  switch (node.kind) {
    case "empty":
      return null;
    case "text":
      return node.text;
    case "alias":
      return plainValue(node.target);
    case "list":
      return node.items.map(plainValue);
    case "map":
      return plainMap(node);
  }
}

export function plainMap({ entries }: MapNode): Record<string, Value> {
  const pairs = entries.map(({ key, value }) => [key, plainValue(value)] as const);
  const merged = pairs.flatMap(([key, value]) => (key === "<<" ? [value].flat().reverse() : []));
  const inherited = merged.flatMap((value) => (value && typeof value === "object" ? Object.entries(value) : []));
  return Object.fromEntries([...inherited, ...pairs.filter(([key]) => key !== "<<")]);
}

/** The items of a list, where a lone value is a list of one. */
export function itemsOf(node: Node): Node[] {
  if (node.kind === "alias") return itemsOf(node.target);
  return node.kind === "list" ? node.items : node.kind === "empty" ? [] : [node];
}

/** Counts the lines from `start` to `offset`, the first being 1. */
export function lineAt(text: string, offset: number, start = 0): number {
  let line = 1;
  for (let at = text.indexOf("\n", start); at >= 0 && at < offset; at = text.indexOf("\n", at + 1)) line++;
  return line;
}

export function lineStart(text: string, offset: number): number {
  return offset === 0 ? 0 : text.lastIndexOf("\n", offset - 1) + 1;
}

export function lineEnd(text: string, offset: number): number {
  const end = text.indexOf("\n", offset);
  return end < 0 ? text.length : end;
}
