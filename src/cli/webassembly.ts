import { setFlagsFromString } from "node:v8";

/**
 * V8 soon recompiles the parsers' WebAssembly for speed, which for an ordinary diff is a fifth of a session's processor
 * time and never pays. With this budget only a very large one brings that on. A library may not set it for its host.
 */
export function optimiseLate(): void {
  setFlagsFromString("--wasm-tiering-budget=2000000000");
}
