import { explain, type Failure, type Format } from "../format.ts";

const ERROR = /^error(?:\[E\d+\])?: /;
const PLACE = /^ +--> (\S+\.(?:rs|toml)):(\d+):\d+$/;
const GAVE_UP = /^error: (could not compile `.+?`|failed to run custom build command)/;

export const rustc: Format = (report) => {
  let previous = "";
  let open: Failure | undefined;
  let explained = false;
  return (line) => {
    const [, file, number] = PLACE.exec(line) ?? [];
    if (file && ERROR.test(previous)) {
      open = report.add({ file, line: Number(number), message: previous });
      explained = true;
    } else if (line === "") {
      open = undefined;
    } else if (open && line.trim() !== "|") {
      explain(open, line);
    } else if (GAVE_UP.test(line) && !explained) {
      // A linker's or a build script's error has no place in the source.
      report.add({ message: GAVE_UP.exec(line)?.[1] });
    }
    previous = line;
  };
};
