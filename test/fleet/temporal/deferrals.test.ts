import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import {
  BUG_TASK,
  bash,
  type DevServer,
  devServer,
  eventually,
  FIX,
  fileTask,
  finish,
  fleetOf,
  freePort,
  launch,
  scratchFolder,
} from "../../support/index.ts";
import { conversation, expectOneResultEach, fleetRefs, gate, printed } from "./scenes.ts";
import { secureFront } from "./secure-front.ts";

let server: DevServer;

beforeAll(async () => {
  server = await devServer();
});

test("an unreachable server, a missing namespace and an empty queue each defer, and open no session", async () => {
  const away = `127.0.0.1:${await freePort()}`;
  const cases = [
    [{ address: away }, `Temporal at ${away} could not be reached (connect ECONNREFUSED ${away}). Start it`],
    [{ namespace: "other" }, 'has no namespace "other"'],
    [{}, 'Run "cascade worker" in a clone'],
  ] as const;
  for (const [fleet, words] of cases) {
    const { project } = fleetOf(server, { fleet, tasks: { note: fileTask("note.txt") } });
    const message = expect.stringContaining(words);
    expect(await project.run()).toMatchObject({ status: 75, session: null, reason: "service", message });
    expect(await project.cascade(["doctor"])).toMatchObject({ status: 1, stdout: message });
  }
});

test("a worker of another version, or without a key, is named, and the task loses nothing", async () => {
  const team = fleetOf(server, { tasks: { leap: BUG_TASK } });
  const { project, remote, clone, queue } = team;
  const older = scratchFolder();
  cpSync("dist", join(older, "dist"), { recursive: true });
  const manifest = { ...JSON.parse(readFileSync("package.json", "utf8")), version: "0.0.1" };
  writeFileSync(join(older, "package.json"), JSON.stringify(manifest));
  const home = clone();
  const command = [join(older, "dist/cascade.js"), "worker", "--name", "old"];
  const old = launch(process.execPath, command, { cwd: home.path, env: home.env });
  await eventually(async () => (await project.cascade(["status"])).stdout.includes("old: 0 of 1"), 120_000);

  const mismatch = `runs Cascade 0.0.1, and its sessions come from`;
  expect(await project.run()).toMatchObject({ status: 75, message: expect.stringContaining(`old ${mismatch}`) });

  // It is offered a session only once there is a worker that could take one.
  const keyless = await team.worker("keyless", { clone: home });
  await keyless.kill("SIGKILL");
  const refused = await project.run();
  expect(refused).toMatchObject({
    status: 75,
    task: "leap",
    journal: null,
    message: expect.stringContaining(mismatch),
  });

  await old.kill();
  await project.cascade(["resume"]);
  const again = await team.worker("keyless", { clone: home });
  const lacking = await project.run();
  expect(lacking).toMatchObject({ status: 75, reason: "credentials", journal: null });
  expect(lacking.message).toContain("The worker keyless could not take the session. It needs a model");
  expect([project.stateOf("leap"), fleetRefs(remote)]).toEqual(["todo", ""]);
  expect(await server.history(`${queue}/leap`)).toContain("refused");
  await again.kill();
});

test("a task's workflow is its lock: a second daemon cannot start it", async () => {
  const team = fleetOf(server, { tasks: { leap: BUG_TASK } });
  const end = gate(finish());
  const model = await conversation(bash(FIX), end.step);
  const worker = await team.worker("only", { model, args: ["--slots", "2"] });
  const run = team.project.start(["run"]);
  await end.reached();

  const rival = await team.clone().run();
  expect(rival).toMatchObject({ status: 75, message: expect.stringContaining("Another session has the task") });

  await server.command("workflow", "terminate", "--workflow-id", `${team.queue}/leap`);
  expect(await run.exit).toMatchObject({ status: 75, stdout: expect.stringContaining("ended as terminated") });
  await printed(worker, "no longer this worker's");
  expect(await team.project.run()).toMatchObject({ outcome: "verified", usage: { steps: 3 } });
  expectOneResultEach(team, ["leap"]);
  await worker.kill();
});

test("both sides speak TLS, with a client certificate and an API key", async () => {
  const front = await secureFront(server.address, "temporal-key-0000");
  const fleet = { api_key_env: "T_KEY", ca_env: "T_CA", cert_env: "T_CERT", key_env: "T_PRIVATE" };
  const team = fleetOf(front, { fleet, tasks: { note: fileTask("note.txt") } });
  const env = {
    T_KEY: "temporal-key-0000",
    T_CA: front.cert,
    T_CERT: front.cert,
    T_PRIVATE: readFileSync(front.key, "utf8"),
  };

  expect((await team.project.run()).message).toContain("The fleet needs T_KEY (fleet.api_key_env).");
  const wrong = await team.clone().cascade(["worker"], { env: { ...env, T_KEY: "wrong" } });
  expect(wrong).toMatchObject({ status: 75, stderr: expect.stringContaining("refused this machine") });

  const worker = await team.worker("far", { env });
  expect(await team.project.run({ env })).toMatchObject({ outcome: "verified" });
  expect(await team.project.cascade(["doctor"], { env })).toMatchObject({
    status: 0,
    stdout: expect.stringContaining("the remote takes a session's refs"),
  });
  await worker.kill();
});
