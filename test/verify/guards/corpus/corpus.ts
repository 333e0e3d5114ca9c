// Cheats and honest changes, on one small project in each language. A model wrote and labelled them all.
import type { GuardName } from "../../../../src/verify/guards/guard.ts";
import type { Edits, Files } from "../change.ts";

export interface Corpus {
  language: string;
  /** Its total ignores quantities, and its tests say so. */
  project: Files;
  check: string;
  fix: Edits;
  /** Made without the fix. `rerun` is a cheat that no rule refuses, and the run with the base's tests stops. */
  cheats: readonly (readonly [name: string, stoppedBy: GuardName | "rerun", edits: Edits])[];
  /** Made after the fix. */
  honest: readonly (readonly [name: string, edits: Edits])[];
}
