import { explain, type Failure, type Format } from "../format.ts";

const HEADER = /^(\S+?)(?::(\d+):\d+)? (\S+) (?: FIXABLE {2})?━{3}/;
const SEVERITY = /^ {2}([×✖!⚠iℹ]) (.*)/;
const MARKED_SOURCE = /^ +(?:> \d+ │|[\d ]+│ [-+] )/;

export const biome: Format = (report) => {
  let header: RegExpExecArray | null = null;
  let open: Failure | undefined;
  return (line) => {
    if (line.startsWith("Diagnostics not shown: ")) report.finished(false);
    if (line !== "" && !line.startsWith(" ")) {
      header = line.endsWith("━") ? HEADER.exec(line) : null;
      open = undefined;
    } else if (open && MARKED_SOURCE.test(line)) {
      explain(open, line);
    } else if (header && SEVERITY.test(line)) {
      const [, file, number, rule] = header;
      const [, mark = "", text] = SEVERITY.exec(line) ?? [];
      const found = { file, line: Number(number) || undefined, message: `${rule}: ${text}` };
      if (!"iℹ".includes(mark)) open = report.add({ ...found, warning: "!⚠".includes(mark) });
      header = null;
    }
  };
};
