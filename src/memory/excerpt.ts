import { termsOf } from "./words.ts";

const LINES = 3;
const WIDTH = 240;

/** The few lines of `text` that hold the most of `terms`, in their order. A long line is cut down to its matches. */
export function excerptOf(text: string, terms: readonly string[]): string {
  const pieces = text.split("\n").flatMap(piecesOf);
  const scored = pieces.map((piece, at) => ({ piece, at, score: scoreOf(piece, terms) }));
  const best = scored.toSorted((a, b) => b.score - a.score).slice(0, LINES);
  const matching = best.filter(({ score }) => score > 0).map(({ at }) => at);
  // A heading alone says little, and neither does a match in the file's name: what follows fills the room.
  const following = Array.from({ length: LINES }, (_, step) => (matching[0] ?? 0) + step);
  const shown = [...new Set([...matching, ...following])].slice(0, LINES).sort((a, b) => a - b);
  return shown.flatMap((at) => pieces[at] ?? []).join("\n");
}

function scoreOf(piece: string, terms: readonly string[]): number {
  const own = new Set(termsOf(piece));
  return terms.filter((term) => own.has(term)).length;
}

const PIECE = new RegExp(`\\S.{0,${WIDTH - 1}}(?=\\s|$)|\\S{1,${WIDTH}}`, "gu");

/** A paragraph that is written as one line is read as several. */
function piecesOf(line: string): string[] {
  return line === "---" ? [] : (line.trimEnd().match(PIECE) ?? []);
}
