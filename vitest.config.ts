import { defineConfig } from "vitest/config";

export default defineConfig(({ mode }) => ({
  // Node 20 has no `await using`.
  oxc: { target: "node20" },
  test: {
    include: mode === "install" ? ["test/install/*.test.ts"] : ["test/**/*.test.ts", "!test/install/**"],
    setupFiles: ["test/support/setup.ts"],
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
}));
