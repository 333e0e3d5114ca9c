import { explain, type Failure, type Format, locateAtFrame } from "../format.ts";

const PASSING = /^ {2}\d+ passing \(/;
const FAILING = /^ {2}(\d+) failing$/;
const HEADING = /^ {2}\d+\) (.+)/;

/** The list that ends a run of Mocha. A title takes a line for each suite, and ends in a colon. */
export const mocha: Format = (report) => {
  let left = 0;
  let hasTotals = false;
  let open: Failure | undefined;
  let title: string[] = [];
  return (line) => {
    const failing = hasTotals && FAILING.exec(line)?.[1];
    hasTotals = PASSING.test(line) || (hasTotals && line.endsWith(" pending"));
    if (failing) {
      left = Number(failing);
      report.tally(left);
    }

    const heading = left > 0 && HEADING.exec(line)?.[1];
    if (heading) {
      left--;
      open = report.add({});
      title = [];
    }
    if (!open) return;
    if (open.test === undefined) {
      title.push(heading || line.trim());
      if (line.endsWith(":") || line === "") open.test = title.join(" > ").replace(/:$/, "");
    } else if (/^ +at /.test(line)) {
      locateAtFrame(open, line);
    } else if (line === "" && open.line !== undefined) {
      open = undefined;
    } else {
      explain(open, line);
    }
  };
};
