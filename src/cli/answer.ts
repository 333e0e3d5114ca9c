import { EXIT } from "./exit.ts";
import { print, printJson, warn } from "./terminal.ts";

/** Prints the answer to a request that may be refused, and gives its exit status. */
export function answer(result: { ok: boolean; message: string }, json: boolean): number {
  if (json) printJson(result);
  else (result.ok ? print : warn)(result.message);
  return result.ok ? EXIT.ok : EXIT.refused;
}
