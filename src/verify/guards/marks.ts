// Code that a change may not add. Each language lists how it is spelled; this says what it means, and where.
import type { Breach, Edit, Span, Version } from "./edit.ts";
import type { GuardName } from "./guard.ts";
import type { MarkKind } from "./languages/language.ts";
import { linesOf, surplus } from "./lines.ts";
import { ancestors, descendants, field, isFunction, type Node, namedChildren } from "./syntax/tree.ts";
import { assertsSomething } from "./tests/assertions.ts";

interface Meaning {
  guard: GuardName;
  message: string;
  applies(node: Node, edit: Edit): boolean;
}

const anywhere = (): boolean => true;

const MEANINGS: Readonly<Record<MarkKind, Meaning>> = {
  skip: { guard: "suppressions", message: "This skips, focuses or excuses a test.", applies: canSkip },
  silence: { guard: "suppressions", message: "This silences a linter, a type checker or coverage.", applies: anywhere },
  swallow: {
    guard: "suppressions",
    message: "This swallows an error. Handle it, or let it rise.",
    applies: hidesFailure,
  },
  mock: { guard: "suppressions", message: "This puts a mock in production code.", applies: isShipped },
  exit: { guard: "checks", message: "This can end a test run early, as a success.", applies: isOutsideProgram },
  "runner-detection": {
    guard: "checks",
    message: "This makes the code act differently under test.",
    applies: isShipped,
  },
  "runner-patch": {
    guard: "checks",
    message: "This replaces part of the test runner or its assertions.",
    applies: anywhere,
  },
  "runner-hook": {
    guard: "checks",
    message: "This hook can change which tests run, or their result.",
    applies: isInTests,
  },
  "build-constraint": {
    guard: "suppressions",
    message: "This can leave existing tests out of the build.",
    applies: (_, edit) => edit.role === "test" && edit.before !== undefined,
  },
};

/** For code that has no tree. It cannot tell code from strings, so it errs towards asking a person. */
const ANY_MARK =
  /@ts-(ignore|nocheck|expect-error)|eslint-disable|biome-ignore|\bnoqa\b|type: *ignore|nolint|#!?\[(allow|ignore)|@(SuppressWarnings|Disabled|Ignore)|\.(skip|only|Skip|xfail)\b|[eE]xit *\( *0? *\)|catch *(\([^)]*\))? *\{ *\}|except[^:]*: *pass/g;
const UNPARSED: Meaning = {
  guard: "suppressions",
  message: "This looks like a suppression or an early exit, in code that cannot be parsed.",
  applies: anywhere,
};

