// Code as runs of text, each with a class. No markup is made at any point.
import bash from "highlight.js/lib/languages/bash";
import c from "highlight.js/lib/languages/c";
import css from "highlight.js/lib/languages/css";
import go from "highlight.js/lib/languages/go";
import ini from "highlight.js/lib/languages/ini";
import java from "highlight.js/lib/languages/java";
import javascript from "highlight.js/lib/languages/javascript";
import json from "highlight.js/lib/languages/json";
import python from "highlight.js/lib/languages/python";
import ruby from "highlight.js/lib/languages/ruby";
import rust from "highlight.js/lib/languages/rust";
import typescript from "highlight.js/lib/languages/typescript";
import xml from "highlight.js/lib/languages/xml";
import yaml from "highlight.js/lib/languages/yaml";
import { createLowlight } from "lowlight";
import type { Line } from "./patch.ts";

const lowlight = createLowlight({
  bash,
  c,
  css,
  go,
  ini,
  java,
  javascript,
  json,
  python,
  ruby,
  rust,
  typescript,
  xml,
  yaml,
});

/** Grammars backtrack, and generated or minified code would freeze the page. */
const MOST = { text: 60_000, line: 1000 };

type Node = ReturnType<typeof lowlight.highlight>["children"][number];

export interface Run {
  text: string;
  class?: string | undefined;
}

/** Each line's runs. The two sides of a hunk are read apart, so that a string or a comment ends where it does in the file. */
export function highlightHunk(lines: readonly Line[], path: string): Map<Line, Run[]> {
  const language = path.slice(path.lastIndexOf(".") + 1);
  const sides = [lines.filter(({ before }) => before), lines.filter(({ after }) => after)];
  return new Map(
    sides.flatMap((side) => {
      const runs = highlight(
        side.map(({ text }) => text),
        language,
      );
      return side.map((line, at) => [line, runs[at] ?? []]);
    }),
  );
}

function highlight(lines: readonly string[], language: string): Run[][] {
  const code = lines.join("\n");
  if (!lowlight.registered(language) || code.length > MOST.text || lines.some(({ length }) => length > MOST.line))
    return lines.map((text) => [{ text }]);

  const rows: Run[][] = [[]];
  for (const run of lowlight.highlight(language, code).children.flatMap((node) => runsOf(node))) {
    for (const [at, text] of run.text.split("\n").entries()) {
      if (at > 0) rows.push([]);
      rows.at(-1)?.push({ ...run, text });
    }
  }
  return rows;
}

function runsOf(node: Node, inherited?: string): Run[] {
  if (node.type === "text") return [{ text: node.value, class: inherited }];
  if (node.type !== "element") return [];
  const [own] = node.properties.className as string[];
  return node.children.flatMap((child) => runsOf(child, own));
}
