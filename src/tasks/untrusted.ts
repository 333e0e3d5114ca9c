// Text from outside. A model is shown only what a person would have seen, and only inside a quotation.

const LONGEST = 12_000;
const LONGEST_LINE = 120;

const HTML_COMMENT = /<!--[\s\S]*?(?:-->|$)/g;
const MARKDOWN_COMMENT = /^ {0,3}\[(?:\/\/|comment|_)?\]: *(?:#|<>).*$/gm;
const LINE_BREAK = /\r\n?|[\v\f\u0085\u2028\u2029]/g;
const INVISIBLE = /(?![\n\t])[\p{Cc}\p{Cf}\p{Co}\p{Cs}\p{Default_Ignorable_Code_Point}]/gu;

export function cleaned(text: string, most = LONGEST): string {
  const visible = text.replace(LINE_BREAK, "\n").replace(INVISIBLE, "");
  const shown = visible.replace(HTML_COMMENT, "").replace(MARKDOWN_COMMENT, "").trim();
  return shown.length > most ? `${shown.slice(0, most).replace(/\p{Cs}$/u, "")}…` : shown;
}

export function oneLine(text: string): string {
  return cleaned(cleaned(text).replace(/\s+/g, " "), LONGEST_LINE);
}

/** Every line starts with the mark, so none can be a key, a heading, a state line or a fence of the file around it. */
export function quotation(text: string, most = LONGEST): string {
  return (cleaned(text, most) || "(empty)").replace(/^/gm, "> ").replace(/^> $/gm, ">");
}
