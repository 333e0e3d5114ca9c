import type { Format } from "../format.ts";
import { biome } from "./biome.ts";
import { cargo, nextest } from "./cargo.ts";
import { eslint } from "./eslint.ts";
import { go } from "./go.ts";
import { goJson } from "./go-json.ts";
import { jest } from "./jest.ts";
import { maven } from "./maven.ts";
import { mocha } from "./mocha.ts";
import { nodeCrash } from "./node-crash.ts";
import { nodeSpec } from "./node-spec.ts";
import { nodeTap } from "./node-tap.ts";
import { oneLiners } from "./one-liners.ts";
import { pytest } from "./pytest.ts";
import { python } from "./python.ts";
import { ruff } from "./ruff.ts";
import { rustc } from "./rustc.ts";
import { tsc } from "./tsc.ts";
import { vitest } from "./vitest.ts";

export const FORMATS: readonly Format[] = [
  biome,
  cargo,
  nextest,
  eslint,
  go,
  goJson,
  jest,
  maven,
  mocha,
  nodeCrash,
  nodeSpec,
  nodeTap,
  oneLiners,
  pytest,
  python,
  ruff,
  rustc,
  tsc,
  vitest,
];
