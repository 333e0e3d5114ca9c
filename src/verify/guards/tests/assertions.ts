import { callee, descendants, type Node } from "../syntax/tree.ts";

const ASSERTION =
  /^(await )?(\w+\.)*(expect|assert|debug_assert|should)|^(require|Assert\w*)\.\w|^t\.(is|not|true|false|like|\w*[eE]qual|throws\w*|Errorf?|Fatalf?)$|^pytest\.(raises|approx)|^require\("(node:)?assert(\/strict)?"\)\.\w/;

export function isAssertion(node: Node): boolean {
  if (node.type === "assert_statement") return true;
  const called = callee(node);
  // Rust's `result.expect("…")` is no assertion.
  return called !== undefined && ASSERTION.test(called) && !/^\w+\.expect(_err)?$|^require\.resolve/.test(called);
}

export function assertsSomething(node: Node): boolean {
  return descendants(node).some(isAssertion);
}

/** The names through which a test file declares and asserts. */
export function isRunnerName(name: string): boolean {
  return /^(assert(_eq|_ne|[A-Z]\w*)?|Assert(ions)?|expect|test|it|describe|Test|pytest|unittest|TestCase)$/.test(name);
}
