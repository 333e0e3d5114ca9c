import { execFileSync } from "node:child_process";
import fc from "fast-check";
import { expect, test } from "vitest";
import { Ending } from "../../src/sandbox/ending.ts";

test("output and status come apart exactly, wherever the pipe cuts them", () => {
  const bytes = fc.array(fc.constantFrom(0, 0, 10, 48, 97), { maxLength: 30 }).map((list) => Buffer.from(list));
  const property = fc.property(bytes, fc.nat(255), fc.integer({ min: 1, max: 50 }), (written, status, size) => {
    const ending = new Ending();
    const stream = execFileSync("bash", ["-c", `cat; (exit ${status}); ${ending.script}; echo 999`], {
      input: written,
    });
    let piece = ending.read(Buffer.alloc(0));
    const outputs: Buffer[] = [];
    for (let at = 0; piece.status === undefined && at < stream.length; at += size) {
      piece = ending.read(stream.subarray(at, at + size));
      outputs.push(piece.output);
    }
    expect({ output: Buffer.concat(outputs), status: piece.status }).toEqual({ output: written, status });
  });
  fc.assert(property, { seed: 1, numRuns: 60 });
});
