// Node 20 cannot run TypeScript, so the soak and the Cascade that it drives are bundled first.
import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { build } from "esbuild";

// Inside the package, where the bundle finds its dependencies and the shipped prompts.
mkdirSync("node_modules/.cache", { recursive: true });
const outdir = mkdtempSync("node_modules/.cache/soak-");
try {
  await build({
    entryPoints: ["test/soak/main.ts", "test/soak/worker.ts"],
    outdir,
    outExtension: { ".js": ".mjs" },
    bundle: true,
    splitting: true,
    packages: "external",
    format: "esm",
    platform: "node",
    target: "node20",
    logLevel: "warning",
  });
  const { status } = spawnSync(process.execPath, [`${outdir}/main.mjs`, ...process.argv.slice(2)], {
    stdio: "inherit",
  });
  process.exitCode = status ?? 1;
} finally {
  rmSync(outdir, { recursive: true });
}
