import type { Edit, Version } from "../edit.ts";
import type { Binding, Language } from "../languages/language.ts";
import { definedNames, descendants, type Node, namedChildren, type Tree } from "../syntax/tree.ts";

/** The smallest piece of a test file that can move: a test, or a statement that supports tests. */
export interface Unit {
  edit: Edit;
  node: Node;
  /** Undefined for support. */
  testName: string | undefined;
  /** What, outside its own tree, decides whether it runs or passes. It must stay as it is. */
  terms: string;
  /** The headings of the suites that it is in, by which a runner may filter it, or give it other hooks. */
  suites: string;
}

/** What, in the heading of a suite, decides whether its tests run. */
const GATE =
  /\b(skip\w*|only|todo|xfail|abstract|TestCase|Tag|Ignore|Disabled\w*|Enabled\w*)\b|cfg\((?!test\))|mark\.\w+/g;

interface Import extends Binding {
  node: Node;
}

const imports = new WeakMap<Tree, Import[]>();

/** The units of a test file, or of the tests inside a source file. Imports are not among them. */
export function unitsOf(edit: Edit, version: Version | undefined): Unit[] {
  const { language } = edit;
  const tree = version?.tree;
  if (!language || !tree) return [];

  const collect = (statements: readonly Node[], headings: readonly string[]): Unit[] =>
    statements.flatMap((node) => {
      if (language.bindings(node) || node.type === "hash_bang_line" || node.type === "pass_statement") return [];
      const body = language.suiteBody(node);
      if (body) return collect(namedChildren(body), [...headings, node.code.replace(body.code, "")]);
      const testName = language.testName(node);
      const output = testName?.startsWith("Example") ? expectedOutput(node, tree.comments) : [];
      return {
        edit,
        node,
        testName,
        terms: [...headings.flatMap(gatesOf), ...output].join("\n"),
        suites: headings.join("\n"),
      };
    });
  return collect(edit.role === "test" ? namedChildren(tree.root) : inlineTests(language, tree.root), []);
}

/** The outermost items of a source file that exist only for its tests. */
export function inlineTests({ isInlineTest }: Language, root: Node): Node[] {
  return isInlineTest ? descendants(root, (node) => !isInlineTest(node)).filter(isInlineTest) : [];
}

export function bindingsOf(edit: Edit, version: Version | undefined): Import[] {
  const { language } = edit;
  const tree = version?.tree;
  if (!language || !tree) return [];
  const known = imports.get(tree);
  if (known) return known;

  const roots = edit.role === "test" ? [tree.root] : inlineTests(language, tree.root);
  const nodes = roots.flatMap((root) => descendants(root, (node) => !language.bindings(node)));
  const found = nodes.flatMap((node) => (language.bindings(node) ?? []).map((binding) => ({ ...binding, node })));
  imports.set(tree, found);
  return found;
}

/** The imports of the tests in `version` that those in `other` lack. */
export function bindingsOnlyIn(edit: Edit, version: Version | undefined, other: Version | undefined): Import[] {
  const others = bindingsOf(edit, other);
  return bindingsOf(edit, version).filter(
    ({ name, source }) => !others.some((each) => each.name === name && each.source === source),
  );
}

/** Units with one label may be versions of each other. */
export function labelOf({ node, testName }: Unit): string {
  return testName ?? definedNames(node)[0] ?? node.code.split("(", 1)[0] ?? "";
}

function gatesOf(heading: string): string[] {
  return heading.replace(/"[^"]*"(?!:)/g, "").match(GATE) ?? [];
}

/** Go's examples state what they must print in a comment. */
function expectedOutput(example: Node, comments: readonly Node[]): string[] {
  const inside = comments
    .filter(({ start }) => start > example.start && start < example.end)
    .map(({ code }) => code.trim());
  const first = inside.findIndex((comment) => /^\/\/\s*(unordered )?output:/i.test(comment));
  return first < 0 ? [] : inside.slice(first);
}
