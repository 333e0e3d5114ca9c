import { expect, test } from "vitest";
import { plant } from "../../sandbox/opened.ts";
import { COMMAND, launch, workspace } from "../../support/index.ts";

test.runIf(process.platform === "linux")("on a terminal it shows which slow step it is at", async () => {
  const project = workspace({ settings: { setup: "true install", verify: "true test" } });
  const command = `"${process.execPath}" "${COMMAND}" doctor`;
  const env = { ...project.env, TERM: "xterm" };
  const { output } = await launch("script", ["-qec", command, "/dev/null"], { cwd: project.path, env }).exit;
  expect(output).toMatch(/setup {7}true install.*`true install` works.*baseline {4}true test.*`true test` passes/s);
});

test("a remark of several lines stays in its column", async () => {
  const project = workspace({ settings: { sandbox: { kind: "podman" } } });
  const bin = plant({ podman: '#!/bin/sh\n[ "$1" = info ] || { echo broken >&2; exit 1; }' });
  const { stdout } = await project.cascade(["doctor"], { env: { PATH: `${bin}:${project.env.PATH}` } });
  expect(stdout).toMatch(/^problem {2}sandbox .*broken\n {18}sandbox.image needs/m);
});
