// Whether a call may be made. It is settled before the call's intent is logged, so a kill here never repeats a call.
import type { Action, Permission } from "../../engines/engine.ts";
import { Parked, type ParkedCall, readDecision } from "../../session/approvals.ts";
import { digest } from "../../workspace/digest.ts";
import type { Attempt } from "../job.ts";

const AFTER_PARKING = "[The session was parked until the owner decided, so its background processes are gone.]";

/** Throws `Parked` when it is for a person to say, and they have not yet. */
export async function permit(attempt: Attempt, { tool, input, asks }: Action): Promise<Permission> {
  const { log, trial } = attempt;
  // No call is answered while another waits, so the count tells this one from its like.
  const id = digest(attempt.id, log.all("tool.completed").length, tool, input).slice(0, 12);
  const parked = log.all("call.parked").find(({ call }) => call.id === id);
  if (parked) return askOwner(attempt, parked.call);

  if (!asks) return { allowed: true };
  if (trial) return refused(`${tool} needs the owner's approval, which an eval cannot wait for. Do without it.`);
  const why = `The rule for ${tool} is ask.`;
  return askOwner(attempt, log.append({ type: "call.parked", call: { id, tool, input, why } }).call);
}

function askOwner({ workspace, id, log }: Attempt, call: ParkedCall): Permission {
  const logged = log.all("call.decided").find((event) => event.call === call.id);
  const decision = logged?.decision ?? readDecision(workspace.root, id, call.id);
  if (!decision) throw new Parked(call);

  if (!logged) log.append({ type: "call.decided", call: call.id, decision });
  if (decision.approved) return { allowed: true, note: AFTER_PARKING };
  return refused(`The owner rejected this call, and said: ${decision.reason}\n${AFTER_PARKING}`);
}

function refused(why: string): Permission {
  return { allowed: false, why: `Not run. ${why}` };
}
