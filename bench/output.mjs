// What a gigabyte of output costs the reducer, beside hashing the same bytes in the same run.
import { createHash, randomBytes } from "node:crypto";
import { build } from "esbuild";

const CHUNK = 64 * 1024;
const CHUNKS = 2 ** 30 / CHUNK;
const FLOODS = {
  "log lines": Buffer.alloc(CHUNK, "[info] compiled module in 13 ms\n"),
  "compiler errors": Buffer.alloc(CHUNK, "src/a.ts(1,1): error TS100: bad\n"),
  "one endless line": Buffer.alloc(CHUNK, "x"),
  "random bytes": randomBytes(CHUNK),
};

const bundle = await build({
  entryPoints: ["src/diagnostics/reduce.ts"],
  bundle: true,
  platform: "node",
  format: "esm",
  write: false,
});
const { createReducer } = await import(`data:text/javascript,${encodeURIComponent(bundle.outputFiles[0].text)}`);

function secondsToPour(chunk, write) {
  const start = performance.now();
  for (let count = 0; count < CHUNKS; count++) write(chunk);
  return (performance.now() - start) / 1000;
}

for (const [name, chunk] of Object.entries(FLOODS)) {
  const hash = createHash("md5");
  const hashing = secondsToPour(chunk, (bytes) => hash.update(bytes));
  const reducer = createReducer();
  const reducing = secondsToPour(chunk, (bytes) => reducer.write(bytes));
  const { text } = reducer.end();
  const peak = Math.round(process.resourceUsage().maxRSS / 1024);
  console.log(
    `${name}: ${(reducing / hashing).toFixed(1)} x MD5, ${reducing.toFixed(1)} s, ${text.length} characters left, peak ${peak} MB`,
  );
}
