/** Chinese and Japanese are written without spaces, so each of their characters is a word. */
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]/gu;
const FILLER = new Set(
  "a an the and or of to in on at for with by it its each when is are be do we you this that how what".split(" "),
);

/** The words of a text, in lower case and without accents. */
function wordsOf(text: string): string[] {
  const lowered = text.toLowerCase();
  if (!/[^\s -~]/.test(lowered)) return lowered.match(/[a-z0-9]+/g) ?? [];
  const plain = lowered.normalize("NFKD").replace(/\p{M}/gu, "").replace(UNSPACED, " $& ");
  return plain.match(/[\p{L}\p{N}]+/gu) ?? [];
}

/** The words that carry a text's meaning, each reduced to its stem. */
export function termsOf(text: string): string[] {
  return wordsOf(text)
    .filter((word) => !FILLER.has(word))
    .map(stemOf);
}

/** Drops the commonest English endings, so that `invoices`, `invoiced` and `invoice` are one word. */
function stemOf(word: string): string {
  if (word.length <= 3 || /\d/.test(word)) return word;
  return word
    .replace(/(?<=..)ie[sd]$/, "y")
    .replace(/(?<![su])s$/, "")
    .replace(/(?<=.{3})(?:ing|ed|e)$/, "")
    .replace(/(?<=..)([^aeiou])\1$/, "$1");
}
