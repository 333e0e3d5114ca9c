import type { Format } from "../format.ts";

const PROBLEM = /^ +(\d+):\d+ +(error|warning) +(\S.*)/;
const TALLY = /^✖ (\d+) problems? \(/;

/** The default, "stylish", output: a file's path, then its problems, indented. */
export const eslint: Format = (report) => {
  let file: string | undefined;
  return (line) => {
    const [, number, severity, text] = PROBLEM.exec(line) ?? [];
    if (text) report.add({ file, line: Number(number), message: unpadded(text), warning: severity === "warning" });
    else if (TALLY.test(line)) report.tally(Number(TALLY.exec(line)?.[1]));
    else if (line !== "" && !line.startsWith(" ")) file = line;
  };
};

/** The columns' widths depend on the file's other problems. */
function unpadded(text: string): string {
  return text.replace(/ {2,}/g, " ");
}
