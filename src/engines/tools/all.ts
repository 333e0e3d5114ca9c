import { bash } from "./bash.ts";
import { block, finish } from "./endings.ts";
import { edit, read, write } from "./files.ts";
import type { Tool } from "./tool.ts";

export const TOOLS: readonly Tool[] = [bash, read, write, edit, finish, block];
