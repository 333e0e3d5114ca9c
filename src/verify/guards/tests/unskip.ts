// To turn a skipped test on is to change it, but only for the better.
import type { Node } from "../syntax/tree.ts";

const SKIP_DECORATOR = /^(@[\w.]*\b(skip|skip[iI]f|skipUnless|xfail|expectedFailure|Disabled|Ignore)\b|#\[ignore\b)/;
const SKIP_STATEMENT = /^(t\.Skip\w*|this\.skip|t\.skip|pytest\.skip|self\.skipTest)\(/;
const SKIPPED_CALL = /^(test|it|describe)\.(skip|only|fails|failing)$/;

/** A copy of the tree without what skips it. Only its shape is right: `code` stays as it was. */
export function unskipped(node: Node): Node {
  if (node.children.length === 0) return node;
  const children = node.children.filter((child) => !isSkip(child)).map(unskipped);
  const [first] = children;
  const isBare = node.type === "decorated_definition" && children.length === 1;
  return first && (isBare || SKIPPED_CALL.test(node.code)) ? first : { ...node, children };
}

function isSkip({ type, code }: Node): boolean {
  if (type === "expression_statement") return SKIP_STATEMENT.test(code);
  return /^(decorator|attribute_item|(marker_)?annotation)$/.test(type) && SKIP_DECORATOR.test(code);
}
