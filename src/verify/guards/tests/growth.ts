import type { Language } from "../languages/language.ts";
import { ancestors, isFunction, type Node, namedChildren } from "../syntax/tree.ts";
import { isAssertion } from "./assertions.ts";

const BLOCK = /^(block|constructor_body|class_body|declaration_list|field_declaration_list)$/;
const TABLE =
  /^(array|object|list|set|dictionary|expression_list|literal_value|array_expression|\w+_initializer(_list)?|const_declaration|var_spec_list)$/;
const TABLE_CALL = /^((Stream|List|Set)\.of|Arrays\.asList)\(|^vec!/;
const ROW_ATTRIBUTE = /^#\[(case|test_case)\b/;

export interface Comparison {
  language: Language;
  /** Whether two tokens that differ are one thing, renamed. */
  isRenamed(old: Node, now: Node): boolean;
}

/**
 * What was inserted to make `now` of `old`: statements in its blocks, and rows in its tables.
 * Undefined when anything was changed or removed, or inserted elsewhere.
 */
export function growth(old: Node, now: Node, comparison: Comparison): Node[] | undefined {
  if (old.type !== now.type) return undefined;
  if (old.children.length === 0 && now.children.length === 0) {
    return old.code === now.code || comparison.isRenamed(old, now) ? [] : undefined;
  }
  if (isList(old)) {
    const inserted = listGrowth(itemsOf(old, comparison), itemsOf(now, comparison), comparison);
    return inserted?.some((node) => node.parent === now && !mayBeInserted(node)) ? undefined : inserted;
  }
  if (old.children.length !== now.children.length) return undefined;

  const inserted: Node[] = [];
  for (const [index, child] of old.children.entries()) {
    const grown = growth(child, now.children[index] as Node, comparison);
    if (!grown) return undefined;
    inserted.push(...grown);
  }
  return inserted;
}

export function isStatement(node: Node): boolean {
  return BLOCK.test(node.parent?.type ?? "");
}

function isList(node: Node): boolean {
  if (BLOCK.test(node.type) || TABLE.test(node.type) || node.type === "decorated_definition") return true;
  return /^(argument_list|token_tree)$/.test(node.type) && TABLE_CALL.test(node.parent?.code ?? "");
}

function itemsOf(list: Node, { language }: Comparison): Node[] {
  const items = list.type === "token_tree" ? list.children.filter(({ type }) => type !== ",") : namedChildren(list);
  return items.filter((item) => !language.bindings(item));
}

function listGrowth(old: readonly Node[], now: readonly Node[], comparison: Comparison): Node[] | undefined {
  const inserted: Node[] = [];
  let next = 0;
  for (const item of now) {
    const wanted = old[next];
    const grown = wanted && growth(wanted, item, comparison);
    if (grown) next++;
    inserted.push(...(grown ?? [item]));
  }
  return next === old.length ? inserted : undefined;
}

/** To add to what an assertion compares is to change it, and a new decorator can do anything to a test. */
function mayBeInserted(node: Node): boolean {
  if (node.parent?.type === "decorated_definition") return ROW_ATTRIBUTE.test(node.code);
  const above = ancestors(node);
  const enclosing = above.findIndex(isFunction);
  return !(enclosing < 0 ? above : above.slice(0, enclosing)).some(isAssertion);
}
