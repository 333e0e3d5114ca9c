import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";

/** The suites outside `npm test`, by mode. They install packages from a registry, or take minutes. */
const OPTIONAL = {
  install: { include: ["test/install/*.test.ts"] },
  page: { include: ["test/page/*.test.ts"], testTimeout: 300_000 },
  kills: { include: ["test/crashes/every-boundary.test.ts"], maxConcurrency: 2 },
  github: { include: ["test/github/*.test.ts"], globalSetup: ["test/support/github/fetch.ts"] },
  browser: { include: ["test/browser/*.test.ts"] },
  fleet: { include: ["test/fleet/temporal/*.test.ts"], maxWorkers: 2, testTimeout: 240_000 },
  engines: { include: ["test/programs/*.test.ts"], globalSetup: ["test/programs/install.ts"] },
};

export default defineConfig(({ mode }) => ({
  // Node 20 has no `await using`.
  oxc: { target: "node20" },
  test: {
    include: ["test/**/*.test.ts", ...Object.values(OPTIONAL).map(({ include }) => `!${include}`)],
    setupFiles: ["test/support/setup.ts"],
    // A worker mostly waits for the processes that it started, so no core need be kept free.
    maxWorkers: availableParallelism(),
    testTimeout: 120_000,
    hookTimeout: 120_000,
    ...OPTIONAL[mode],
  },
}));
