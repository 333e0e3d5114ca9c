// Apart from the schema, which is too slow to load for `cascade next`.
export const SHIPPED_ENGINES = ["anthropic", "claude-code", "codex"] as const;

export function engineNames({ engines }: { engines: object }): string[] {
  return [...new Set([...SHIPPED_ENGINES, ...Object.keys(engines)])];
}
