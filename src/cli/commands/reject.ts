import { reject } from "../../operator/review.ts";
import { loadWorkspace } from "../../workspace/workspace.ts";
import { answer } from "../answer.ts";
import type { Invocation } from "../invocation.ts";

export default async function ({ dir, json, args: [id = "", ...reason] }: Invocation): Promise<number> {
  return answer(await reject(await loadWorkspace(dir), id, reason.join(" ")), json);
}
