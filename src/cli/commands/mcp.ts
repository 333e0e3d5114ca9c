import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { mcpServer } from "../../mcp/server.ts";
import { loadWorkspace, locateWorkspace } from "../../workspace/workspace.ts";
import { EXIT } from "../exit.ts";
import type { Invocation } from "../invocation.ts";

/** The process lives on until its client closes standard input. */
export default async function ({ dir }: Invocation): Promise<number> {
  const { root } = locateWorkspace(dir);
  serveStdio(() => mcpServer(() => loadWorkspace(root)));
  return EXIT.ok;
}
