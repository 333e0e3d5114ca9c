import { readdirSync, readFileSync } from "node:fs";
import { dirname, resolve } from "node:path";

/**
 * An esbuild plugin that keeps `modules`, and all that they import, in one chunk. esbuild groups files by which
 * entry points reach them, so what `cascade next` needs would be some thirty chunks, each taking a millisecond
 * to load. Here every entry point of the command imports them all.
 */
export function oneChunk(mains, modules) {
  const imports = modules.map((path) => `\nimport ${JSON.stringify(resolve(path))};`).join("");
  const entries = new Set([...mains.map((path) => resolve(path)), ...lazyModules()]);
  const load = ({ path }) =>
    entries.has(path) ? { contents: readFileSync(path, "utf8") + imports, loader: "ts" } : undefined;
  return { name: "one-chunk", setup: (build) => build.onLoad({ filter: /\.ts$/ }, load) };
}

function lazyModules() {
  const sources = readdirSync("src", { recursive: true }).filter((file) => file.endsWith(".ts"));
  return sources.flatMap((file) => {
    const targets = readFileSync(resolve("src", file), "utf8").matchAll(/\bimport\("(\.[^"]+)"\)/g);
    return [...targets].map(([, target]) => resolve("src", dirname(file), target));
  });
}
