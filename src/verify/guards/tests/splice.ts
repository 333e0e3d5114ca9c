import type { Edit, Version } from "../edit.ts";
import type { Node } from "../syntax/tree.ts";
import { inlineTests } from "./units.ts";

/** The text without these nodes, their commas, and the lines that they leave empty, and with others replaced. */
export function without(text: string, nodes: readonly Node[], replacements = new Map<Node, string>()): string {
  let rest = text;
  for (const node of [...nodes, ...replacements.keys()].toSorted((a, b) => b.start - a.start)) {
    const { start, end } = node;
    if (replacements.has(node)) {
      rest = rest.slice(0, start) + replacements.get(node) + rest.slice(end);
      continue;
    }
    const [head, tail] = [rest.slice(0, start), rest.slice(end).replace(/^[ \t]*[,;]/, "")];
    const indent = head.slice(head.lastIndexOf("\n") + 1);
    const lineEnd = indent.trim() === "" && /^[ \t]*\r?\n/.exec(tail)?.[0];
    rest = lineEnd ? head.slice(0, head.length - indent.length) + tail.slice(lineEnd.length) : head + tail;
  }
  return rest;
}

/** A source file with the code of one version and the inline tests of another. */
export function grafted({ language }: Edit, code: Version, tests: Version | undefined): Buffer {
  const outermost = (version: Version | undefined): Node[] => {
    const root = version?.tree?.root;
    return language && root ? inlineTests(language, root).filter((node) => node.parent === root) : [];
  };
  const items = outermost(tests).map(({ start, end }) => tests?.text.slice(start, end));
  return Buffer.from(`${[without(code.text, outermost(code)).trimEnd(), ...items].join("\n\n")}\n`);
}
