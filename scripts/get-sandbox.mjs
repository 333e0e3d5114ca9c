// Gets bubblewrap on Linux: at once as root, through sudo when the user agrees, and otherwise by naming the command.
import { createInterface } from "node:readline/promises";
import { fail, run, succeeds } from "./run.mjs";

const INSTALLERS = {
  // One broken package source fails the update, and need not stop the install.
  "apt-get": "apt-get update -qq; apt-get install -y -qq bubblewrap",
  dnf: "dnf install -y bubblewrap",
  pacman: "pacman -S --needed --noconfirm bubblewrap",
  zypper: "zypper --non-interactive install bubblewrap",
  apk: "apk add bubblewrap",
};

const isInstalled = (program) => succeeds("sh", ["-c", `command -v ${program}`]);

async function userAgrees(question) {
  if (!process.stdin.isTTY) return false;
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  const answer = await terminal.question(`${question} [y/N] `).catch(() => "");
  terminal.close();
  return /^y/i.test(answer.trim());
}

async function installBubblewrap() {
  const need = "Cascade runs every command in a sandbox, and needs bubblewrap for that.";
  const command = INSTALLERS[Object.keys(INSTALLERS).find(isInstalled)];
  if (!command) fail(`${need} Install it with your package manager, then try again.`);

  const withSudo = `sudo sh -c '${command}'`;
  if (process.getuid() === 0) {
    console.error("Installing bubblewrap, the sandbox…");
    run("sh", ["-c", command]);
  } else if (isInstalled("sudo") && (await userAgrees(`${need}\nRun ${withSudo}?`))) {
    run("sh", ["-c", withSudo]);
  } else {
    fail(`${need} Install it, then try again:\n\n  ${withSudo}\n`);
  }
}

// Where bubblewrap cannot run, Cascade itself says why, and how to use a container instead.
if (process.platform === "linux" && !isInstalled("bwrap")) await installBubblewrap();
