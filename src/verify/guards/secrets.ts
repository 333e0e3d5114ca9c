import { findSecrets, redact } from "../../diagnostics/secrets.ts";
import type { Breach, Edit, Version } from "./edit.ts";
import { linesOf, spanOf } from "./lines.ts";

/** A key's first line is the same in every key, so its identity takes in the next ones. */
const LINES_OF_A_KEY = 3;

/** Secrets that no changed file held before: one that only moved was not leaked by this change. */
export function secretBreaches(edits: readonly Edit[], known: readonly string[]): Breach[] {
  const found = edits.flatMap((edit) => secretsIn(edit.after, known).map((secret) => ({ edit, ...secret })));
  if (found.length === 0) return [];
  const old = new Set(edits.flatMap((edit) => secretsIn(edit.before, known).map(({ value }) => value)));
  return found
    .filter(({ value }) => !old.has(value))
    .map(({ edit, kind, line }) => ({
      guard: "secrets",
      edit,
      message: `This adds a secret (${kind}). Read it from the environment instead.`,
      after: spanOf({ number: line }),
    }));
}

function secretsIn(
  version: Version | undefined,
  known: readonly string[],
): { line: number; kind: string; value: string }[] {
  const secrets = findSecrets(version?.text ?? "", known);
  const lines = secrets.length > 0 ? linesOf(version) : [];
  return secrets.map(({ line, kind }) => {
    const window = lines.slice(line - 1, line - 1 + (kind === "private key" ? LINES_OF_A_KEY : 1));
    return { line, kind, value: secretPart(window.map(({ text }) => text.trim()).join("\n"), known) };
  });
}

function secretPart(text: string, known: readonly string[]): string {
  const kept = redact(text, known).split("[redacted]");
  if (kept.length === 1) return text;
  return text.slice(kept[0]?.length, text.length - (kept.at(-1)?.length ?? 0));
}
