import { explain, type Failure, type Format } from "../format.ts";

const PLAIN = /^(\S.{0,300}?)\((\d+),\d+\): error (TS\d+: .*)/;
const PRETTY = /^(\S.{0,300}?):(\d+):\d+ - error (TS\d+: .*)/;
const GLOBAL = /^error (TS\d+: .*)/;

export const tsc: Format = (report) => {
  let open: Failure | undefined;
  return (line) => {
    if (!line.includes("error TS")) {
      if (open && line.startsWith("  ")) explain(open, line);
      else open = undefined;
      return;
    }
    const [, file, number, message] = PLAIN.exec(line) ?? PRETTY.exec(line) ?? [];
    if (message) open = report.add({ file, line: Number(number), message });
    else if (GLOBAL.test(line)) open = report.add({ message: line.slice("error ".length) });
  };
};
