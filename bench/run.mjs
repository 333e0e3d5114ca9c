// npm run bench [-- NAME [ARGUMENT...]] runs one benchmark, or all of them in turn.
import { spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";

const all = readdirSync("bench")
  .filter((file) => file.endsWith(".mjs") && file !== "run.mjs")
  .map((file) => file.slice(0, -".mjs".length));
const [name, ...rest] = process.argv.slice(2);
if (name && !all.includes(name)) {
  console.error(`There is no benchmark "${name}". Choose from: ${all.join(", ")}.`);
  process.exit(2);
}

for (const benchmark of name ? [name] : all) {
  console.log(`\n== ${benchmark}`);
  const { status } = spawnSync(process.execPath, [`bench/${benchmark}.mjs`, ...rest], { stdio: "inherit" });
  if (status !== 0) process.exitCode = 1;
}
