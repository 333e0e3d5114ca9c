import type { VNode } from "preact";
import { linkTo, VIEWS, type View } from "../state/place.ts";

export function Back({ to }: { to: View }): VNode {
  return (
    <a class="back" href={linkTo(to)}>
      ← {VIEWS[to]}
    </a>
  );
}
