import { spawnSync } from "node:child_process";

/** Runs a command on this terminal. Unless its exit status is one of `accept`, the script ends with it. */
export function run(command, args, { accept = [0], ...options } = {}) {
  const { status, error } = spawnSync(command, args, { stdio: "inherit", ...options });
  if (error) fail(`Could not start ${command}: ${error.message}`);
  if (!accept.includes(status)) process.exit(status ?? 1);
}

export function succeeds(command, args) {
  return spawnSync(command, args, { stdio: "ignore" }).status === 0;
}

export function fail(message) {
  console.error(message);
  process.exit(1);
}
