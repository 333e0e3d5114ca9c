import type { Workspace } from "../../workspace/workspace.ts";
import type { Toolset } from "./tool.ts";

/** Only what the settings ask for is loaded. */
export async function toolsetsOf(workspace: Workspace): Promise<Toolset[]> {
  const { mcp } = workspace.settings;
  const toolsets: Toolset[] = [];
  if (Object.keys(mcp).length > 0) toolsets.push((await import("../outside/toolset.ts")).outsideTools(workspace));
  return toolsets;
}
