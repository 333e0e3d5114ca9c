// What an idle daemon costs with many tasks, beside a Node process that does nothing, in the same run.
//
//   npm run bench -- daemon [TASKS]
//
// It exits 1 if the daemon calls a model, makes a commit, or holds 100 MB. It reads /proc, so it needs Linux.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { gptmeTask } from "./data/inbox.mjs";

const TASKS = Number(process.argv[2] ?? 10_000);
const WAKES = 10;
const REST_SECONDS = 20;
const MOST_MB = 100;

const root = mkdtempSync(join(tmpdir(), "cascade-bench-"));
const env = { PATH: process.env.PATH, HOME: join(root, ".git") };
const git = (...args) =>
  execFileSync("git", ["-c", "user.name=Bench", "-c", "user.email=bench@example.invalid", ...args], { cwd: root, env });

/** No task is ready: each open one is put off, so that all are still read, ranked and held. */
function fillWorkspace(modelUrl) {
  mkdirSync(join(root, "tasks"));
  for (let number = 1; number <= TASKS; number++) {
    const [path, text] = gptmeTask(number);
    writeFileSync(join(root, path), text.replace("\npriority", "\nwait: 2099-01-01\npriority"));
  }
  writeFileSync(join(root, "cascade.yaml"), `watch: 100ms\nmodel: {base_url: "${modelUrl}"}\n`);
  git("init", "--quiet");
  git("add", "--all");
  git("-c", "gc.auto=0", "commit", "--quiet", "--message", "Fill the inbox");
}

function megabytes(pid, field) {
  return Math.round(new RegExp(`${field}:\\s+(\\d+)`).exec(readFileSync(`/proc/${pid}/status`, "utf8"))[1] / 1024);
}

function cpuMilliseconds(pid) {
  const [user, system] = readFileSync(`/proc/${pid}/stat`, "utf8").split(" ").slice(13, 15);
  return (Number(user) + Number(system)) * 10;
}

async function untilQuiet(pid) {
  for (let before = -Infinity; cpuMilliseconds(pid) - before > 10; await sleep(1500)) before = cpuMilliseconds(pid);
}

let requests = 0;
const model = createServer((_, response) => response.writeHead(500).end(String(++requests)));
await once(model.listen(0, "127.0.0.1"), "listening");
fillWorkspace(`http://127.0.0.1:${model.address().port}`);

const bare = spawn(process.execPath, ["-e", "setInterval(() => {}, 1000)"], { env });
const daemon = spawn(process.execPath, [resolve("dist/cascade.js"), "daemon", "--port", "0"], { cwd: root, env });
try {
  let log = "";
  daemon.stdout.on("data", (text) => (log += text));
  while (!/ idle /.test(log)) {
    if (daemon.exitCode !== null) throw new Error(`The daemon ended: ${log}${daemon.stderr.read()}`);
    await sleep(100);
  }
  await untilQuiet(daemon.pid);

  const sizes = [megabytes(daemon.pid, "VmRSS")];
  const beforeWakes = cpuMilliseconds(daemon.pid);
  for (let wake = 1; wake <= WAKES; wake++) {
    appendFileSync(join(root, `tasks/part-${wake}.md`), "One more thought.\n");
    await untilQuiet(daemon.pid);
    sizes.push(megabytes(daemon.pid, "VmRSS"));
  }
  const beforeRest = cpuMilliseconds(daemon.pid);
  await sleep(REST_SECONDS * 1000);

  const [most, node] = [Math.max(...sizes), megabytes(bare.pid, "VmRSS")];
  const commits = Number(git("rev-list", "--count", "HEAD")) - 1;
  console.log(`${TASKS} tasks, ${WAKES} wakes by an edit: ${requests} model requests, ${commits} commits`);
  console.log(`memory between wakes: at most ${most} MB, ${(most / node).toFixed(1)} x bare Node (${sizes.join(" ")})`);
  console.log(`memory at the peak of a wake: ${megabytes(daemon.pid, "VmHWM")} MB`);
  console.log(`CPU for a wake: ${(beforeRest - beforeWakes) / WAKES} ms`);
  console.log(`CPU for ${REST_SECONDS} s of rest: ${cpuMilliseconds(daemon.pid) - beforeRest} ms`);
  if (requests > 0 || commits > 0 || most >= MOST_MB) process.exitCode = 1;
} finally {
  bare.kill();
  if (daemon.kill()) await once(daemon, "exit");
  model.close();
  rmSync(root, { recursive: true });
}
