import { isUtf8 } from "node:buffer";

export interface Encoding {
  /** Keeps the byte order mark and the line ends, so that `encode` gives the same bytes back. */
  decode(bytes: Buffer): string;
  encode(text: string): Buffer;
}

const UTF_8: Encoding = { decode: (bytes) => bytes.toString(), encode: (text) => Buffer.from(text) };

const UTF_16_LE: Encoding = {
  decode: (bytes) => bytes.toString("utf16le"),
  encode: (text) => Buffer.from(text, "utf16le"),
};

const UTF_16_BE: Encoding = {
  decode: (bytes) => UTF_16_LE.decode(Buffer.from(bytes.subarray(0, bytes.length & ~1)).swap16()),
  encode: (text) => UTF_16_LE.encode(text).swap16(),
};

// Bytes 0x80 to 0x9F, the only ones in which Windows-1252 differs from Latin-1.
const WINDOWS_EXTRAS = "€\x81‚ƒ„…†‡ˆ‰Š‹Œ\x8DŽ\x8F\x90‘’“”•–—˜™š›œ\x9DžŸ";

const WINDOWS_1252: Encoding = {
  decode: (bytes) =>
    bytes.toString("latin1").replace(/[\x80-\x9F]/g, (char) => WINDOWS_EXTRAS.charAt(char.charCodeAt(0) - 0x80)),
  encode(text) {
    const narrow = (char: string): string => {
      const at = WINDOWS_EXTRAS.indexOf(char);
      return at < 0 ? "?" : String.fromCharCode(0x80 + at);
    };
    return Buffer.from(text.replace(/[\u0100-\uFFFF]/g, narrow), "latin1");
  },
};

export function encodingOf(bytes: Buffer): Encoding {
  const [first, second] = bytes;
  if ((first === 0xff && second === 0xfe) || (first && second === 0)) return UTF_16_LE;
  if ((first === 0xfe && second === 0xff) || (first === 0 && second)) return UTF_16_BE;
  return isUtf8(bytes) ? UTF_8 : WINDOWS_1252;
}

// A UTF-8 mark is still there, as three Windows letters, when a stray byte spoils the rest of the file.
const MARKS = /^(?:\uFEFF|ï»¿)+/;

/** The text of a file in any common encoding, with no byte order mark and with `\n` line ends. */
export function decode(bytes: Buffer): string {
  return encodingOf(bytes).decode(bytes).replace(MARKS, "").replace(/\r\n?/g, "\n");
}

/** A replacement of part of the text that `decode` gives. */
export interface Splice {
  start: number;
  end: number;
  text: string;
}

/** Makes the replacement in the file's own encoding and line ends. No other byte changes. */
export function splice(bytes: Buffer, { start, end, text }: Splice): Buffer {
  const encoding = encodingOf(bytes);
  const raw = encoding.decode(bytes);
  const lineEnd = /\r\n?|\n/.exec(raw)?.[0] ?? "\n";
  const byteAt = (offset: number): number => {
    let at = MARKS.exec(raw)?.[0].length ?? 0;
    for (let count = 0; count < offset; count++) at += raw.startsWith("\r\n", at) ? 2 : 1;
    return encoding.encode(raw.slice(0, at)).length;
  };
  const middle = encoding.encode(text.replaceAll("\n", lineEnd));
  return Buffer.concat([bytes.subarray(0, byteAt(start)), middle, bytes.subarray(byteAt(end))]);
}
