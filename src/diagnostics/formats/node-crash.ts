import { type Failure, type Format, locateAtFrame } from "../format.ts";

const ERROR = /^(?:# )?(\w*Error\b.*)/;
const FRAME = /^(?:# )? {4}at /;
/** Node signs off with its version only when it dies of an uncaught error. In TAP, that is a comment. */
const LAST_WORDS = /^(?:# )?Node\.js v\d+\./;

export const nodeCrash: Format = (report) => {
  let latest: Failure | undefined;
  return (line) => {
    const [, message] = ERROR.exec(line) ?? [];
    if (message) latest = { message, detail: [] };
    else if (latest && FRAME.test(line)) locateAtFrame(latest, line);
    else if (LAST_WORDS.test(line)) {
      report.add(latest ?? { message: "Node died of an uncaught error" });
      latest = undefined;
    }
  };
};
