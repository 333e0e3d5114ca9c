// The whole workflow. It is built apart, since Temporal runs it in an isolate of its own. Workers of different versions
// replay one another's histories, so what it asks of Temporal, and in which order, must never change.
import { type Activities, BRIEF_SIGNAL, type Outcome, type Ticket } from "../protocol.ts";
import type { WorkflowPackage } from "./api.ts";

const temporal: WorkflowPackage<Activities> = require("@temporalio/workflow");

const REFUSALS = 5;
/** A session that kills every worker it meets must not go round for ever. */
const TAKEOVERS = 20;

export async function session(ticket: Ticket): Promise<Outcome> {
  const { work } = temporal.proxyActivities({
    // The session's own limits end it. Temporal only demands that there be a bound.
    startToCloseTimeout: 30 * 24 * 3600 * 1000,
    heartbeatTimeout: ticket.timeout,
    retry: { initialInterval: 500, maximumInterval: 10_000, maximumAttempts: TAKEOVERS },
  });
  temporal.setHandler(temporal.defineSignal(BRIEF_SIGNAL), (brief) => temporal.upsertMemo({ brief }));

  for (let refusals = 1; ; refusals++) {
    const outcome = await work(ticket);
    // Another worker may have what this one lacks.
    if (outcome.kind !== "refused" || refusals === REFUSALS) return outcome;
    await temporal.sleep(500);
  }
}
