import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Sent } from "../../protocol/routes.ts";
import { useAction } from "../state/action.ts";
import { Button, Words } from "./controls.tsx";

interface Props {
  /** Exactly what is on the screen, so that the server can refuse if that is no longer what waits. */
  seen: Sent<"POST /api/approve">;
  verb: string;
}

export function Decision({ seen, verb }: Props): VNode {
  const { busy, act } = useAction();
  const [rejecting, setRejecting] = useState(false);
  if (rejecting) {
    return (
      <Words
        label="Why not?"
        verb="Reject"
        focus
        busy={busy}
        send={(reason) => act("POST /api/reject", { ...seen, reason })}
      >
        <Button kind="quiet" onClick={() => setRejecting(false)}>
          Cancel
        </Button>
      </Words>
    );
  }
  return (
    <div class="row">
      <Button kind="primary" inactive={busy} onClick={() => act("POST /api/approve", seen)}>
        {busy ? "Approving…" : verb}
      </Button>
      <Button inactive={busy} onClick={() => setRejecting(true)}>
        Reject…
      </Button>
    </div>
  );
}
