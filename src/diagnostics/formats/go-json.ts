import type { Format } from "../format.ts";
import { go } from "./go.ts";

const EVENT = /^\{"(?:Time|Action|ImportPath)":"/;

interface Stream {
  read: (line: string) => void;
  test: unknown;
}

/** `go test -json` wraps the plain output, with the packages interleaved. */
export const goJson: Format = (report) => {
  const streams = new Map<unknown, Stream>();
  // One package's end says nothing about the others, which end with events of their own.
  const open = (): Stream => ({ read: go({ ...report, finished: () => {} }), test: undefined });
  return (line) => {
    if (!EVENT.test(line)) return;
    const { Action: action, Package: name, Test: test, Output: output } = parse(line);
    const stream = streams.get(name) ?? open();
    streams.set(name, stream);
    if (typeof output === "string") {
      if (typeof test === "string" && test !== stream.test) stream.read(`=== NAME ${test}`);
      stream.test = test;
      stream.read(output.trimEnd());
    }
    if (test === undefined && (action === "pass" || action === "fail" || action === "skip")) streams.delete(name);
    // The build's own events name no package.
    report.finished(streams.size === Number(streams.has(undefined)));
  };
};

function parse(line: string): Record<string, unknown> {
  try {
    return JSON.parse(line);
  } catch {
    // An event is cut only for its long output, never its result.
    return {};
  }
}
