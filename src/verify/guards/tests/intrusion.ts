// Whether an addition to the tests can change what the old ones see.
import { posix } from "node:path";
import type { Edit } from "../edit.ts";
import { definedNames, descendants, field, isFunction, undecorated } from "../syntax/tree.ts";
import { wordsOf } from "./refactoring.ts";
import { bindingsOf, type Unit } from "./units.ts";

/** Files that a runner loads for tests that never import them. */
const LOADED_FOR_ALL = /(^|\/)(conftest\.py|__init__\.py|__mocks__\/.*)$/;
const RUN_FOR_ALL = /^func (init|TestMain)\(|^static\{|^@[\w.]*fixture\([^)]*autouse/;
const LASTING_EFFECT =
  /^(setattr|Object\.(assign|defineProperty)|System\.setProperty|os\.Setenv)\(|^(mock\.)?patch.*\.start\(\)$/s;
const REWRITES_SOURCE =
  /^[\w.()":]*\b((write|append|copy)File|rm|unlink|rename|WriteFile|write|write_text|open)(Sync)?\([^)]*\.([cm]?[jt]s|py|go|rs|java)"/;
const DECLARES_TESTS = /^(if __name__==|describe|for\b|export\b|module\.exports)/;
const GO_DECLARATION = /^(short_var_declaration|var_spec|range_clause|parameter_declaration)$/;

/** It runs without being called, or changes something that outlives it. */
export function intrudes(unit: Unit): boolean {
  if (runsUncalled(unit)) return true;
  const nodes = descendants(unit.node);
  const targets = nodes
    .filter(({ type }) => type.startsWith("assignment"))
    .map((node) => field(node, "left")?.code ?? "");
  return (
    nodes.some(({ code }) => LASTING_EFFECT.test(code) || REWRITES_SOURCE.test(code)) ||
    targets.some((target) => isShared(target, unit))
  );
}

export function runsUncalled({ node, testName }: Unit): boolean {
  if (testName !== undefined) return false;
  if (RUN_FOR_ALL.test(node.code)) return true;
  const isDefinition = definedNames(node).length > 0 || isFunction(undecorated(node));
  return !isDefinition && node.type.endsWith("_statement") && !DECLARES_TESTS.test(node.code);
}

/** A new support file that old tests may get without asking: by the runner's rules, or in place of one of its name. */
export function mayStandIn({ path, after, language }: Edit, basePaths: readonly string[]): boolean {
  if (!after?.tree) return true;
  if (LOADED_FOR_ALL.test(path)) return after.tree.root.children.length > 0;
  const { name, base } = posix.parse(path);
  const isNamesake = (other: string): boolean => `/${other}`.endsWith(`/${base}`) || `/${other}`.includes(`/${name}/`);
  return !language?.suiteFile.test(path) && basePaths.some(isNamesake);
}

/** Whether the target of an assignment belongs to something outside the unit. */
function isShared(target: string, { edit, node }: Unit): boolean {
  const [owner = "", member] = wordsOf(target);
  // A Go test shares its package's variables without importing them.
  if (edit.path.endsWith(".go")) {
    const declarations = descendants(node).filter(({ type }) => GO_DECLARATION.test(type));
    return owner !== "_" && !declarations.some(({ code }) => wordsOf(code.split("=")[0] ?? "").includes(owner));
  }
  if (member === undefined) return false;
  const isImported = bindingsOf(edit, edit.after).some(({ name }) => wordsOf(name)[0] === owner);
  return isImported || /^(require|global|globalThis|[A-Z]\w*)$/.test(owner);
}
