import { writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { build } from "esbuild";

/** Writes the JSON Schema of `cascade.yaml`, made from the schema that checks it, so the two cannot differ. */
export async function writeSettingsSchema(path) {
  const entryPoints = ["src/workspace/settings/json-schema.ts"];
  const { outputFiles } = await build({
    entryPoints,
    bundle: true,
    platform: "node",
    packages: "external",
    write: false,
  });
  const module = {};
  new Function("module", "require", outputFiles[0].text)(module, createRequire(import.meta.url));
  writeFileSync(path, `${JSON.stringify(module.exports.settingsJsonSchema(), null, 2)}\n`);
}
