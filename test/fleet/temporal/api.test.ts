import { writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { expect, test } from "vitest";
import { launch, TEMPORAL_FOLDER } from "../../support/index.ts";

const CHECK = `
import * as activity from "@temporalio/activity";
import * as client from "@temporalio/client";
import * as worker from "@temporalio/worker";
import * as workflow from "@temporalio/workflow";
import type * as Ours from ${JSON.stringify(resolve("src/fleet/temporal/api.ts"))};

activity satisfies Ours.ActivityPackage;
client satisfies Ours.ClientPackage<client.Connection>;
worker satisfies Ours.WorkerPackage<worker.NativeConnection>;
workflow satisfies Ours.WorkflowPackage<object, workflow.SignalDefinition<[string]>>;
// @ts-expect-error Were the packages' types not found, this would pass too.
worker satisfies Ours.ActivityPackage;
`;

test("the types that Cascade gives Temporal's packages fit the real ones", async () => {
  const project = join(TEMPORAL_FOLDER, "tsconfig.json");
  writeFileSync(join(TEMPORAL_FOLDER, "check.mts"), CHECK);
  writeFileSync(project, JSON.stringify({ extends: resolve("tsconfig.json"), include: [], files: ["check.mts"] }));

  const { exit } = launch(resolve("node_modules/.bin/tsc"), ["-p", project], {
    cwd: ".",
    env: { PATH: process.env.PATH },
  });

  expect(await exit).toMatchObject({ status: 0, output: "" });
});
