// Vitest runs this before each test file.
import { afterAll } from "vitest";
import { cleanUp } from "./scratch.ts";

// Code that is tested in this process must not find the developer's keys, or the repository of a git hook.
for (const name of Object.keys(process.env)) {
  if (/^(ANTHROPIC|CLAUDE|GIT|GITHUB|GH)_/.test(name) && !name.startsWith("GIT_SSL")) delete process.env[name];
}

afterAll(cleanUp);
