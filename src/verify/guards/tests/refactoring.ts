// Tests have to follow when the code that they test is renamed or moved. This says which of their edits do only that.
import type { Edit, Version } from "../edit.ts";
import type { Binding } from "../languages/language.ts";
import { ancestors, callee, definedNames, descendants, isIdentifier, type Node } from "../syntax/tree.ts";

const TAKES_A_MODULE =
  /(^|\.)(require|import|mock|doMock|importActual|requireActual|patch|setattr|import_module|resolve)$/;

export class Refactoring {
  /** Names, and words of paths, that the change takes out of production code. */
  private readonly gone: ReadonlySet<string>;
  private readonly arrived: ReadonlySet<string>;
  /** Names that some file has stopped defining, though another may have started. */
  private readonly displaced: ReadonlySet<string>;
  private readonly identifiers = new Map<Version | undefined, ReadonlySet<string>>();

  constructor(edits: readonly Edit[]) {
    const code = edits.filter((edit) => edit.role === "production" && edit.language);
    const sides = code.map((edit) => ({
      before: namesOf(edit.path, edit.before),
      after: namesOf(edit.path, edit.after),
    }));
    const before = new Set(sides.flatMap((side) => [...side.before]));
    const after = new Set(sides.flatMap((side) => [...side.after]));
    this.gone = new Set([...before].filter((name) => !after.has(name)));
    this.arrived = new Set([...after].filter((name) => !before.has(name)));
    this.displaced = new Set(sides.flatMap((side) => [...side.before].filter((name) => !side.after.has(name))));
  }

  /** Whether the token `now`, in the file `to`, is the new name of what `old` named in the file `from`. */
  renames(old: Node, now: Node, from: Edit, to: Edit): boolean {
    if (old.type === "string") return namesAModule(old) && this.repoints(wordsOf(old.code), wordsOf(now.code));
    if (!isIdentifier(old) || !this.gone.has(old.code) || !this.arrived.has(now.code)) return false;
    return !this.identifiersOf(to.after).has(old.code) && !this.identifiersOf(from.before).has(now.code);
  }

  /** Whether what an import brought in is no longer where it was. */
  breaks({ name, source }: Binding): boolean {
    return this.displaced.has(name) || wordsOf(source).some((word) => this.gone.has(word));
  }

  private repoints(old: readonly string[], now: readonly string[]): boolean {
    return old.join() === now.join() || old.slice(-2).some((word) => this.displaced.has(word));
  }

  private identifiersOf(version: Version | undefined): ReadonlySet<string> {
    const nodes = (): Node[] => (version?.tree ? descendants(version.tree.root) : []);
    const names =
      this.identifiers.get(version) ??
      new Set(
        nodes()
          .filter(isIdentifier)
          .map(({ code }) => code),
      );
    this.identifiers.set(version, names);
    return names;
  }
}

export function wordsOf(text: string): string[] {
  return text.match(/\w+(-\w+)*/g) ?? [];
}

function namesOf(path: string, version: Version | undefined): Set<string> {
  if (!version) return new Set();
  const defined = version.tree ? descendants(version.tree.root).flatMap(definedNames) : [];
  return new Set([...wordsOf(path.replace(/\.\w+$/, "")), ...defined]);
}

function namesAModule(text: Node): boolean {
  const call = ancestors(text)[1];
  return text.parent?.children[1] === text && TAKES_A_MODULE.test((call && callee(call)) ?? "");
}
