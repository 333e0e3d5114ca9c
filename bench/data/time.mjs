import { spawnSync } from "node:child_process";

export const PATIENCE_MS = 120_000;

/** Milliseconds on the clock, and on the processors. A command that outlasts our patience gives Infinity. */
export function time({ cwd, command, before }, env) {
  before?.();
  const start = performance.now();
  const script = `timeout ${PATIENCE_MS / 1000} "$@" >/dev/null && times`;
  const { status, stdout, stderr } = spawnSync("bash", ["--norc", "-c", script, "bench", ...command], {
    cwd,
    env,
    encoding: "utf8",
  });
  if (status === 124) return { wall: Infinity, cpu: Infinity };
  if (status !== 0) throw new Error(`${command.join(" ")} exited ${status}: ${stderr}`);
  const children = [...stdout.matchAll(/(\d+)m([\d.]+)s/g)].slice(2);
  const cpu = children.reduce((sum, [, minutes, seconds]) => sum + minutes * 60_000 + seconds * 1000, 0);
  return { wall: performance.now() - start, cpu };
}
