import type { Format } from "../format.ts";

const CONCISE = /^(\S+\.(?:pyi?|ipynb)):(?:cell \d+:)?(\d+):\d+: ((?:[A-Z]+\d+|invalid-syntax:|SyntaxError:) .*)/;
/** In the full format, this follows the line that holds the rule and its message. */
const PLACE = /^ +--> (\S+\.(?:pyi?|ipynb)):(?:cell \d+:)?(\d+):\d+$/;
const UNFORMATTED = /^[Ww]ould reformat:? (.+)/;

/** ruff's two formats. flake8 and Black print the same. */
export const ruff: Format = (report) => {
  let previous = "";
  return (line) => {
    const [, file, number, message = previous] = CONCISE.exec(line) ?? PLACE.exec(line) ?? [];
    const [, unformatted] = UNFORMATTED.exec(line) ?? [];
    if (file) report.add({ file, line: Number(number), message: message.replace(" [*]", "") });
    if (unformatted) report.add({ file: unformatted, message: "would be reformatted" });
    previous = line;
  };
};