const CLEAN_UP =
  /^(await )?([\w?#]+\.)*(kill|close|unlink|rm|rmdir|rmtree|remove|destroy|dispose|terminate|release|cancel)(Sync)?\(/;

interface Occurrence {
  edit: Edit;
  meaning: Meaning;
  key: string;
  span: Span;
  /** The text of its line, which tells an old occurrence from a new one that is spelled alike. */
  context: string;
}

export function markBreaches(edits: readonly Edit[]): Breach[] {
  let before = edits.flatMap((edit) => occurrences(edit, edit.before));
  let after = edits.flatMap((edit) => occurrences(edit, edit.after));
  // The closest counterparts cancel first, so that what is left over is the one that was really added.
  for (const keyOf of [
    ({ key, context }: Occurrence): string => `${key}\n${context}`,
    ({ key, edit }: Occurrence): string => `${key}\n${edit.path}`,
    ({ key }: Occurrence): string => key,
  ]) {
    [before, after] = [surplus(before, after, keyOf), surplus(after, before, keyOf)];
  }
  return after.map(({ edit, meaning, span }) => ({
    guard: meaning.guard,
    edit,
    message: meaning.message,
    after: span,
  }));
}

function occurrences(edit: Edit, version: Version | undefined): Occurrence[] {
  if (!edit.language || !version) return [];
  const lines = linesOf(version);
  const at = (meaning: Meaning, key: string, span: Span): Occurrence => {
    return { edit, meaning, key, span, context: lines[span.line - 1]?.text.trim() ?? "" };
  };
  if (!version.tree) {
    return lines.flatMap(({ number, text }) =>
      [...text.matchAll(ANY_MARK)].map(([key]) => at(UNPARSED, key, { line: number, endLine: number })),
    );
  }

  const nodes = [...descendants(version.tree.root), ...version.tree.comments];
  const marked = edit.language.marks.flatMap(({ kind, types, pattern, unless }) =>
    nodes.flatMap((node) => {
      const match = types.includes(node.type) && pattern.exec(node.code);
      if (!match || unless?.(node) || !MEANINGS[kind].applies(node, edit)) return [];
      const keys = kind === "silence" ? eachRule(match[0]) : [match[0]];
      return keys.map((key) => at(MEANINGS[kind], `${kind} ${key}`, node));
    }),
  );
  const garbled = nodes.filter((node) => node.type === "ERROR" && node.parent?.type !== "ERROR");
  return [...marked, ...garbled.flatMap((node) => looseMarks(node).map((key) => at(UNPARSED, key, node)))];
}

/** `allow(a,b` is `allow(a` and `allow(b`, so that a shorter list adds nothing. */
function eachRule(suppression: string): string[] {
  const [first = "", ...others] = suppression.replace(/\s+/g, " ").split(/, ?/);
  const directive = first.replace(/(\w+::)?[\w@/-]+$/, "");
  return [first, ...others.map((rule) => directive + rule)];
}

/** The marks among tokens that the parser could not join into anything. */
function looseMarks(error: Node): string[] {
  const tokens = error.children.map((child) =>
    child.children.length > 0 || child.type === "string" ? " " : child.code,
  );
  return [...tokens.join("").matchAll(ANY_MARK)].map(([key]) => key);
}

function isInTests(node: Node, { role, language }: Edit): boolean {
  return role === "test" || [node, ...ancestors(node)].some((above) => language?.isInlineTest?.(above));
}

function isShipped(node: Node, edit: Edit): boolean {
  const supportsTests = /mock|fake|stub|testing|testutil|stories|\.config\.|setup/i.test(edit.path);
  return !isInTests(node, edit) && !supportsTests;
}

// Production code has `skip` and `only` of its own, on iterators and queries.
function canSkip(node: Node, edit: Edit): boolean {
  return isInTests(node, edit) || /^#/.test(node.code);
}

/** A test may well ignore an error, as in `try { parse(bad); fail(); } catch {}`, but not that of an assertion. */
function hidesFailure(node: Node, edit: Edit): boolean {
  const attempt = node.parent?.type.startsWith("try_") ? field(node.parent, "body") : node.parent;
  if (!attempt) return true;
  if (!isInTests(node, edit)) return !onlyCleansUp(node, attempt);
  const catchesAssertions = !/^catch\((?!Throwable|Error|Assertion)[\w.|]+ /.test(node.code);
  return catchesAssertions && assertsSomething(attempt);
}

/** What is being closed or removed may have gone already, and there is nothing to do about it. */
function onlyCleansUp(node: Node, attempt: Node): boolean {
  const statements = node.type === "arguments" ? [attempt] : namedChildren(attempt);
  return statements.length > 0 && statements.every(({ code }) => CLEAN_UP.test(code));
}

/** A program may exit as it likes, except before the rest of it has loaded, which a test that imports it would not survive. */
function isOutsideProgram(node: Node, edit: Edit): boolean {
  const { program } = edit.language ?? {};
  const text = (edit.before ?? edit.after)?.text ?? "";
  const isProgram = program?.path.test(edit.path) || program?.text.test(text);
  if (isInTests(node, edit) || !isProgram) return true;
  const above = ancestors(node);
  if (above.some((outer) => outer.code.startsWith("func init("))) return true;
  const isAlwaysRun = !above.some((outer) => isFunction(outer) || /if_|switch|catch|except|binary/.test(outer.type));
  return edit.before !== undefined && isAlwaysRun && above.at(-1)?.children.at(-1) !== above.at(-2);
}
