// Signed deliveries to a daemon that is killed half-way, beside a bare server that only writes each body to disk.
//
//   npm run bench -- events [DELIVERIES]
import { execFileSync, spawn } from "node:child_process";
import { createHmac } from "node:crypto";
import { once } from "node:events";
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

const DELIVERIES = Number(process.argv[2]) || 10_000;
const SUBJECTS = 100;
const AT_ONCE = 16;
const SECRET = "a-secret-for-the-benchmark";

const BARE = `const { createServer } = require("http"), { writeFile } = require("fs/promises"), { buffer } = require("stream/consumers");
let count = 0;
const server = createServer(async (request, response) => {
  await writeFile("bare-" + count++, await buffer(request), { flush: true });
  response.writeHead(202).end();
}).listen(0, "127.0.0.1", () => console.log(JSON.stringify({ url: "http://127.0.0.1:" + server.address().port })));`;
const DAEMON = [resolve("dist/cascade.js"), "daemon", "--port", "0", "--json"];

const cwd = mkdtempSync(join(tmpdir(), "cascade-bench-"));
const env = { PATH: process.env.PATH, HOME: cwd, GITHUB_WEBHOOK_SECRET: SECRET };
const git = (...args) =>
  execFileSync("git", ["-c", "user.name=b", "-c", "user.email=b@example.invalid", ...args], { cwd, env });
const started = [];

async function start(args) {
  const child = spawn(process.execPath, args, { cwd, env, stdio: ["ignore", "pipe", "inherit"] });
  started.push(child);
  const [first] = await once(child.stdout, "data");
  return { child, url: JSON.parse(String(first).split("\n")[0]).url };
}

/** Each delivery is a later revision of its issue than any before it, and about as long as a real one. */
function deliver(url, revision) {
  const issue = {
    number: revision % SUBJECTS,
    title: `Fault ${revision % SUBJECTS}`,
    body: `Revision ${revision}.`,
    state: "open",
    labels: [{ name: "cascade" }],
    author_association: "OWNER",
    html_url: "https://github.example/acme/shop/issues",
    updated_at: new Date(1.7e12 + revision * 1000).toISOString(),
  };
  const repository = { full_name: "acme/shop", default_branch: "main", description: "x".repeat(12_000) };
  const body = JSON.stringify({ action: "edited", issue, repository });
  const headers = {
    "x-github-event": "issues",
    "x-hub-signature-256": `sha256=${createHmac("sha256", SECRET).update(body).digest("hex")}`,
  };
  return fetch(`${url}/hooks/github`, { method: "POST", headers, body }).then(
    (response) => response.arrayBuffer().then(() => response.ok),
    () => false,
  );
}

/** Stops at the first delivery that is not acknowledged. `onSend` is told of each as it leaves. */
async function send(url, from, onSend = () => {}) {
  const [acknowledged, waits, began] = [[], [], performance.now()];
  let next = from;
  const lane = async () => {
    while (next < DELIVERIES) {
      const [revision, sent] = [next++, performance.now()];
      onSend(revision);
      if (!(await deliver(url, revision))) return;
      acknowledged.push(revision);
      waits.push(performance.now() - sent);
    }
  };
  await Promise.all(Array.from({ length: AT_ONCE }, lane));
  return { acknowledged, waits, next, took: performance.now() - began };
}

/** An event is kept when its task shows that revision or a later one. */
async function audit(acknowledged) {
  while (readdirSync(join(cwd, ".cascade/events")).some((name) => !name.startsWith("."))) await sleep(100);
  const paths = String(git("ls-tree", "-r", "--name-only", "HEAD", "tasks"))
    .trim()
    .split("\n");
  const revisions = paths.map((path) => Number(/Revision (\d+)/.exec(readFileSync(join(cwd, path), "utf8"))[1]));
  const shown = new Map(revisions.map((revision) => [revision % SUBJECTS, revision]));
  return {
    tasks: paths.length,
    lost: acknowledged.filter((revision) => !(shown.get(revision % SUBJECTS) >= revision)).length,
  };
}

function figures(...rounds) {
  const waits = rounds.flatMap((round) => round.waits).sort((a, b) => a - b);
  const seconds = rounds.reduce((sum, { took }) => sum + took, 0) / 1000;
  const at = (share) => Math.round(waits[Math.floor((waits.length - 1) * share)]);
  return {
    acknowledged: waits.length,
    "a second": Math.round(waits.length / seconds),
    "median ms": at(0.5),
    "99% ms": at(0.99),
    "slowest ms": at(1),
  };
}

try {
  writeFileSync(join(cwd, "cascade.yaml"), `intake: {per_hour: ${SUBJECTS}, github: {repos: {acme/shop: .}}}\n`);
  git("init", "--quiet", "--initial-branch=main");
  git("add", "cascade.yaml");
  git("commit", "--quiet", "--message=Start");

  const first = await start(DAEMON);
  const before = await send(
    first.url,
    0,
    (revision) => revision === Math.floor(DELIVERIES / 2) && first.child.kill("SIGKILL"),
  );
  const second = await start(DAEMON);
  // Audited before anything more is sent, which would hide a loss.
  const afterKill = await audit(before.acknowledged);
  const after = await send(second.url, before.next);
  const atEnd = await audit([...before.acknowledged, ...after.acknowledged]);
  second.child.kill("SIGKILL");

  const [cascade, bare] = [figures(before, after), figures(await send((await start(["-e", BARE])).url, 0))];
  console.table({ Cascade: cascade, "Bare server": bare });
  console.table({ "After the kill": afterKill, "At the end": atEnd });
  console.log(`Cascade's rate is ${(cascade["a second"] / bare["a second"]).toFixed(2)} of the bare server's.`);
  console.log(`It made ${Number(git("rev-list", "--count", "HEAD")) - 1} commits.`);
  if (afterKill.lost + atEnd.lost > 0 || atEnd.tasks !== SUBJECTS) process.exitCode = 1;
} finally {
  for (const child of started) child.kill("SIGKILL");
  rmSync(cwd, { recursive: true, force: true, maxRetries: 5 });
}
