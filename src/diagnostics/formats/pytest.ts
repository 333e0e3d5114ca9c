import { explain, type Failure, type Format, isForeign } from "../format.ts";

const PART = /^=+ (\S.*?) =+$/;
const SECTION = /^_+ (?!_ )(?:ERROR (?:at \w+ of|collecting) )?(.+?) _+$/;
const SUMMARY = /^(FAILED|SUBFAILED\S*|ERROR) ([^\s:]+)(?:::([^\s[]+(?:\[.*?\])?))?(?: - (.*))?$/;
const PLACE = /^(\S+\.py):(\d+):(?: |$)/;
export const PYTEST_TOTALS = /^(?:=+ )?(?:\d+ [a-z ]+(?:, \d+ [a-z ]+)*|no tests ran) in [\d.]+ ?s/;

/** A section holds a failure's traceback, and the summary its full name. Either may be turned off. */
export const pytest: Format = (report) => {
  let part: string | undefined;
  let sections: Record<string, Failure[]> = {};
  let readSection: ((line: string) => void) | undefined;

  function openSection(kind: string, line: string): void {
    const title = SECTION.exec(line)?.[1];
    const failure = report.add(line.includes(" ERROR collecting ") ? { suite: title } : { test: title });
    sections[kind] ??= [];
    sections[kind].push(failure);
    readSection = sectionReader(failure);
  }

  function readSummary(line: string): void {
    const [, word, suite, test, message = ""] = SUMMARY.exec(line) ?? [];
    if (!word) return;
    // The summary lists each kind in the order of its sections.
    const failure = sections[word === "ERROR" ? "ERRORS" : "FAILURES"]?.shift() ?? report.add({ message });
    Object.assign(failure, { suite, test });
  }

  return (line) => {
    if (PYTEST_TOTALS.test(line)) {
      for (const [, count] of line.matchAll(/(\d+) (?:failed|error)/g)) report.tally(Number(count));
      report.finished(true);
      [part, sections] = [undefined, {}];
    } else if (PART.test(line)) {
      [part, readSection] = [PART.exec(line)?.[1], undefined];
      if (part === "test session starts") report.finished(false);
    } else if (part === "short test summary info") {
      readSummary(line);
    } else if (part === "FAILURES" || part === "ERRORS") {
      if (SECTION.test(line)) openSection(part, line);
      else readSection?.(line);
    }
  };
};

/** Of chained exceptions, the last one is what failed the test, and the last place is where. */
function sectionReader(failure: Failure): (line: string) => void {
  let inError = false;
  let captured = false;
  return (line) => {
    captured ||= line.includes("- Captured ");
    if (captured) return;
    const isError = line === "E" || line.startsWith("E  ");
    if (isError && !inError) Object.assign(failure, { message: "", detail: [] });
    if (isError) explain(failure, line.slice(1));
    inError = isError;
    const [, file, number] = PLACE.exec(line) ?? [];
    if (file && !isForeign(file)) Object.assign(failure, { file, line: Number(number) });
  };
}
