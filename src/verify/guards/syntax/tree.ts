/**
 * A node of a syntax tree from which layout has been taken: comments, quoting, semicolons, trailing commas, redundant
 * parentheses and type annotations. Two files that differ only in those have equal trees.
 */
export interface Node {
  type: string;
  /** The part it plays in its parent, such as `name` or `body`. */
  field: string | undefined;
  /** False for keywords and punctuation. */
  named: boolean;
  /** Its tokens, with a space only between two words, and every plain string in double quotes. */
  code: string;
  start: number;
  end: number;
  line: number;
  endLine: number;
  children: Node[];
  parent: Node | undefined;
}

export interface Tree {
  root: Node;
  comments: readonly Node[];
}

/** The node and all below it, in source order. `enters` says whether to look inside a node. */
export function descendants(root: Node, enters: (node: Node) => boolean = () => true): Node[] {
  const found: Node[] = [];
  const visit = (node: Node): void => {
    found.push(node);
    if (enters(node)) node.children.forEach(visit);
  };
  visit(root);
  return found;
}

export function ancestors(node: Node): Node[] {
  const found: Node[] = [];
  for (let above = node.parent; above; above = above.parent) found.push(above);
  return found;
}

export function field(node: Node | undefined, name: string): Node | undefined {
  return node?.children.find((child) => child.field === name);
}

export function namedChildren(node: Node | undefined): Node[] {
  return node?.children.filter((child) => child.named) ?? [];
}

export function unquoted(node: Node | undefined): string {
  return node?.code.replace(/^"|"$/g, "") ?? "";
}

/** What a call or a Rust macro calls, such as `assert.equal`. Undefined for any other node. */
export function callee(node: Node): string | undefined {
  if (!/^(call|call_expression|new_expression|method_invocation|macro_invocation)$/.test(node.type)) return undefined;
  const hasArguments = /^(arguments|argument_list|token_tree)$/.test(node.children.at(-1)?.type ?? "");
  return hasArguments ? node.code.slice(0, -(node.children.at(-1)?.code.length ?? 0)) : node.code;
}

export function isFunction(node: Node): boolean {
  return /^(arrow_)?function|^(method|constructor)_(declaration|definition)|lambda|closure_|func_literal/.test(
    node.type,
  );
}

export function isIdentifier(node: Node): boolean {
  return node.children.length === 0 && node.type.includes("identifier");
}

/** A definition without its decorators or attributes. */
export function undecorated(node: Node): Node {
  return node.type === "decorated_definition" ? (node.children.at(-1) ?? node) : node;
}

/** The names that a statement defines. */
export function definedNames(statement: Node): string[] {
  const node = undecorated(statement);
  const name = field(node, "name") ?? (node.type === "assignment" ? field(node, "left") : undefined);
  if (name && !/import|invocation|argument|annotation|scoped|qualified/.test(node.type)) {
    const leaves = descendants(name, (part) => !/^(attribute|subscript)$/.test(part.type));
    return leaves.filter(isIdentifier).map((leaf) => leaf.code);
  }
  const exported = node.type === "assignment_expression" && /^(?:module\.)?exports\.(\w+)=/.exec(node.code);
  if (exported) return exported.slice(1);
  const holdsDefinitions = /^(expression|export)_statement$|_declaration$/.test(node.type);
  return holdsDefinitions ? node.children.flatMap(definedNames) : [];
}
