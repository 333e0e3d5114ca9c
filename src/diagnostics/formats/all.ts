import type { Format } from "../format.ts";
import { nodeTap } from "./node-tap.ts";
import { tsc } from "./tsc.ts";

export const FORMATS: readonly Format[] = [tsc, nodeTap];
