// The tests' kit, bundled, since Node 20 cannot import TypeScript.
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { build } from "esbuild";

const outfile = join("node_modules", ".cache", "bench-kit.mjs");
await build({
  entryPoints: ["test/support/index.ts"],
  outfile,
  bundle: true,
  packages: "external",
  platform: "node",
  format: "esm",
});

export const kit = await import(pathToFileURL(outfile));
