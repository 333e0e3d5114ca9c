import { readFileSync, statSync } from "node:fs";
import { decode } from "../tasks/front-matter.ts";
import { resolveWithin } from "./notes.ts";

const CORE = "knowledge/core.md";
/** About 2,000 tokens, paid for in every request. */
const STANDING_NOTES_CAP = 8000;

/** What goes into every prompt from `knowledge/core.md`; empty when there is none. */
export async function readCoreFacts(root: string): Promise<string> {
  const path = resolveWithin(root, CORE);
  return path !== undefined && statSync(path).isFile() ? capped(decode(readFileSync(path)), CORE) : "";
}

/** The start of the file `name`, within `characters`. When that is not all of it, the last line says so. */
export function capped(text: string, name: string, characters = STANDING_NOTES_CAP): string {
  const whole = text.trim();
  if (whole.length <= characters) return whole;
  const notice = `\n[${name} is cut here: it has ${whole.length} characters, and the cap is ${characters}.]`;
  const start = whole.slice(0, Math.max(characters - notice.length, 0));
  const lastBreak = start.lastIndexOf("\n");
  const kept = lastBreak > start.length / 2 ? start.slice(0, lastBreak) : start.replace(/[\uD800-\uDBFF]$/, "");
  return kept + notice;
}
