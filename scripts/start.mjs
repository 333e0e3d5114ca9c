// The tour behind `npm start`: makes the example, works through it, and shows what came of that.
import { mkdirSync } from "node:fs";
import { run } from "./run.mjs";

const FOLDER = "example";
const DEFERRED = 75;
const NOT_VERIFIED = 1;

function cascade(args, accept) {
  console.log(`\n$ cascade ${args.join(" ")}`);
  run(process.execPath, ["dist/cascade.js", "-C", FOLDER, ...args], { accept });
}

mkdirSync(FOLDER, { recursive: true });
cascade(["init", "--example"]);
cascade(["run", "--until-idle"], [0, DEFERRED, NOT_VERIFIED]);
cascade(["journal"]);
cascade(["status"]);

console.log(`
The workspace is in ${FOLDER}/. To go on there:

  alias cascade="node ${process.cwd()}/dist/cascade.js"
  cd ${FOLDER}
  cascade review
`);
