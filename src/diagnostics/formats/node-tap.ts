import type { Format } from "../format.ts";

export const nodeTap: Format = (report) => (line) => {
  const [, test] = /^\s*not ok \d+ - (.*)/.exec(line) ?? [];
  if (test) report.add({ test });
};
