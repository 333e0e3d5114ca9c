import { type Failure, type Format, locateAtFrame } from "../format.ts";

const ERROR = /^(?:# )?(\w*Error\b.*)/;
const FRAME = /^(?:# )? {4}at /;
/** Node signs off with its version only when it dies of an uncaught error. In TAP, that is a comment. */
const LAST_WORDS = /^(?:# )?Node\.js v\d+\./;
const LONGEST_MESSAGE = 300;

export const nodeCrash: Format = (report) => {
  let latest: Failure | undefined;
  let inMessage = false;
  return (line) => {
    const [, message] = ERROR.exec(line) ?? [];
    if (message) {
      [latest, inMessage] = [{ message, detail: [] }, true];
    } else if (LAST_WORDS.test(line)) {
      report.add(latest ?? { message: "Node died of an uncaught error" });
      latest = undefined;
    } else if (latest && FRAME.test(line)) {
      inMessage = false;
      locateAtFrame(latest, line);
    } else if (latest && inMessage && latest.message.length < LONGEST_MESSAGE) {
      // Every failed assertion starts with the same line. What tells one from another comes after it.
      latest.message = `${latest.message} ${line.replace(/^#? */, "")}`.trimEnd();
    }
  };
};
