import { bash } from "./bash.ts";
import { report } from "./delegate.ts";
import { ask, block, finish } from "./endings.ts";
import { edit, read, write } from "./files.ts";
import { note, proposeLesson, proposeTask, search } from "./memory.ts";
import type { Tool } from "./tool.ts";

const WORK: readonly Tool[] = [bash, read, write, edit, search, note];

/** The agent adds `delegate`, which needs its model. */
export const TOOLS: readonly Tool[] = [...WORK, finish, block, ask, proposeLesson, proposeTask];

/** A sub-agent cannot end the session, propose anything, or delegate in its turn. */
export const SUB_AGENT_TOOLS: readonly Tool[] = [...WORK, report];
