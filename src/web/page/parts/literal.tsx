import type { VNode } from "preact";

const HIDDEN = /([\p{Cf}\p{Zl}\p{Zp}]|[^\P{Cc}\t\n])/u;

/** Text with every character that could hide or reorder it spelt out. */
export function Literal({ text }: { text: string }): VNode {
  const spelt = (hidden: string): string => `U+${hidden.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0")}`;
  return <>{text.split(HIDDEN).map((part, at) => (at % 2 ? <mark key={at}>{spelt(part)}</mark> : part))}</>;
}
