import { type Context, refuseRepeats, type Scope } from "./context.ts";
import { type Entry, lineEnd, type Node } from "./node.ts";
import { fold, opensQuote, plainScalar, readQuoted } from "./scalar.ts";

/** Reads `[a, b]`, `{a: b}` and quoted text, and so JSON too. Whatever is none of these gives undefined. */
export class InlineReader {
  readonly #context: Context;
  readonly #text: string;
  readonly #limit: number;
  /** How far reading got. */
  at: number;

  constructor(context: Context, start: number, limit: number) {
    this.#context = context;
    this.#text = context.text;
    this.#limit = limit;
    this.at = start;
  }

  /** The value, when only comments follow it. */
  whole(scope: Scope): Node | undefined {
    const node = this.#enclosed(scope);
    return node && this.#peek(true) === "" ? node : undefined;
  }

  #enclosed(scope: Scope): Node | undefined {
    const char = this.#peek();
    if (char === "[") return this.#list(scope);
    if (char === "{") return this.#map(scope);
    if (!opensQuote(char)) return undefined;
    const node = readQuoted(this.#text, this.at, this.#limit);
    this.at = node?.end ?? this.#limit;
    return node;
  }

  #list(scope: Scope): Node | undefined {
    const start = this.at++;
    const inner = this.#context.inside(scope, start);
    const items: Node[] = [];
    while (this.#peek() !== "]") {
      const item = this.#item(inner);
      if (!item || !this.#separator("]")) return undefined;
      items.push(item);
    }
    return { kind: "list", inline: true, items, start, end: ++this.at };
  }

  #map(scope: Scope): Node | undefined {
    const start = this.at++;
    const entries: Entry[] = [];
    while (this.#peek() !== "}") {
      const keyStart = this.at;
      const key = this.#key();
      if (key === undefined) return undefined;
      const value = this.#item(this.#context.inside(scope, keyStart, key));
      if (!value || !this.#separator("}")) return undefined;
      entries.push({ key, start: keyStart, value });
    }
    refuseRepeats(entries);
    return { kind: "map", inline: true, entries, start, end: ++this.at };
  }

  #key(): string | undefined {
    const key = opensQuote(this.#peek()) ? readQuoted(this.#text, this.at, this.#limit) : this.#plain(":,}\n", true);
    if (!key) return undefined;
    this.at = key.end;
    if (this.#peek() !== ":") return undefined;
    this.at++;
    return key.kind === "text" ? key.text : this.#text.slice(key.start, key.end);
  }

  #item(scope: Scope): Node | undefined {
    const first = this.#peek();
    const start = this.at;
    const node = this.#enclosed(scope);
    if (node) {
      if (",]}".includes(this.#peek(true))) return node;
      // Two values with only a line break between them lack a comma. They are not one piece of text.
      if (this.#text.slice(node.end, this.at).includes("\n")) return undefined;
    } else if (first === "" || this.at >= this.#limit || this.#text.slice(start, this.at).includes("\n")) {
      return undefined;
    }
    // It only began like a quote or a map, as the glob `{a,b}/*.js` does.
    this.at = start;
    return this.#context.alias(this.#plain(",]}", scope.literal));
  }

  #plain(stops: string, literal: boolean): Node {
    const start = this.at;
    for (let depth = 0; this.at < this.#limit; this.at++) {
      const char = this.#text.charAt(this.at);
      if (depth === 0 && stops.includes(char)) break;
      if (char === "#" && !literal && /^\s#\s/.test(this.#text.slice(this.at - 1, this.at + 2))) break;
      if (char === "\n" && /^\s*"/.test(this.#text.slice(this.at, this.at + 200))) break;
      if (char === "[" || char === "{") depth++;
      else if (depth > 0 && (char === "]" || char === "}")) depth--;
    }
    const source = this.#text.slice(start, this.at).trimEnd();
    return plainScalar(fold(source), start, start + source.length);
  }

  #separator(close: string): boolean {
    const char = this.#peek(true);
    if (char === ",") this.at++;
    return char === "," || char === close;
  }

  /** The next character that is not space or comment. Where a value may start, `#12` is a value. */
  #peek(afterValue = false): string {
    while (this.at < this.#limit) {
      const char = this.#text.charAt(this.at);
      if (/\s/.test(char)) this.at++;
      else if (char !== "#" || (!afterValue && /\S/.test(this.#text.charAt(this.at + 1)))) return char;
      else this.at = lineEnd(this.#text, this.at);
    }
    return "";
  }
}
