import { fork } from "node:child_process";
import { resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { API_KEY, atCleanUp, type Workspace } from "../support/index.ts";
import type { Order, Reply } from "./worker.ts";

const WORKER = fileURLToPath(new URL("worker.mjs", import.meta.url));

export interface Operator {
  /** Nothing when the process was killed first. */
  ask(order: Order, at: number): Promise<Reply | undefined>;
  end(): void;
}

/** With `killAt`, the process gets SIGKILL as it crosses that many boundaries. */
export function startOperator(project: Workspace, url: string, killAt?: number): Operator {
  const child = fork(WORKER, {
    cwd: project.path,
    env: { ...project.env, ANTHROPIC_BASE_URL: url, ANTHROPIC_API_KEY: API_KEY, KILL_AT: killAt?.toString() },
    execArgv: killAt ? [`--import=${resolve("test/crashes/kill-at.mjs")}`] : ["--expose-gc"],
  });
  const end = (): void => void child.kill("SIGKILL");
  atCleanUp(end);

  const ask: Operator["ask"] = (order, at) =>
    new Promise((settle, fail) => {
      const died = (status: number | null, signal: string | null): void =>
        killAt && signal === "SIGKILL" ? settle(undefined) : fail(new Error(`Cascade ended with ${signal ?? status}.`));
      child.once("exit", died).once("message", (reply: Reply) => {
        child.off("exit", died);
        settle(reply);
      });
      child.send({ order, at });
    });
  return { ask, end };
}
