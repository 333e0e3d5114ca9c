import { homedir } from "node:os";
import { isAbsolute } from "node:path";
import { type SandboxSettings, SandboxUnavailable } from "../sandbox.ts";
import { type Trace, trace } from "./paths.ts";

export interface Grant extends Trace {
  /** As the settings name it. */
  path: string;
  writable: boolean;
}

/** The paths of `sandbox.read` and `sandbox.write`. */
export function grantedPaths(settings: SandboxSettings): Grant[] {
  return (["read", "write"] as const).flatMap((key) =>
    settings[key].map((named) => {
      const path = named.replace(/^~(?=\/|$)/, () => homedir());
      if (!isAbsolute(path))
        throw new SandboxUnavailable(`sandbox.${key}: "${named}" is relative. Give the whole path.`);
      const found = trace(path);
      if (!found)
        throw new SandboxUnavailable(`sandbox.${key}: ${path} does not exist. Create it, or take it off the list.`);
      return { ...found, path, writable: key === "write" };
    }),
  );
}
