// Stands where Cascade does, for the tests that kill it: opens the sandbox that its argument describes, and runs a command.
import { openSandbox } from "../../src/sandbox/open.ts";

const { command, ...spec } = JSON.parse(process.argv[2] ?? "");
const sandbox = await openSandbox(spec);
await sandbox.run(command, { onOutput: (chunk) => process.stdout.write(chunk) });
await sandbox[Symbol.asyncDispose]();
