import type { Observer } from "../operator/observer.ts";
import type { SessionResult } from "../operator/result.ts";

export interface DaemonObserver extends Observer {
  woke?(why: string): void;
  /** No session could be started, and none is running. */
  nothing?(result: SessionResult): void;
  /** Nothing happens before this time, unless a file changes or the daemon is woken. */
  asleep?(until: number): void;
  /** One that Cascade did not expect. The daemon goes on. */
  error?(error: unknown): void;
}
