import { posix } from "node:path";
import { go } from "./go.ts";
import { java } from "./java.ts";
import { javascript } from "./javascript.ts";
import type { Language } from "./language.ts";
import { python } from "./python.ts";
import { rust } from "./rust.ts";

export const LANGUAGES: readonly Language[] = [javascript, python, go, rust, java];

export function languageOf(path: string): { language: Language; grammar: string } | undefined {
  const extension = posix.extname(path).slice(1);
  const language = LANGUAGES.find(({ grammars }) => Object.hasOwn(grammars, extension));
  const grammar = language?.grammars[extension];
  return language && grammar ? { language, grammar } : undefined;
}
