// Four workers against one, with a model that takes a second a step, and what a session costs each part of a fleet.
//
//   npm run bench -- fleet [STEPS]
//
// It needs Linux, and installs Temporal as `npm run test:fleet` does. It exits 1 when the ratio misses its target.
import "../scripts/get-temporal.mjs";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { kit } from "./data/kit.mjs";

const { bash, cleanUp, devServer, eventually, finish, fleetOf, repliesIn, scratchFolder, scriptedModel } = kit;
const TASKS = 8;
const STEPS = Number(process.argv[2] ?? 20);
const TARGET = 3.2;

/** Milliseconds on the processors, of a process and of the children that it has waited for. */
function cpuOf({ child }) {
  const fields = readFileSync(`/proc/${child.pid}/stat`, "utf8").split(") ")[1].split(" ");
  return fields.slice(11, 15).reduce((sum, ticks) => sum + ticks * 10, 0);
}

const memoryOf = ({ child }) => /VmRSS:\s+(\d+)/.exec(readFileSync(`/proc/${child.pid}/status`, "utf8"))[1] / 1024;
const total = (values) => values.reduce((sum, value) => sum + value, 0);

/** From the daemon's first selection to its last result, with the workers already polling. */
async function measure(server, model, size) {
  const tasks = Object.fromEntries(
    Array.from({ length: TASKS }, (_, at) => [`t${at}`, { verify: "test -f note.txt" }]),
  );
  const limits = { concurrency: size, reviews: TASKS };
  const { project, remote, queue, worker } = fleetOf(server, { tasks, settings: { limits } });
  const env = { GIT_TRACE: join(scratchFolder(), "trace") };
  const workers = await Promise.all(Array.from({ length: size }, (_, at) => worker(`w${at}`, { model, env })));
  const idle = total(workers.map(cpuOf));

  const daemon = project.start(["daemon", "--json"], { env });
  const lines = (event) =>
    daemon.printed.stdout
      .split("\n")
      .slice(0, -1)
      .map((line) => JSON.parse(line))
      .filter((line) => line.event === event);
  await eventually(() => lines("selected").length > 0);
  const started = cpuOf(daemon);
  await eventually(() => sleep(200).then(() => lines("result").length >= TASKS), 30 * 60_000);
  const results = lines("result");
  if (results.some(({ outcome, usage }) => outcome !== "verified" || usage.steps !== STEPS))
    throw new Error(daemon.printed.output);

  const trace = readFileSync(env.GIT_TRACE, "utf8").split("\n");
  const served = (command) => trace.filter((line) => line.includes(`built-in: git ${command} ${remote.path}`)).length;
  const described = await server.command("workflow", "describe", "--workflow-id", `${queue}/t0`, "--output", "json");
  const { historyLength, historySizeBytes } = JSON.parse(described.stdout).workflowExecutionInfo;
  const figures = {
    took: Date.parse(results.at(-1).at) - Date.parse(lines("selected")[0].at),
    costs: {
      "Pushes to the remote": served("receive-pack") / TASKS,
      "Fetches from the remote": served("upload-pack") / TASKS,
      "Processor time on its worker, ms": (total(workers.map(cpuOf)) - idle) / TASKS,
      "Processor time on the daemon, ms": (cpuOf(daemon) - started) / TASKS,
      "Events in its history": Number(historyLength),
      "Bytes in its history": Number(historySizeBytes),
    },
    memory: [total(workers.map(memoryOf)) / size, memoryOf(daemon)],
  };
  await Promise.all([daemon, ...workers].map((running) => running.kill()));
  return figures;
}

try {
  const server = await devServer();
  const model = await scriptedModel(async (request) => {
    await sleep(1000);
    return repliesIn(request) < STEPS - 1 ? bash(`echo ${request.index} >> note.txt`) : finish();
  });
  const one = await measure(server, model, 1);
  const four = await measure(server, model, 4);

  const ratio = one.took / four.took;
  console.log(`${TASKS} tasks of ${STEPS} steps: one worker ${one.took / 1000} s, four ${four.took / 1000} s`);
  console.log(`Four are ${ratio.toFixed(2)} times as fast (target: ${TARGET})${ratio < TARGET ? "  MISSED" : ""}`);
  console.log("\nFor one session, with four workers. Processor time includes the remote's side of git.");
  for (const [what, value] of Object.entries(four.costs)) console.log(`${what}: ${Math.round(value)}`);
  console.log(`Resident memory, MB: a worker ${Math.round(four.memory[0])}, the daemon ${Math.round(four.memory[1])}`);
  if (ratio < TARGET) process.exitCode = 1;
} finally {
  await cleanUp();
}
