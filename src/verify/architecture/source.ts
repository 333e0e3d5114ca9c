// What a source file imports, and what it offers to others.
import { posix } from "node:path";
import { javascript } from "../guards/languages/javascript.ts";
import type { Language } from "../guards/languages/language.ts";
import { languageOf } from "../guards/languages/languages.ts";
import { parse } from "../guards/syntax/parse.ts";
import {
  ancestors,
  callee,
  definedNames,
  descendants,
  field,
  isFunction,
  type Node,
  namedChildren,
  unquoted,
} from "../guards/syntax/tree.ts";

export interface Source {
  path: string;
  text: string;
  language: Language;
  grammar: string;
  root: Node;
}

/** By grammar; the rest are JavaScript's. */
const IS_PUBLIC: Record<string, (node: Node, name: string) => boolean> = {
  python: ({ type }, name) => /^(function|class)_definition$/.test(type) && !name.startsWith("_"),
  go: ({ type }, name) => /^((function|method)_declaration|(type|const|var)_spec)$/.test(type) && /^\p{Lu}/u.test(name),
  rust: ({ type, code }) => type.endsWith("_item") && code.startsWith("pub "),
  java: ({ children }) => children.some(({ type, code }) => type === "modifiers" && /\bpublic\b/.test(code)),
};

/** Nothing for a file that is missing, in another language, or too large to parse. */
export async function openSource(path: string, bytes: Buffer | undefined): Promise<Source | undefined> {
  const known = languageOf(path);
  if (!known || !bytes) return undefined;
  const text = bytes.toString();
  const tree = await parse(known.grammar, text);
  return tree && { path, text, ...known, root: tree.root };
}

/** Each target is written with slashes, and a relative one as a path from the repository's root. */
export function importsOf(source: Source): { node: Node; target: string }[] {
  return descendants(source.root).flatMap((node) => targetsOf(node, source).map((target) => ({ node, target })));
}

function targetsOf(node: Node, { path, language, grammar }: Source): string[] {
  const folder = posix.dirname(path);
  if (language === javascript) {
    const isCall = ["require", "import"].includes(callee(node) ?? "");
    const named = isCall ? namedChildren(node.children.at(-1))[0] : field(node, "source");
    if (named?.type !== "string") return [];
    return [unquoted(named).startsWith(".") ? posix.join(folder, unquoted(named)) : unquoted(named)];
  }
  if (grammar === "rust") return node.type === "use_declaration" ? usedBy(field(node, "argument")) : [];
  return (language.bindings(node) ?? []).map(({ source }) => {
    if (grammar === "go") return source;
    // `from . import a` reads as `..a`, which has one dot more than it means.
    const dots = /^\.*/.exec(field(node, "module_name")?.code ?? "")?.[0].length ?? 0;
    const target = source.replace(/^\.+/, "").replaceAll(".", "/");
    return dots > 0 ? posix.join(folder, "../".repeat(dots - 1), target) : target;
  });
}

/** Rust's `a::{b, c as d}` is `a/b` and `a/c`. */
function usedBy(tree: Node | undefined): string[] {
  if (!tree) return [];
  if (tree.type === "use_list") return namedChildren(tree).flatMap(usedBy);
  if (tree.type === "use_as_clause") return usedBy(field(tree, "path"));
  if (tree.type !== "scoped_use_list") return [tree.code.replaceAll("::", "/")];
  return usedBy(field(tree, "list")).map((rest) => posix.join(...usedBy(field(tree, "path")), rest));
}

/** Each public name, with its declaration as far as callers depend on it. */
export function symbolsOf({ root, text, grammar }: Source): Map<string, string> {
  const isPublic = IS_PUBLIC[grammar] ?? isExported;
  const symbols = new Map<string, string>();
  for (const node of descendants(root, (inner) => !isFunction(inner))) {
    for (const name of definedNames(node).filter((defined) => isPublic(node, defined))) {
      const holder = descendants(node).find((inner) => isFunction(inner) || inner.type.includes("class"));
      const declaration = text.slice(node.start, field(holder, "body")?.start ?? node.end).replace(/\s+/g, " ");
      symbols.set(name, [symbols.get(name), declaration.trim()].filter(Boolean).join(" | "));
    }
  }
  return symbols;
}

function isExported(node: Node, name: string): boolean {
  if (node.type === "export_statement") return true;
  if (node.type === "assignment_expression") return /^(module\.)?exports\./.test(node.code);
  const isOpenMethod =
    node.type === "method_definition" && !/^[#_]/.test(name) && !/^(private|protected) /.test(node.code);
  return isOpenMethod && ancestors(node).some(({ type }) => type === "export_statement");
}
