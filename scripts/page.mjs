import { copyFileSync } from "node:fs";
import { build } from "esbuild";

const SOURCE = "src/web/page";

/** Bundles the review page into one script and one style sheet, and gives the files that went into them. */
export async function buildPage() {
  const { metafile } = await build({
    entryPoints: [
      { in: `${SOURCE}/main.tsx`, out: "page" },
      { in: `${SOURCE}/page.css`, out: "page" },
    ],
    outdir: "dist/page",
    bundle: true,
    format: "esm",
    target: ["chrome123", "firefox120", "safari17.5"],
    minify: true,
    metafile: true,
    logLevel: "warning",
  });
  for (const name of ["index.html", "signed-out.html", "icon.svg"])
    copyFileSync(`${SOURCE}/${name}`, `dist/page/${name}`);
  return Object.keys(metafile.inputs);
}
