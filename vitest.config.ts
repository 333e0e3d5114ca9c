import { defineConfig } from "vitest/config";

export default defineConfig({
  // Node 20 has no `await using`.
  oxc: { target: "node20" },
  test: {
    include: ["test/**/*.test.ts"],
    setupFiles: ["test/support/setup.ts"],
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
