/** Chinese and Japanese are written without spaces, so each of their characters is a word. */
const WORD =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]|[^\P{L}\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}](?:[^\P{L}\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]|\p{N})*|\p{N}[\p{N}a-z]*/gu;
const ASCII_WORD = /[a-z0-9]+/g;

/** The words of a text, in lower case and without accents. */
export function wordsOf(text: string): string[] {
  const lowered = text.toLowerCase();
  if (!/[^\s -~]/.test(lowered)) return lowered.match(ASCII_WORD) ?? [];
  return lowered.normalize("NFKD").replace(/\p{M}/gu, "").match(WORD) ?? [];
}

/** Drops the commonest English endings, so that `invoices`, `invoiced` and `invoice` are one word. */
export function stemOf(word: string): string {
  if (word.length <= 3) return word;
  return word
    .replace(/(?<=..)ie[sd]$/, "y")
    .replace(/(?<![su])s$/, "")
    .replace(/(?<=.{3})(?:ing|ed|e)$/, "")
    .replace(/(?<=..)([^aeiou\d])\1$/, "$1");
}
