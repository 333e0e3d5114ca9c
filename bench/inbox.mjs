// Whole commands choosing from inboxes of several sizes, beside their peers and beside the least that Node must do.
//
//   npm run bench -- inbox [SIZE...]
//
// Peers are run when they are on PATH, or named by BACKLOG_BIN and GPTODO_BIN.
import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { backlogTask, gptmeTask, journalEntry } from "./data/inbox.mjs";
import { PATIENCE_MS, time } from "./data/time.mjs";

const asked = process.argv.slice(2).map(Number).filter(Boolean);
const SIZES = asked.length > 0 ? asked : [100, 1000, 10_000, 100_000];
const JOURNAL = { tasks: 10_000, entries: 10_000 };
const ROUNDS_MS = 20_000;
/** Peers that the next size would take past our patience. */
const tooSlow = new Set();

const scratch = mkdtempSync(join(tmpdir(), "cascade-bench-"));
const env = { PATH: process.env.PATH, HOME: scratch };
const node = process.execPath;
const NEXT = [node, resolve("dist/cascade.js"), "next", "--json"];
const STAT_ALL = 'const fs = require("fs"); for (const name of fs.readdirSync("tasks")) fs.statSync("tasks/" + name)';

function findPeer(name) {
  const found = spawnSync("sh", ["-c", `command -v ${name}`], { encoding: "utf8" }).stdout.trim();
  return process.env[`${name.toUpperCase()}_BIN`] ?? (found || undefined);
}

function repository(name, files) {
  const root = join(scratch, name);
  for (const [path, text] of files) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text);
  }
  const git = (...args) =>
    execFileSync("git", ["-c", "gc.auto=0", "-c", "core.looseCompression=0", ...args], { cwd: root, env });
  git("init", "--quiet");
  git("add", "--all", "--", ".", ":!tasks", ":!backlog/tasks");
  git(
    "-c",
    "user.name=Bench",
    "-c",
    "user.email=bench@example.test",
    "commit",
    "--quiet",
    "--allow-empty",
    "-m",
    "Start",
  );
  return root;
}

/** The best of several rounds, taken in turn so that other load falls on all alike. Slow commands get fewer. */
function race(runners, rounds) {
  const best = {};
  const entrants = Object.entries(runners).filter(([name, { command }]) => command[0] && !tooSlow.has(name));
  for (let round = 0; round < rounds; round++) {
    for (const [name, runner] of entrants) {
      const { wall = Infinity, cpu = Infinity } = best[name] ?? {};
      if (best[name] && wall * round > ROUNDS_MS) continue;
      if (round === 0 && name.startsWith("warm")) time(runner, env);
      const now = time(runner, env);
      best[name] = { wall: Math.min(wall, now.wall), cpu: Math.min(cpu, now.cpu) };
    }
  }
  for (const name of ["gptodo", "Backlog.md"]) if (best[name]?.wall > PATIENCE_MS / 5) tooSlow.add(name);
  return best;
}

function realEntry() {
  const task = ["tasks/one.md", "---\nrun: echo made > out.txt\nverify: test -s out.txt\n---\n"];
  const cwd = repository("one-session", [["cascade.yaml", "sandbox: {kind: none}\n"], task]);
  const { journal } = JSON.parse(execFileSync(node, [NEXT[1], "run", "--json"], { cwd, env, stdio: "pipe" }));
  return readFileSync(join(cwd, journal), "utf8");
}

function runnersFor(size) {
  const many = (make, count = size) => Array.from({ length: count }, (_, index) => make(index + 1));
  const settings = ["cascade.yaml", "verify: npm test\n"];
  const config = [
    "backlog/config.yml",
    'project_name: "Bench"\nremote_operations: false\ncheck_active_branches: false\n',
  ];
  const gptme = repository(`gptme-${size}`, [settings, ...many(gptmeTask)]);
  const backlog = repository(`backlog-${size}`, [settings, config, ...many(backlogTask)]);
  const cold = (cwd) => ({
    cwd,
    command: NEXT,
    before: () => rmSync(join(cwd, ".cascade"), { recursive: true, force: true }),
  });
  const runners = {
    "node start": { cwd: gptme, command: [node, "-e", "0"] },
    floor: { cwd: gptme, command: [node, "-e", STAT_ALL] },
    cold: cold(gptme),
    warm: { cwd: gptme, command: NEXT },
    gptodo: { cwd: gptme, command: [findPeer("gptodo"), "next", "--json"] },
    "cold on Backlog.md files": cold(backlog),
    "warm on Backlog.md files": { cwd: backlog, command: NEXT },
    "Backlog.md": { cwd: backlog, command: [findPeer("backlog"), "task", "list", "--plain"] },
  };
  if (size !== JOURNAL.tasks) return runners;
  const model = realEntry();
  const entries = many((number) => journalEntry(number, model), JOURNAL.entries);
  const journaled = repository("journaled", [settings, ...many(gptmeTask), ...entries]);
  return { ...runners, "warm with a journal": { cwd: journaled, command: NEXT } };
}

const RATIOS = [
  ["warm", "node start"],
  ["warm", "floor"],
  ["gptodo", "warm"],
  ["Backlog.md", "warm on Backlog.md files"],
  ["Backlog.md", "cold on Backlog.md files"],
  ["warm with a journal", "warm"],
];

function report(size, best) {
  const row = (label, [wall, cpu]) => console.log(`  ${label.padEnd(42)}${wall.padStart(12)}${cpu.padStart(12)}`);
  const both = (show) => ["wall", "cpu"].map(show);
  console.log(`\n${`${size} tasks`.padEnd(44)}${"clock".padStart(12)}${"processor".padStart(12)}`);
  for (const [name, times] of Object.entries(best)) {
    row(
      name,
      both((kind) => (times[kind] === Infinity ? "gave up" : `${Math.round(times[kind])} ms`)),
    );
  }
  for (const [top, bottom] of RATIOS.filter((pair) => pair.every((name) => best[name]?.wall < Infinity))) {
    row(
      `${top} / ${bottom}`,
      both((kind) => `${(best[top][kind] / best[bottom][kind]).toFixed(2)} x`),
    );
  }
}

try {
  for (const size of SIZES) report(size, race(runnersFor(size), size > 10_000 ? 3 : 11));
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
