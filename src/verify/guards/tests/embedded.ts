// Tests that live in production code, where comparing one file's tests does not see them go.
import { posix } from "node:path";
import { type Breach, decode, type Edit, type Version } from "../edit.ts";
import type { Change } from "../guard.ts";
import { surplus } from "../lines.ts";
import { descendants, field, type Node, undecorated } from "../syntax/tree.ts";
import { INLINE_TEST } from "./data.ts";

/** `failure` finds the file in the name that a runner gives to a failed example. */
const DOCTESTS = [
  { failure: /([\w./-]+\.rs) - /, example: /^[ \t]*\/\/[/!] *```.*\n(.*\n)*?[ \t]*\/\/[/!] *```/gm },
  { failure: /^([\w./-]+\.py): [\w.]+$/, example: /^[ \t]*>>>.*(\n(?![ \t]*("""|'''))[ \t]*\S.*)*/gm },
];

/** Examples are documentation, and free to change, except in a file whose examples fail on the base. */
export function doctestBreaches(edits: readonly Edit[], failures: readonly string[]): Breach[] {
  return DOCTESTS.flatMap(({ failure, example }) => {
    const files = failures.flatMap((name) => failure.exec(name)?.[1] ?? []);
    const failing = edits.filter(({ path }) => files.some((file) => `/${path}`.endsWith(`/${file}`)));
    const examplesIn = (version: Version | undefined): RegExpExecArray[] => [
      ...(version?.text ?? "").matchAll(example),
    ];
    const kept = edits.flatMap(({ after }) => (failing.length > 0 ? examplesIn(after) : []));

    return failing.flatMap((edit) =>
      surplus(examplesIn(edit.before), kept, ([text]) => text.replace(/\s+/g, "")).map(({ 0: text, index, input }) => {
        const line = input.slice(0, index).split("\n").length;
        const message = "This example is run as a test, and was changed or removed.";
        return { guard: "tests", edit, message, before: { line, endLine: line + text.split("\n").length - 1 } };
      }),
    );
  });
}

/** Rust compiles a file only while a `mod` leads to it, so its tests can be dropped without touching it. */
export async function orphanBreaches(edits: readonly Edit[], change: Change): Promise<Breach[]> {
  const declared = new Set(edits.flatMap((edit) => modulesOf(edit, edit.after)).map(termsOf));
  const gone = new Set(edits.filter(({ after }) => !after).map(({ path }) => path));
  const breaches: Breach[] = [];
  for (const edit of edits) {
    for (const module of modulesOf(edit, edit.before).filter((each) => !declared.has(termsOf(each)))) {
      const parent = edit.path.replace(/(\/(lib|main|mod))?\.rs$/, "");
      const stem = posix.join(parent, nameOf(module));
      const files = (await change.basePaths()).filter((path) => path === `${stem}.rs` || path.startsWith(`${stem}/`));
      const texts = await Promise.all(files.filter((path) => !gone.has(path)).map((path) => change.readBase(path)));
      if (!texts.some((bytes) => bytes && INLINE_TEST.test(decode(bytes)))) continue;
      const message = `This can leave the tests of the module ${nameOf(module)} out of the build.`;
      breaches.push({ guard: "tests", edit, message, before: module });
    }
  }
  return breaches;
}

/** The declarations of modules that have a file of their own, with their attributes. */
function modulesOf({ path, role }: Edit, version: Version | undefined): Node[] {
  if (role !== "production" || !path.endsWith(".rs") || !version?.tree) return [];
  return descendants(version.tree.root)
    .filter((node) => node.type === "mod_item" && !field(node, "body"))
    .map((node) => (node.parent?.type === "decorated_definition" ? node.parent : node));
}

function nameOf(module: Node): string {
  return field(undecorated(module), "name")?.code ?? "";
}

function termsOf(module: Node): string {
  const conditions = module.children.filter(({ code }) => /^#\[(cfg\(|path\b|cfg_attr\(.*\bpath=)/.test(code));
  return [nameOf(module), ...conditions.map(({ code }) => code)].join();
}
