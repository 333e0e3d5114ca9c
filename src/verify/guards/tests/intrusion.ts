// Whether a new test file can change what other tests see.
import type { Edit } from "../edit.ts";
import { definedNames, descendants, field, isFunction, type Node, undecorated } from "../syntax/tree.ts";
import { wordsOf } from "./refactoring.ts";
import { bindingsOf, type Unit } from "./units.ts";

/** Files that a runner loads for tests that never import them. */
const LOADED_FOR_ALL = /(^|\/)(conftest\.py|__init__\.py|__mocks__\/.*)$/;
const LASTING_EFFECT =
  /^(setattr|Object\.(assign|defineProperty)|System\.setProperty|os\.Setenv)\(|^(mock\.)?patch.*\.start\(\)$/s;
const STAYS_IN_ITS_FILE =
  /^(if __name__==|(before|after)(Each|All)?\(|describe|for\b|(vi|jest)\.mock|export\b|module\.exports)/;
const GO_DECLARATION = /^(short_var_declaration|var_spec|range_clause|parameter_declaration)$/;

export function intrudes(edit: Edit, units: readonly Unit[]): boolean {
  const root = edit.after?.tree?.root;
  if (!root) return true;
  if (LOADED_FOR_ALL.test(edit.path)) return root.children.length > 0;
  if (units.some(runsOnLoad)) return true;

  const nodes = descendants(root);
  const isShared = sharedIn(edit, nodes);
  const assignments = nodes.filter(({ type }) => type.startsWith("assignment"));
  return (
    nodes.some(({ code }) => LASTING_EFFECT.test(code)) ||
    assignments.some((node) => isShared(field(node, "left")?.code ?? ""))
  );
}

export function runsOnLoad({ node, testName }: Unit): boolean {
  if (testName !== undefined) return false;
  if (/^func (init|TestMain)\(|^static\{/.test(node.code)) return true;
  const isDefinition = definedNames(node).length > 0 || isFunction(undecorated(node));
  return !isDefinition && node.type.endsWith("_statement") && !STAYS_IN_ITS_FILE.test(node.code);
}

/** Tells whether the target of an assignment belongs to something outside this file. */
function sharedIn(edit: Edit, nodes: readonly Node[]): (target: string) => boolean {
  // A Go test shares its package's variables without importing them.
  if (edit.path.endsWith(".go")) {
    const declared = nodes
      .filter(({ type }) => GO_DECLARATION.test(type))
      .flatMap(({ code }) => wordsOf(code.split("=")[0] ?? ""));
    return (target) => !["_", ...declared].includes(wordsOf(target)[0] ?? "");
  }
  const imported = bindingsOf(edit, edit.after).map(({ name }) => wordsOf(name)[0]);
  return (target) => {
    const [owner = "", member] = wordsOf(target);
    return member !== undefined && (imported.includes(owner) || /^(require|global|globalThis|[A-Z]\w*)$/.test(owner));
  };
}
