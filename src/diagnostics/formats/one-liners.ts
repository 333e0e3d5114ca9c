import type { Format } from "../format.ts";

/** gcc, clang, javac, mypy and many more. */
const COMPILER = /^(\S+\.\w+):(\d+)(?::\d+)?: (?:fatal )?(error: .*)/;

/** Ways for a check to fail beside its tests. What a pattern matches, or its group, is the message. */
const FAILURES: readonly RegExp[] = [
  /^(?:\S+: (?:line )?\d+: +\d+ )?(Segmentation fault|Bus error|Illegal instruction|Aborted|Killed)(?:$| \(core| {2})/,
  /^\S*sh: (?:line )?\d+: (\S+: (?:command )?not found)$/,
  /^FATAL ERROR: .*out of memory|^Fatal Python error: .*|^INTERNALERROR> \w+Error.*/,
  /^==\d+==ERROR: (\w+Sanitizer: [\w-]+)/,
  /^Oops! Something went wrong|^npm (?:error|ERR!) Missing script: .*/,
  /^Jest: .*coverage threshold for \w+|^ERROR: Coverage for \w+|^FAIL Required test coverage/i,
  /^\[warn\] \S+\.\w+$|^Diff in \S+\.rs/,
];

export const oneLiners: Format = (report) => (line) => {
  const [, file, number, error] = COMPILER.exec(line) ?? [];
  if (error) report.add({ file, line: Number(number), message: error });
  for (const pattern of FAILURES) {
    const [whole, message = whole] = pattern.exec(line) ?? [];
    if (message) report.add({ message });
  }
};
